"""The shop's server. It listens on this machine only, in a thread that ends with the process."""

import hashlib
import secrets
import sqlite3
import threading
from collections import Counter
from contextlib import closing, suppress
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import jinja2
import yaml

from toolcourse.errors import CourseError

HERE = Path(__file__).parent
SPEC = HERE / "spec.yaml"
STYLES = yaml.safe_load((HERE / "styles.yaml").read_text(encoding="utf-8"))
PAGE = jinja2.Template((HERE / "page.html").read_text(encoding="utf-8"), autoescape=True)
PASSWORDS = {"SHOP_ALICE_PASSWORD": "Teapot-River-42", "SHOP_BOB_PASSWORD": "Lantern-Moss-77"}
USERS = [
    ("alice", PASSWORDS["SHOP_ALICE_PASSWORD"], False),
    ("bob", PASSWORDS["SHOP_BOB_PASSWORD"], True),
]
MAX_FAILURES = 5
BUGS = {
    "any_password": "Any password is accepted.",
    "silent_failure": "A failed sign-in shows no message.",
    "unknown_user": "A username that does not exist is let in.",
    "empty_password": "An empty password is accepted.",
    "locked_user": "A locked user is let in.",
    "password_any_case": "The password's letter case is ignored.",
    "sql_injection": "The username is pasted into SQL.",
    "open_account_page": "The account page opens without signing in.",
    "sign_out_keeps_session": "The account page is still open after sign-out.",
    "visible_password": "The password field shows what is typed.",
    "password_in_url": "The form puts the password in the URL.",
    "telltale_error": "The error reveals which usernames exist.",
}


class Shop(ThreadingHTTPServer):
    """Serves from the moment it is made until `close`. Its login page is at `url`."""

    def __init__(self, bug: str | None = None, style: str = "plain", port: int = 0) -> None:
        if bug not in (None, *BUGS):
            raise CourseError(f"The shop has no bug {bug!r}. It has: {', '.join(BUGS)}.")
        if style not in STYLES:
            raise CourseError(f"The shop has no style {style!r}. It has: {', '.join(STYLES)}.")
        super().__init__(("127.0.0.1", port), Handler)
        self.bug, self.style = bug, style
        self.url = f"http://127.0.0.1:{self.server_port}/login"
        self.sessions: dict[str, str] = {}
        self.failures: Counter[str] = Counter()
        self.attempts: list[str] = []  # The username of every sign-in that reached the server.
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()

    def __exit__(self, *details: object) -> None:
        self.close()

    def handle_error(self, *details: object) -> None:
        """Browsers hang up in mid-request all the time, and a notebook should not hear of it."""

    def sign_in(self, username: str, password: str) -> tuple[str | None, str]:
        """The user who is let in, or None and the name of the message to show."""
        self.attempts.append(username)
        exists = any(name == username for name, _, _ in USERS)
        if self.bug == "empty_password" and exists and not password:
            return username, ""
        if not username or not password:
            return None, "missing"
        if not exists and self.bug == "unknown_user":
            return username, ""
        if (user := self._look_up(username, password)) is None:
            self.failures[username] += 1
            return None, "no_user" if self.bug == "telltale_error" and not exists else "wrong"
        name, locked = user
        if (locked and self.bug != "locked_user") or self.failures[name] >= MAX_FAILURES:
            return None, "locked"
        self.failures[name] = 0
        return name, ""

    def _look_up(self, username: str, password: str) -> tuple[str, bool] | None:
        def digest(text: str) -> str:
            text = text.lower() if self.bug == "password_any_case" else text
            return hashlib.sha256(text.encode()).hexdigest()

        query, values = "name = ? AND digest = ?", [username, digest(password)]
        if self.bug == "any_password":
            query, values = "name = ?", [username]
        if self.bug == "sql_injection":
            query, values = f"name = '{username}' AND digest = '{digest(password)}'", []
        with closing(sqlite3.connect(":memory:")) as db, suppress(sqlite3.Error):
            db.execute("CREATE TABLE users (name, digest, locked)")
            rows = [(name, digest(secret), locked) for name, secret, locked in USERS]
            db.executemany("INSERT INTO users VALUES (?, ?, ?)", rows)
            for name, locked in db.execute(f"SELECT name, locked FROM users WHERE {query}", values):
                return name, locked
        return None


class Handler(BaseHTTPRequestHandler):
    server: Shop

    def do_GET(self) -> None:
        self.route(urlsplit(self.path).query if self.server.bug == "password_in_url" else "")

    def do_POST(self) -> None:
        self.route(self.rfile.read(int(self.headers.get("Content-Length", 0))).decode())

    def route(self, encoded_form: str) -> None:
        shop, path = self.server, urlsplit(self.path).path
        form = dict(parse_qsl(encoded_form, keep_blank_values=True))
        cookie = SimpleCookie(self.headers.get("Cookie", "")).get("session")
        session = cookie.value if cookie else ""
        if path == "/login" and form:
            self.sign_in(*(form.get(name, "") for name in STYLES[shop.style]["fields"]))
        elif path == "/login":
            self.render()
        elif path == "/account" and (session in shop.sessions or shop.bug == "open_account_page"):
            self.render(user=shop.sessions.get(session, "guest"))
        elif path in ("/", "/account", "/logout"):
            if path == "/logout" and shop.bug != "sign_out_keeps_session":
                shop.sessions.pop(session, None)
            self.reply(303, {"Location": "/login"})
        else:
            self.reply(404, {}, "Not found")

    def sign_in(self, username: str, password: str) -> None:
        user, problem = self.server.sign_in(username, password)
        if user is None:
            self.render(problem="" if self.server.bug == "silent_failure" else problem)
            return
        session = secrets.token_hex()
        self.server.sessions[session] = user
        self.reply(303, {"Location": "/account", "Set-Cookie": f"session={session}; HttpOnly"})

    def render(self, **values: str) -> None:
        style = self.server.style
        self.reply(200, {}, PAGE.render(values, bug=self.server.bug, style=style, s=STYLES[style]))

    def reply(self, status: int, headers: dict[str, str], html: str = "") -> None:
        self.send_response(status)
        usual = {"Content-Type": "text/html; charset=utf-8", "Cache-Control": "no-store"}
        for name, value in (usual | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(html.encode())

    def log_message(self, *details: object) -> None:
        """No access log: one of the bugs would write passwords into it."""
