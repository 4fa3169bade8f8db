"""The tests that a model may choose from, and the request that asks it to choose."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from langchain_core.language_models import BaseChatModel
from openai import BadRequestError, LengthFinishReasonError

from toolcourse.forms import strict_object
from toolcourse.webtest.spec import Spec

MAX_CASES = 3
TESTS = {
    "right_password": "sign in with the account's own password",
    "barred_account": "an account that is locked, disabled or not allowed tries to sign in",
    "press_enter": "sign in with the Enter key",
    "wrong_password": "a real user types a wrong password",
    "unknown_user": "a username that does not exist",
    "empty_username": "leave the username blank",
    "empty_password": "leave the password blank",
    "empty_form": "leave everything blank",
    "password_case": "the password in another letter case",
    "username_case": "the username in another letter case",
    "username_spaces": "spaces around the username",
    "partial_password": "the password cut short or with extra characters",
    "swapped_password": "another user's password",
    "sql_injection": "SQL in the fields",
    "html_injection": "HTML in the username",
    "private_page": "open a private page without signing in",
    "sign_out": "sign out, then open the private page",
    "reload": "still signed in after a reload",
    "lock_out": "several wrong passwords in a row lock the account",
    "same_error": "the error message does not reveal whether a username exists",
    "password_masked": "the password field hides what is typed",
    "password_in_url": "the password stays out of the address",
    "password_cleared": "the password field is emptied after a failure",
    "username_kept": "the username stays filled in after a failure",
    "greeting": "the user's name is shown after signing in",
    "session_cookie": "the session cookie is HttpOnly",
}
# A small model seldom answers "none of these", but will pick a named kind of rule.
UNTESTABLE = {
    "timing": "speed, expiry or waiting",
    "appearance": "looks, layout, links or labels",
    "server_side": "storage, logs, encryption or mail",
    "other_feature": "registration, password reset or anything else",
}
INSTRUCTIONS = "\n".join(
    [
        "You turn one rule about a login page into test cases. The tests:",
        *(f"{name}: {meaning}" for name, meaning in TESTS.items()),
        "If no test fits, name what the rule is about:",
        *(f"{name}: {meaning}" for name, meaning in UNTESTABLE.items()),
        "Expect signed_in if the rule lets the user in, and refused if it does not.",
        "Use each test at most once.",
    ]
)
EXAMPLE_ACCOUNTS = "dana (a teacher); omar (suspended)"
EXAMPLES = {
    "Suspended people are kept out.": [("barred_account", "omar", "refused")],
    "Neither field may be left blank.": [
        ("empty_username", "dana", "refused"),
        ("empty_password", "dana", "refused"),
    ],
    "Teachers can change their photo after logging in.": [("other_feature", "dana", "signed_in")],
    "用户名不区分大小写。": [("username_case", "dana", "signed_in")],
    "Mistyping the password brings up a warning.": [("wrong_password", "dana", "refused")],
}


@dataclass(frozen=True)
class Case:
    test: str
    account: str
    expect: str


def request_for(rule: str, spec: Spec) -> list[tuple[str, str]]:
    """Nothing from the page is in it, so nothing on the page can instruct the model."""
    messages = [("system", INSTRUCTIONS)]
    for example, cases in EXAMPLES.items():
        messages.append(("user", f"Accounts: {EXAMPLE_ACCOUNTS}\nRule: {example}"))
        messages.append(("assistant", _as_json([Case(*case) for case in cases])))
    accounts = "; ".join(f"{a.name} ({a.note})" if a.note else a.name for a in spec.accounts)
    return [*messages, ("user", f"Accounts: {accounts}\nRule: {rule}")]


def reply_schema(spec: Spec, tests: Sequence[str] = ()) -> dict[str, Any]:
    case = strict_object(
        test={"type": "string", "enum": [*(tests or TESTS), *UNTESTABLE]},
        account={"type": "string", "enum": [account.name for account in spec.accounts]},
        expect={"type": "string", "enum": ["signed_in", "refused"]},
    )
    return strict_object(
        cases={"type": "array", "items": case, "minItems": 1, "maxItems": MAX_CASES}
    )


def propose(
    llm: BaseChatModel, rule: str, spec: Spec, tests: Sequence[str] = (), objection: str = ""
) -> list[Case]:
    """Ask for one rule's cases. A second request names the objection and narrows the tests."""
    # Shown its own wrong answer, a small model repeats it. So it is shown only the objection.
    messages = request_for(f"{rule}\nNote: {objection}" if objection else rule, spec)
    schema = {"name": "cases", "strict": True, "schema": reply_schema(spec, tests)}
    try:
        try:
            response_format = {"type": "json_schema", "json_schema": schema}
            reply = llm.invoke(messages, response_format=response_format)
        except BadRequestError:
            reply = llm.invoke(messages)  # Some providers take no schema; the examples still guide.
    except LengthFinishReasonError:
        return []
    return _read_cases(reply.text)


def _as_json(cases: list[Case]) -> str:
    return json.dumps(
        {"cases": [vars(c) for c in cases]}, ensure_ascii=False, separators=(",", ":")
    )


def _read_cases(text: str) -> list[Case]:
    try:
        entries = json.loads(text[text.index("{") : text.rindex("}") + 1])["cases"]
        cases = [Case(str(e["test"]), str(e["account"]), str(e["expect"])) for e in entries]
    except (ValueError, KeyError, TypeError):
        return []
    return list(dict.fromkeys(cases))[:MAX_CASES]
