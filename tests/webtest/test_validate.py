"""A model may answer anything. A case that does not exercise its rule must not survive."""

import pytest

from tests.webtest.kit import RULES, make_spec, reply
from toolcourse.graph import chat_model
from toolcourse.models import Script
from toolcourse.webtest import wording
from toolcourse.webtest.cases import TESTS, Case, propose
from toolcourse.webtest.report import Finding
from toolcourse.webtest.runner import Outcome
from toolcourse.webtest.validate import validate

NOTES = {"ann": "a customer", "old": "locked", "sam": "a customer, not staff"}
SPEC = make_spec(
    ["A rule."],
    [{"username": u, "note": note, "password_env": "ANN_PASSWORD"} for u, note in NOTES.items()],
)


def read(rule, *cases, has_username=True):
    def case(test, account=None, expect=None):
        account = account or ("old" if test == "barred_account" else "ann")
        return Case(
            test, account, expect or ("signed_in" if test == "right_password" else "refused")
        )

    return validate(rule, [case(*text.split()) for text in cases], SPEC, has_username, ["Go"])


def can_pass(reading):
    return bool(reading.cases) and not reading.gap


def test_every_test_has_its_wording():
    assert set(TESTS) == set(wording.SUPPORT) == set(RULES)
    assert {name for _, names in wording.DEMANDS for name in names.split()} <= set(TESTS)


@pytest.mark.parametrize("test", TESTS)
def test_only_the_fitting_test_can_pass_a_rule(test):
    assert {other for other in TESTS if can_pass(read(RULES[test], other))} == {test}


@pytest.mark.parametrize(
    "rule",
    [
        "The basket is still there after signing in.",
        "A wrong password is refused within 2 seconds.",
        "The error for a wrong password is red.",
        "Users who have not paid cannot sign in.",
        "A customer whose e-mail is unconfirmed is refused.",
        "The login page has a password field.",
        "A wrong password does not lock the account.",
        "登录后显示购物车。",
        "Ein falsches Passwort wird abgelehnt.",
    ],
)
def test_no_test_can_pass_a_rule_that_none_expresses(rule):
    cases = [f"{test} {account}" for test in TESTS for account in NOTES]
    assert [case for case in cases if can_pass(read(rule, case))] == []


def test_a_page_behind_a_password_is_not_a_masked_password():
    rule = "The file list is not shown until the password has been entered."
    assert read(rule, "password_masked").retry == ["private_page"]
    assert can_pass(read(rule, "private_page"))


def test_half_a_rule_is_not_the_rule():
    rule = "An empty username or password is refused."
    assert read(rule, "empty_username").retry == ["empty_password"]
    assert can_pass(read(rule, "empty_username", "empty_password"))
    assert read("Only the right password signs in.", "right_password").retry == ["wrong_password"]


@pytest.mark.parametrize(
    ("rule", "test", "passes"),
    [
        ("A wrong password is refused and a bell rings.", "wrong_password", False),
        ("An unknown user is refused; the form shakes.", "unknown_user", False),
        ("The password is masked and cannot be copied.", "password_masked", False),
        ("Signing out ends the session and empties the basket.", "sign_out", False),
        ("密码错误时不能登录，并且播放声音。", "wrong_password", False),
        ("A wrong password is refused, and the form is shown again.", "wrong_password", True),
        ("A wrong password shows an error and does not sign the user in.", "wrong_password", True),
        ("A valid username and a wrong password are rejected.", "wrong_password", True),
        ("Logging out ends the session and returns to the login page.", "sign_out", True),
        ("A locked user is refused and sees a helpful error message.", "barred_account", True),
        ("密码错误时，不能登录，并停留在登录页。", "wrong_password", True),
    ],
)
def test_every_clause_must_be_tested(rule, test, passes):
    reading = read(rule, test)
    assert reading.cases
    assert can_pass(reading) == passes, reading.gap


def test_a_misread_rule_is_asked_about_again():
    assert "password_masked" in read("The password is shown as stars.", "sql_injection").retry
    declined = read("Registered users can sign in.", "other_feature")
    assert "right_password" in declined.retry and "right_password" in declined.note
    assert not read("The password box needs no scrolling.", "appearance").retry
    assert not read("The basket is still there after signing in.", "other_feature").retry


def test_the_expectation_must_be_the_rules():
    for rule, expect, other in [
        ("Usernames are case-sensitive.", "refused", "signed_in"),
        ("Usernames are not case-sensitive.", "signed_in", "refused"),
        ("用户名不区分大小写。", "signed_in", "refused"),
    ]:
        assert can_pass(read(rule, f"username_case ann {expect}"))
        assert not read(rule, f"username_case ann {other}").cases


def test_accounts_must_fit_the_rule():
    assert read(RULES["wrong_password"], "wrong_password old").cases[0].account == "ann"
    assert not read(RULES["barred_account"], "barred_account ann").cases
    assert can_pass(read("Users who are not staff are refused.", "barred_account sam"))
    assert not read("Users who are not staff are refused.", "barred_account old").cases
    assert read("sam can sign in.", "right_password ann").cases[0].account == "sam"


def test_a_password_only_form_has_no_unknown_user():
    reading = read(RULES["unknown_user"], "unknown_user", has_username=False)
    assert "needs a username field" in reading.gap


def test_quotations_and_paths_come_from_the_rule():
    assert read('A wrong password shows "Try again."', "wrong_password").text == "Try again"
    assert can_pass(read('Clicking "Go" with a wrong password fails.', "wrong_password"))
    assert not can_pass(read('The wrong password "letmein" is refused.', "wrong_password"))
    assert not can_pass(read('A wrong password never shows "Oops".', "wrong_password"))
    assert not can_pass(read("A locked user is told that the account is locked.", "barred_account"))
    assert read("Guests are sent from /orders to /login.", "private_page").path == "/orders"


@pytest.mark.parametrize("answer", ["", "Looks fine!", '{"cases": 3}', '{"cases": [{}]}', "[1]"])
def test_an_unreadable_answer_gives_no_case(answer):
    assert propose(chat_model(script=Script(answer)), "A rule.", SPEC) == []


def test_an_invented_test_or_account_is_not_run():
    fenced = f"```json\n{reply('drop_tables', 'root')}\n```"
    cases = propose(chat_model(script=Script(fenced)), RULES["wrong_password"], SPEC)
    assert cases == [Case("drop_tables", "root", "refused")]
    assert not validate(RULES["wrong_password"], cases, SPEC, True, []).cases


def test_a_gap_keeps_a_rule_from_passing_but_not_from_failing():
    half = read("An empty username or password is refused.", "empty_username")
    assert Finding.of(half, [Outcome(None, "passed")]).verdict == "could not test"
    assert Finding.of(half, [Outcome(None, "failed")]).verdict == "failed"
    assert Finding.of(read(RULES["reload"], "reload"), []).verdict == "could not test"
