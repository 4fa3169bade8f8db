"""Login pages unlike the shop's: the verdict is right, or else it is "could not test"."""

import json

import pytest

from tests.webtest.kit import FORM, SECRET, Server, enter, ordinary, redirect, run, verdicts
from toolcourse.errors import CourseError

pytestmark = pytest.mark.browser
PASSED, FAILED, UNTESTED = "passed", "failed", "could not test"


def scripted_page(accept):
    """Stays at one address, keeps its form, answers late, and complains with alert()."""
    return f"""<input placeholder=Name id=u><input placeholder=Password type=password id=p>
    <button onclick="setTimeout(() => {accept} ? out.innerText = 'Welcome, ' + u.value
      : alert('No luck'), 900)">Enter</button><p id=out></p>"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("accept", "wrong_password"),
    [(f"u.value == 'ann' && p.value == '{SECRET}'", PASSED), ("u.value == 'ann'", FAILED)],
)
def test_a_page_that_is_all_script(chromium, accept, wrong_password):
    with Server(lambda request: scripted_page(accept)) as site:
        tests = ("right_password", "wrong_password", "private_page", "sign_out")
        report = run(chromium, site.url, *tests)
    assert verdicts(report) == [PASSED, wrong_password, UNTESTED, UNTESTED], report


@pytest.mark.slow
@pytest.mark.parametrize(
    ("right", "wrong", "expected"),
    [
        ("<h1>Vault</h1>", "<h1>Incorrect.</h1>", [PASSED, PASSED]),
        ("<h1>Hmm</h1>", "<h1>Hmm</h1>", [UNTESTED, UNTESTED]),
        (enter(), enter(), [PASSED, FAILED]),
    ],
)
def test_a_password_only_form_with_bare_pages(chromium, right, wrong, expected):
    def app(request):
        if request.post:
            return right if request.right else wrong
        form = "<form method=post><input name=p type=password></form>"
        return "<h1>Vault</h1>" if request.inside and request.path == "/home" else form

    accounts = [{"password_env": "ANN_PASSWORD"}]
    with Server(app) as site:
        report = run(chromium, site.url, "right_password", "wrong_password", accounts=accounts)
    assert verdicts(report) == expected, report


def test_an_error_message_does_not_hide_a_session(chromium):
    def app(request):
        if request.post and not request.right:
            return 200, f"<p>Wrong password.</p>{FORM}", {"Set-Cookie": "in=yes"}
        return ordinary(request)

    with Server(app) as site:
        report = run(chromium, site.url, "wrong_password")
    assert verdicts(report) == [FAILED]
    assert "/home is open" in report.findings[0].reason


def test_a_site_that_refuses_everyone_passes_no_rule_about_refusing(chromium):
    with Server(lambda request: "<p>Wrong password.</p>" * request.post + FORM) as site:
        report = run(chromium, site.url, "right_password", "wrong_password")
    assert verdicts(report) == [FAILED, UNTESTED]
    assert "ANN_PASSWORD" in report.findings[0].reason
    compile(report.tests(), "test_login.py", "exec")


@pytest.mark.slow
def test_a_lock_out_causes_no_false_alarm_and_no_false_pass(chromium):
    failures = []

    def app(request):
        if request.post and not request.right:
            failures.append(request.user)
        if request.post and len(failures) >= 2:
            return f"<p>Too many failures.</p>{FORM}"
        return ordinary(request)

    tests = ("wrong_password", "password_case", "unknown_user", "right_password", "sign_out")
    with Server(app) as site:
        report = run(chromium, site.url, *tests)
    assert verdicts(report) == [PASSED, PASSED, UNTESTED, PASSED, PASSED], report
    assert len(failures) == 2


@pytest.mark.slow
def test_a_public_landing_page_is_no_leak(chromium):
    def app(request):
        if request.path == "/home":
            link = "<a href=/logout>Log out</a>" if request.inside else "<a href=/login>Log in</a>"
            return f"<h1>News</h1>{link}"
        if request.path == "/drafts":
            return "<h1>Drafts</h1>"
        return ordinary(request)

    named = ("private_page", "Only signed-in users can open /drafts.")
    with Server(app) as site:
        report = run(chromium, site.url, "wrong_password", "private_page", named, "sign_out")
    assert verdicts(report) == [PASSED, UNTESTED, FAILED, PASSED], report


def test_signing_out_from_a_closed_menu_with_a_confirmation(chromium):
    def app(request):
        if request.path == "/home" and request.inside:
            return "<h1>Desk</h1><nav hidden><a href=/sure>Sign out</a></nav>"
        if request.path == "/sure":
            return "<form method=post action=/logout><button>Yes</button></form>"
        return ordinary(request)

    with Server(app) as site:
        assert verdicts(run(chromium, site.url, "sign_out")) == [PASSED]


@pytest.mark.slow
def test_what_held_before_the_action_is_no_pass(chromium):
    ignore_blanks = (
        "<script>forms = document.forms; forms[0].onsubmit = e => !!e.target.p.value</script>"
    )

    def app(request):
        page = ordinary(request)
        return f"<p>Check your details</p>{page}{ignore_blanks}" if FORM in page else page

    quoted = ("wrong_password", 'A wrong password shows "Check your details".')
    absent = ("wrong_password", 'A wrong password shows "Access denied".')
    with Server(app) as site:
        report = run(chromium, site.url, "empty_password", quoted, absent)
    assert verdicts(report) == [UNTESTED, UNTESTED, FAILED], report


def test_a_crash_is_not_a_refusal(chromium):
    def app(request):
        crash = request.post and request.user != "ann"
        return (500, "Internal Server Error", {}) if crash else ordinary(request)

    with Server(app) as site:
        report = run(chromium, site.url, "unknown_user")
    assert verdicts(report) == [FAILED]
    assert "HTTP 500" in report.findings[0].reason


@pytest.mark.slow
def test_the_less_common_tests_can_fail(chromium):
    def app(request):
        if (
            request.post
            and request.user.strip().lower() == "ann"
            and SECRET.startswith(request.password)
        ):
            return enter()
        if request.post:
            form = FORM.replace("name=p", f"name=p value={json.dumps(request.password)}")
            return f"<p>Wrong password for {request.user}</p>{form}"
        return ordinary(request)

    tests = ("username_case", "username_spaces", "partial_password", "html_injection", "greeting")
    tests += ("password_cleared", "username_kept", "session_cookie", "lock_out")
    with Server(app) as site:
        report = run(chromium, site.url, *tests)
    assert verdicts(report) == [FAILED] * len(tests), report


@pytest.mark.slow
def test_a_second_factor_is_not_taken_for_being_signed_in(chromium):
    def app(request):
        if request.post and request.right:
            return redirect("/code")
        return "<h1>Enter your verification code</h1>" if request.path == "/code" else FORM

    with Server(app) as site:
        assert verdicts(run(chromium, site.url, "right_password")) == [UNTESTED]


def test_the_login_form_is_told_from_search_and_sign_up(chromium):
    others = """<form><input name=q aria-label=Search><button>Find</button></form>
    <form method=post action=/join><input name=n><input type=password name=a>
    <button>Register</button></form>"""

    def app(request):
        assert request.path != "/join"
        return others + FORM if request.path == "/login" and not request.post else ordinary(request)

    with Server(app) as site:
        assert verdicts(run(chromium, site.url, "right_password")) == [PASSED]


def test_a_page_with_no_form_gets_a_message(chromium):
    with (
        Server(lambda request: (404, "<h1>Nothing here</h1>", {})) as site,
        pytest.raises(CourseError, match=r"no login form.*HTTP 404"),
    ):
        run(chromium, site.url, "right_password")


def test_an_unreachable_url_gets_a_message(chromium):
    with Server(ordinary) as site:
        pass
    with pytest.raises(CourseError, match="could not be reached"):
        run(chromium, site.url, "right_password")
