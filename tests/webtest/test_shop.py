"""The agent on the demo shop, and the tests that it exports."""

import os
import subprocess
import sys

import pytest

from tests.webtest.kit import RULES, run, verdicts
from toolcourse.webtest.shop import BUGS, PASSWORDS, Shop

pytestmark = pytest.mark.browser
ACCOUNTS = [
    {"username": "alice", "password_env": "SHOP_ALICE_PASSWORD"},
    {"username": "bob", "password_env": "SHOP_BOB_PASSWORD", "note": "locked"},
]
CATCHERS = {
    "any_password": "wrong_password",
    "silent_failure": "wrong_password",
    "unknown_user": "unknown_user",
    "empty_password": "empty_password",
    "locked_user": "barred_account",
    "password_any_case": "password_case",
    "sql_injection": "sql_injection",
    "open_account_page": "private_page",
    "sign_out_keeps_session": "sign_out",
    "visible_password": "password_masked",
    "password_in_url": "password_in_url",
    "telltale_error": "same_error",
}


def check_shop(browser, shop, *tests):
    return run(browser, shop.url, *tests, accounts=ACCOUNTS, passwords=PASSWORDS)


@pytest.mark.slow
@pytest.mark.parametrize("bug", BUGS)
def test_each_bug_is_caught(chromium, bug):
    with Shop(bug) as shop:
        report = check_shop(chromium, shop, CATCHERS[bug])
    assert (verdicts(report), report.exit_code) == (["failed"], 1), report
    for password in PASSWORDS.values():
        assert password.lower() not in (report.html() + report.tests()).lower()


@pytest.mark.slow
def test_the_sound_shop_passes_every_kind_of_test(chromium):
    tests = [test for test in RULES if test != "username_kept"]  # The shop clears the form.
    with Shop() as shop:
        report = check_shop(chromium, shop, *tests)
    assert (verdicts(report), report.exit_code) == (["passed"] * len(tests), 0), report


@pytest.mark.slow
@pytest.mark.parametrize("style", ["relabelled", "chinese", "late"])
def test_a_restyled_shop_raises_no_alarm(chromium, style):
    with Shop(style=style) as shop:
        report = check_shop(chromium, shop, "empty_password", "same_error", "sign_out")
    assert verdicts(report) == ["passed"] * 3, report


@pytest.mark.slow
def test_exported_tests_pass_on_the_sound_shop_and_fail_on_the_bug(chromium, tmp_path):
    def pytest_on(bug):
        with Shop(bug) as shop:
            variables = os.environ | PASSWORDS | {"LOGIN_URL": shop.url}
            command = [sys.executable, "-m", "pytest", "-q", "test_login.py"]
            done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True)
        return done.stdout.decode(errors="replace")

    slow = ("timing", "The page loads in 2 seconds.")
    with Shop("password_in_url") as shop:
        report = check_shop(chromium, shop, "password_in_url", "password_case", slow)
    report.save(tmp_path)
    assert "toolcourse." not in (tmp_path / "test_login.py").read_text(encoding="utf-8")
    assert "2 passed, 1 skipped" in pytest_on(None)
    output = pytest_on("password_in_url")
    assert "1 failed, 1 passed, 1 skipped" in output
    assert PASSWORDS["SHOP_ALICE_PASSWORD"] not in output


def test_an_untested_rule_gives_exit_code_3_and_saving_overwrites_nothing(chromium, tmp_path):
    with Shop() as shop:
        report = check_shop(chromium, shop, ("appearance", "The page is pretty."))
    assert (report.exit_code, shop.attempts) == (3, [])
    assert "The page is pretty." in report.html()
    (tmp_path / "test_login.py").write_text("# Edited.", encoding="utf-8")
    assert [path.name for path in report.save(tmp_path)] == ["report_2.html", "test_login_2.py"]
    assert (tmp_path / "test_login.py").read_text(encoding="utf-8") == "# Edited."
