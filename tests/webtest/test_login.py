"""Login rules: whose reading counts, and whether the checks are sound."""

from dataclasses import replace

import pytest

from tests.webtest.kit import FORM, SECRET, login_pages, run, verdicts
from toolcourse.webtest import Control, Plan, open_tab
from toolcourse.webtest.login.form import send_form, sign_out_control

pytestmark = pytest.mark.browser

PASSED, FAILED, UNTESTED = "passed", "failed", "could not test"
ORDERS = "<h1>Orders</h1><p>A kettle for 1 High Street</p>"


def rule(test, sentence="A rule.", **more):
    return {"rule": sentence, "test": test} | more


def check(site, *rules):
    return run(f"{site.url}/login", None, rules=list(rules))


def test_a_reading_gives_no_verdict_until_the_user_has_accepted_it(serve):
    site, plan = serve(login_pages(private={"/prices": lambda user: ORDERS})), Plan()
    readings = {
        "A wrong password shows no message.": "wrong_password",
        "Anyone can open /prices.": "private_page",
        "Three mistakes lock ben.": "lock_out",
        "It loads in a second.": "",
    }

    def read(rule, accounts):
        return replace(rule, test=readings[rule.sentence]) if readings[rule.sentence] else None

    report = run(f"{site.url}/login", None, read, plan, rules=list(readings))
    assert verdicts(report) == [UNTESTED] * 4 and report.exit_code == 3
    assert "Tested as: A wrong password for ann is refused." in str(report)
    assert not any(form["u"] == "ben" for form in site.posts)
    assert plan.accept() == 3
    report = run(f"{site.url}/login", None, None, plan, rules=list(readings)[:2])
    assert verdicts(report) == [PASSED, FAILED]


def test_a_sound_site_passes(serve):
    private = {
        "/orders": lambda user: ORDERS if user else "<h1>Members only</h1><p>Keep out.</p>",
        "/prices": lambda user: "<h1>Prices</h1>",
    }
    menu = """<button aria-haspopup=menu onmouseenter="m.hidden = false">Me</button>
    <ul id=m hidden><li role=menuitem onclick="location = '/logout'">Log out</ul>"""
    rules = [
        rule("right_password", "Signing in leads to /home."),
        rule("private_page", path="/orders"),
        rule("public_page", "Anyone can see /prices."),
        rule("error_message", 'It says "That isn\'t right".'),
        rule("lock_out", "ben is locked after 2 wrong passwords."),
        *map(rule, ["sign_out", "same_error", "session_cookie", "greeting", "password_cleared"]),
    ]
    report = check(serve(login_pages(private, lock=2, way_out=menu)), *rules)
    assert verdicts(report) == [PASSED] * len(rules)


def test_faults_that_look_sound_are_found(serve):
    private = {
        "/orders": lambda user: "/orders/list",
        "/orders/list": lambda user: ORDERS,
        "/bills": lambda user: f"<header>{FORM % ''}</header>{ORDERS}",
        "/prices": lambda user: "<h1>Prices</h1>" if user else "/login",
    }
    pages = login_pages(private, lambda name: f"Error {1001 + (name == 'ann')}", 1, revoke=False)
    rules = [
        rule("private_page", path="/orders"),
        rule("private_page", path="/bills"),
        rule("public_page", path="/prices"),
        rule("sign_out"),
        rule("lock_out", account="ben", attempts=5),
    ]
    assert verdicts(check(serve(pages), *rules)) == [FAILED] * len(rules)
    pages = login_pages(error=lambda name: f"Error {1001 + (name == 'ann')}")
    report = check(serve(pages), rule("same_error"), rule("username_kept"))
    assert verdicts(report) == [FAILED, FAILED]


def test_a_failure_that_follows_from_another_is_marked(serve):
    site = serve(login_pages(accepts=lambda name, word: name == "ann"))
    report = check(site, rule("password_case", "Case."), rule("wrong_password", "Wrong."))
    assert verdicts(report) == [FAILED, FAILED]
    assert [finding.follows for finding in report.findings] == ["Wrong.", ""]
    assert str(report).startswith("failed          Wrong.")


def test_no_refusal_passes_on_a_site_that_refuses_everyone(serve):
    always = "<a href=/logout>Sign out</a>%s"
    site = serve(login_pages(accepts=lambda name, word: False, around=always))
    report = check(site, rule("right_password", "Right."), rule("wrong_password"))
    assert verdicts(report) == [FAILED, UNTESTED] and report.findings[1].follows == "Right."


def test_a_clock_is_no_message_and_a_detail_that_was_not_tested_is_no_pass(serve):
    clock = "<p id=c></p><script>c.textContent = `Time ${Date.now()}`</script>%s"
    site = serve(login_pages(error=lambda name: "", around=clock))
    report = check(site, rule("error_message"), rule("password_masked", 'It shows "dots".'))
    assert verdicts(report) == [FAILED, UNTESTED]


def test_a_sign_in_on_two_pages(serve):
    pages = login_pages()
    second = "<form method=post action=/login><input type=hidden name=u value='%s'>"
    second += "<input type=password name=p aria-label=Password><button>Go</button></form>"
    pages["/start"] = "<form action=/2><input name=u aria-label=Name><button>Next</button></form>"
    pages["/2"] = lambda request: second % request.form["u"]
    site = serve(pages)
    report = run(f"{site.url}/start", None, rules=[rule("wrong_password")])
    assert verdicts(report) == [PASSED] and site.posts[0] == {"u": "ann", "p": SECRET}


@pytest.mark.parametrize(
    ("name", "address", "found"),
    [
        ("Leave", "http://localhost/logout/?next=/", True),
        ("Skip to main content", "http://localhost/logout/#content", False),
        ("注销账号", "", False),  # It deletes the account.
    ],
)
def test_which_control_signs_out(name, address, found):
    assert bool(sign_out_control([Control("click", name, address=address)])) == found


def test_a_message_with_a_curly_quote_counts_once(serve):
    # The timer keeps the page busy until the new text has also been reported as it appeared.
    draws = "event.preventDefault(); this.before('It isn’t right'); setTimeout(() => 0, 500)"
    tab = open_tab(serve({"/": (FORM % "").replace("<form", f'<form onsubmit="{draws}"')}).url)
    attempt = tab.run(lambda tab: send_form(tab, "ann", "wrong", secret=False))
    assert attempt.messages == ["It isn't right"]
