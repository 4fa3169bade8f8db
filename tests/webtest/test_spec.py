import pytest

from tests.webtest.kit import PASSWORDS, SECRET, make_spec
from toolcourse.errors import CourseError
from toolcourse.webtest.spec import load_spec, parse_spec

ACCOUNTS = "accounts:\n- {username: ann, password_env: ANN_PASSWORD}\n"
RULES = "rules:\n- 密码区分大小写。\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_spec_as_windows_saves_it(tmp_path, encoding):
    path = tmp_path / "spec.yaml"
    path.write_bytes((RULES + ACCOUNTS).replace("\n", "\r\n").encode(encoding))
    spec = load_spec(path, PASSWORDS)
    assert spec.rules == ("密码区分大小写。",)
    assert spec.accounts[0].password == SECRET
    assert SECRET not in repr(spec)


@pytest.mark.parametrize("username", ["007", "no", "1e3", "2024-01-02"])
def test_a_username_stays_text(username):
    assert parse_spec(RULES + ACCOUNTS.replace("ann", username), PASSWORDS).account(username)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no rules"),
        ("rules: []\n" + ACCOUNTS, "has no rules"),
        ("rules: One rule.\n" + ACCOUNTS, "list of rules"),
        ("rules:\n-\n" + ACCOUNTS, "Rule 1 is empty"),
        ("rules:\n- It says: no\n" + ACCOUNTS, "put the whole rule in quotes"),
        ("rules:\n- Rule #1 is kept whole\n" + ACCOUNTS, "put the whole rule in quotes"),
        ("rules:\n- [a]\n" + ACCOUNTS, "Rule 1 must be text"),
        ("rules:\n" + "- a\n" * 61 + ACCOUNTS, "the limit is 60"),
        (RULES, "list of accounts"),
        (RULES + RULES + ACCOUNTS, "a key is repeated"),
        (RULES + "acounts: []", "'acounts'"),
        (RULES + "accounts:\n- {username: ann, password: hunter2}", "needs password_env"),
        (RULES + "accounts:\n- password_env: hunter2", "variable that it names"),
        (RULES + "accounts:\n- password_env: UNSET", "variable UNSET"),
        (RULES + ACCOUNTS + "- {username: ann, password_env: ANN_PASSWORD}", "same username"),
        (RULES + "accounts: [hunter2", "not valid YAML: line 3"),
        ((RULES + ACCOUNTS).encode("gbk"), "Save it as UTF-8"),
        pytest.param("[" * 50_000, "not readable", id="deep"),
        pytest.param("#" * 200_000, "over 100,000", id="long"),
    ],
)
def test_a_bad_spec_gets_a_message_with_no_password_in_it(content, message):
    with pytest.raises(CourseError, match=message) as caught:
        parse_spec(content, PASSWORDS)
    assert "hunter2" not in str(caught.value)


def test_passwords_are_hidden_however_they_are_spelled():
    spec = make_spec([f"Her password is {SECRET}."])
    assert spec.rules == ("Her password is [password].",)
    for text in (SECRET.swapcase(), SECRET[:-1], "Plum+%26+Heron%2F93", "Plum%20%26%20Heron%2F93"):
        assert spec.redact(f"?p={text}&x") == "?p=[password]&x"
    short = make_spec(["A rule."], passwords={"ANN_PASSWORD": "pass"})
    assert short.redact("password: pass") == "password: [password]"
