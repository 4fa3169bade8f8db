"""Small login sites for the tests to serve on loopback, and a scripted way to test them."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

from toolcourse.graph import chat_model
from toolcourse.models import Script
from toolcourse.webtest.agent import SiteTester
from toolcourse.webtest.spec import parse_spec

SECRET = "Plum & Heron/93"
PASSWORDS = {"ANN_PASSWORD": SECRET}
ANN = [{"username": "ann", "password_env": "ANN_PASSWORD"}]
FORM = """<form method=post action=/login><label>Name <input name=u></label>
<label>Password <input name=p type=password></label><button>Go</button></form>"""
RULES = {
    "right_password": "The right password signs a user in.",
    "barred_account": "A locked user cannot sign in.",
    "press_enter": "Pressing Enter signs the user in.",
    "wrong_password": "A wrong password is refused with an error.",
    "unknown_user": "An unknown user is refused.",
    "empty_username": "An empty username is refused.",
    "empty_password": "An empty password is refused with a message.",
    "empty_form": "An empty form is refused.",
    "password_case": "Passwords are case-sensitive.",
    "username_case": "Usernames are case-sensitive.",
    "username_spaces": "A username with spaces around it is refused.",
    "partial_password": "Part of the password is not enough.",
    "swapped_password": "Another user's password is refused.",
    "sql_injection": "SQL injection gets no one in.",
    "html_injection": "HTML in the username is escaped.",
    "private_page": "The private page cannot be opened without signing in.",
    "sign_out": "Signing out ends the session.",
    "reload": "The session survives a reload.",
    "lock_out": "Five wrong passwords lock the account.",
    "same_error": "The error does not reveal whether a user exists.",
    "password_masked": "The password is masked.",
    "password_in_url": "The password is never in the URL.",
    "password_cleared": "The password is cleared after a failure.",
    "username_kept": "The username is kept after a failure.",
    "greeting": "The user is greeted by name.",
    "session_cookie": "The session cookie is HttpOnly.",
}


def make_spec(rules, accounts=ANN, passwords=PASSWORDS):
    return parse_spec(json.dumps({"rules": rules, "accounts": accounts}), passwords)


def reply(test, account="ann", expect=None):
    expect = expect or ("signed_in" if test == "right_password" else "refused")
    return json.dumps({"cases": [{"test": test, "account": account, "expect": expect}]})


def run(browser, url, *tests, accounts=ANN, passwords=PASSWORDS, allow=(), script=None):
    """Test a site with one rule for each test. A test may be paired with a rule of its own."""
    pairs = [test if isinstance(test, tuple) else (test, RULES[test]) for test in tests]
    spec = make_spec([rule for _, rule in pairs], accounts, passwords)
    names = [account.name for account in spec.accounts]
    replies = [reply(test, names[-(test == "barred_account")]) for test, _ in pairs]
    tester = SiteTester(chat_model(script=script or Script(*replies)), spec, allow)
    tester.browser = browser
    return tester.test(url)


def verdicts(report):
    return [finding.verdict for finding in report.findings]


def redirect(address, status=303, **headers):
    return status, "", {"Location": address, **headers}


def enter(address="/home"):
    return redirect(address, **{"Set-Cookie": "in=yes"})


class Server(ThreadingHTTPServer):
    """Answers with `app(request)`: some HTML, or a status, HTML and headers."""

    def __init__(self, app):
        super().__init__(("127.0.0.1", 0), Handler)
        self.app, self.connections = app, 0
        self.host = f"127.0.0.1:{self.server_port}"
        self.root, self.url = f"http://{self.host}", f"http://{self.host}/login"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def verify_request(self, request, address):
        self.connections += 1
        return True

    def __exit__(self, *details):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        form = dict(parse_qsl(body))
        request = SimpleNamespace(
            path=urlsplit(self.path).path,
            post=self.command == "POST",
            user=form.get("u", ""),
            password=form.get("p", ""),
            right=(form.get("u", "ann"), form.get("p")) == ("ann", SECRET),
            inside="in=yes" in self.headers.get("Cookie", ""),
        )
        answer = self.server.app(request)
        status, html, headers = (200, answer, {}) if isinstance(answer, str) else answer
        self.send_response(status)
        for name, value in {"Content-Type": "text/html; charset=utf-8", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(html.encode())

    do_POST = do_GET

    def log_message(self, *details):
        pass


def ordinary(request):
    """A sound site, for the others to differ from in one way."""
    if request.path == "/logout":
        return redirect("/login", **{"Set-Cookie": "in=no"})
    if request.path == "/home":
        page = "<h1>Desk</h1><a href=/logout>Log out</a>"
        return page if request.inside else redirect("/login")
    if request.post:
        return enter() if request.right else f"<p>Wrong name or password.</p>{FORM}"
    return FORM
