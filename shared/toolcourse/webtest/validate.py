"""Hold the model's cases against the rule's own words, the accounts and the page."""

import re
from dataclasses import dataclass, field, replace

from toolcourse.webtest import wording
from toolcourse.webtest.cases import TESTS, UNTESTABLE, Case
from toolcourse.webtest.spec import Account, Spec

MAX_ATTEMPTS = 10
NEED_A_USERNAME = {
    *("unknown_user", "empty_username", "username_case", "username_spaces", "swapped_password"),
    *("html_injection", "same_error", "username_kept", "greeting"),
}
ONLY_REFUSED = {"wrong_password", "unknown_user", "empty_username", "empty_password", "empty_form"}
READ_QUOTES = {"sql_injection", "html_injection", "barred_account", "press_enter"}
EITHER_WAY = {"password_case", "username_case", "username_spaces"}
PLAIN = {"right_password", "press_enter"}
ONLY_SIGNED_IN = {*PLAIN, "reload", "greeting", "session_cookie", "password_in_url"}


@dataclass
class Reading:
    """One rule as it will be tested."""

    rule: str
    cases: list[Case] = field(default_factory=list)
    gap: str = ""  # Why the rule cannot pass, even if all its cases do.
    retry: list[str] = field(default_factory=list)  # The tests that might close the gap.
    note: str = ""  # What to tell the model then, if not the gap.
    text: str = ""  # What the rule quotes as shown on the page.
    path: str = ""  # The page that the rule names.


def validate(
    rule: str, cases: list[Case], spec: Spec, has_username: bool, labels: list[str]
) -> Reading:
    """`labels` are the names of the page's controls, which a rule may quote."""
    bare = wording.PATH.sub("/page", wording.QUOTED.sub(" ", rule))
    if beyond := wording.OUT_OF_REACH.search(bare):
        return Reading(rule, gap=f'No test here can judge "{beyond[0].strip()}".')
    if not cases:
        return Reading(rule, gap="The model's answer was not a list of cases.", retry=list(TESTS))
    kept, objections = [], []
    for case in cases:
        case = _settled(case, rule, spec)
        if objection := _objection(case, rule, bare, spec, has_username):
            objections.append(objection)
        elif case not in kept:
            kept.append(case)
    declined = [UNTESTABLE[case.test] for case in cases if case.test in UNTESTABLE]
    missing = _missing(bare, kept, has_username)
    gap = (
        f"No case covers the part of the rule that needs {' or '.join(missing)}." if missing else ""
    )
    if not kept and not missing:
        untried = _untried(bare, cases, spec)
        if not declined:
            return Reading(rule, gap=objections[0], retry=untried)
        # A small model takes any hint, so it gets one only if every word is about signing in.
        plain = [test for test in untried if test in PLAIN]
        note = f"The rule may need the test {' or '.join(plain)}."
        return Reading(rule, gap=objections[0], retry=plain, note=note)
    if not kept and any(case.test in missing for case in cases):
        gap = objections[0]
    reading = Reading(rule, kept, gap, missing)
    if declined and not missing:
        reading.gap = f"Part of the rule is about {declined[0]}, which no test here can judge."
    if kept and not reading.gap and (clause := _untested_clause(bare, kept, spec)):
        reading.gap = f'No case tests the part "{clause}".'
    if kept:
        _read_details(reading, bare, [*labels, *(account.name for account in spec.accounts)])
    return reading


def usable_accounts(spec: Spec) -> list[Account]:
    """Those that nothing describes as locked or the like, or failing that all of them."""
    usable = [account for account in spec.accounts if not _is_barred(account)]
    return usable or list(spec.accounts)


def _settled(case: Case, rule: str, spec: Spec) -> Case:
    """Fill in what has only one sensible value, whatever the model wrote there."""
    if (case.test, case.expect) == ("right_password", "refused"):
        case = replace(case, test="barred_account")
    if case.test not in EITHER_WAY:
        case = replace(case, expect="signed_in" if case.test in ONLY_SIGNED_IN else "refused")
    if case.test == "barred_account":
        return case
    # A locked account is refused whatever is typed, so its refusal would prove nothing.
    usable = usable_accounts(spec)
    meant = [a for a in _meant_accounts(rule, spec) if a in usable or _is_named(a, rule)] or usable
    if case.test == "swapped_password":
        meant = [account for account in meant if account in usable] or usable
    if case.test == "lock_out" and not any(_is_named(account, rule) for account in meant):
        meant = [a for a in usable if re.search("lock|spare|锁", a.note, re.I)] or meant
    names = [account.name for account in meant]
    return case if case.account in names else replace(case, account=names[0])


def _objection(case: Case, rule: str, bare: str, spec: Spec, has_username: bool) -> str:
    if case.test in UNTESTABLE:
        return f"The rule is about {UNTESTABLE[case.test]}, which no test here can judge."
    if case.test not in TESTS or case.expect not in ("signed_in", "refused"):
        return "The model chose a test that does not exist."
    if not wording.SUPPORT[case.test].search(rule if case.test in READ_QUOTES else bare):
        return f"The rule does not describe the test {case.test} ({TESTS[case.test]})."
    if case.test in NEED_A_USERNAME and not has_username:
        return f"The test {case.test} needs a username field, and the form has none."
    if case.test in ONLY_REFUSED and not wording.REFUSAL.search(bare) and rule == bare:
        return f"The rule does not say that {case.test} is refused."
    if case.test in EITHER_WAY:
        tolerant = wording.TOLERANT.search(bare) or not wording.STRICT.search(bare)
        if bool(tolerant) != (case.expect == "signed_in"):
            return f"The rule does not say to expect {case.expect}."
    if case.test == "lock_out" and not _has_attempt_count(bare):
        return f"The rule must give one number of attempts, from 2 to {MAX_ATTEMPTS}."
    if case.test == "barred_account":
        return _objection_to_barring(case, rule, spec)
    if case.test in PLAIN and (extra := _extra_words(bare, spec)):
        return f'Only signing in would be tested, and the rule also says "{extra}".'
    return ""


def _objection_to_barring(case: Case, rule: str, spec: Spec) -> str:
    meant = _meant_accounts(rule, spec)
    if not wording.BARRED.search(rule):
        # In "a customer who has not paid", sharing the word "customer" is not enough.
        telling = wording.stems(wording.PLAIN_SIGN_IN.sub(" ", rule))
        meant = [
            account
            for account in meant
            if _is_named(account, rule)
            or telling & wording.stems(account.note)
            or wording.stems(rule) & wording.stems(" ".join(wording.LACKS.findall(account.note)))
        ]
    if case.account not in [account.name for account in meant]:
        return f"Nothing in the spec marks {case.account} as the account that this rule refuses."
    return ""


def _meant_accounts(rule: str, spec: Spec) -> list[Account]:
    """Those that the rule names, or else whose notes have most in common with it."""
    barring = bool(wording.BARRED.search(rule))
    accounts = [a for a in spec.accounts if not barring or _is_barred(a) or _is_named(a, rule)]
    scores = [
        10 * _is_named(account, rule)
        + len(wording.stems(rule) & wording.stems(f"{account.username} {account.note}"))
        + barring * (1 + 10 * _is_barred(account))
        for account in accounts
    ]
    return [a for a, score in zip(accounts, scores, strict=True) if score == max(scores) > 0]


def _is_named(account: Account, rule: str) -> bool:
    # "The admin site" and "a user" do not name the accounts called admin and user.
    name = re.escape(account.name)
    pattern = rf"(?<![a-z0-9])(?<!\ba )(?<!\ban )(?<!\bthe ){name}(?![a-z0-9])"
    return bool(re.search(pattern, rule, re.IGNORECASE))


def _is_barred(account: Account) -> bool:
    description = re.sub(
        r"\b(not|never|be|gets?) \w+|未\w|lock.?out", "", f"{account.username} {account.note}"
    )
    return bool(wording.BARRED.search(description))


def _has_attempt_count(rule: str) -> bool:
    counts = wording.numbers(rule)
    return len(counts) == 1 and 2 <= min(counts) <= MAX_ATTEMPTS


def _extra_words(bare: str, spec: Spec) -> str:
    for account in spec.accounts:
        bare = re.sub(rf"(?<![a-z]){re.escape(account.name)}(?![a-z])", " ", bare, flags=re.I)
    known = wording.stems(" ".join(account.note for account in usable_accounts(spec)))
    words = re.findall(r"[^\W\d]+", wording.PLAIN_SIGN_IN.sub(" ", bare))
    return " ".join(word for word in words if not wording.stems(word) & known)


def _missing(bare: str, cases: list[Case], has_username: bool) -> list[str]:
    """One test for each part of the rule that no case covers."""
    tests, missing = {case.test for case in cases}, []
    for pattern, names in wording.DEMANDS:
        wanted = [name for name in names.split() if has_username or name not in NEED_A_USERNAME]
        if wanted and pattern.search(bare) and not tests & set(wanted):
            supported = (name for name in wanted if wording.SUPPORT[name].search(bare))
            missing.append(next(supported, wanted[0]))
    if re.search(r"\bonly\b|只有", bare, re.I) and tests == {"right_password"}:
        about_password = re.search(rf"{wording.PASSWORD}|credentials|details", bare, re.I)
        missing.append("wrong_password" if about_password else "barred_account")
    return list(dict.fromkeys(missing))


def _untried(bare: str, cases: list[Case], spec: Spec) -> list[str]:
    """The other tests that the rule's words point to. Some fit almost any words."""
    passed_over = {"barred_account", *(case.test for case in cases)}
    if _extra_words(bare, spec):
        passed_over |= PLAIN
    return [t for t in TESTS if t not in passed_over and wording.SUPPORT[t].search(bare)]


def _untested_clause(bare: str, cases: list[Case], spec: Spec) -> str:
    """Such as the second half of "It is refused, and the owner gets a call"."""
    tests = {case.test for case in cases} - {"right_password", "barred_account"}
    subjects = [wording.SUPPORT[test] for test in tests] + [words for words, _ in wording.DEMANDS]
    if any(case.expect == "refused" for case in cases):
        subjects.append(wording.MESSAGE)
    # The first clause is often only half of a subject, as in "Name and password are required".
    for clause in wording.BETWEEN_CLAUSES.split(bare)[1:]:
        if any(subject.search(clause) for subject in subjects):
            continue
        rest = bare.replace(clause, " ")
        if not all(wording.SUPPORT[test].search(rest) for test in tests):
            continue  # A test was chosen for the sake of this clause.
        if _extra_words(wording.PLAIN_REFUSAL.sub(" ", clause), spec):
            return clause.strip(" ,.")
    return ""


def _read_details(reading: Reading, bare: str, names: list[str]) -> None:
    """Quoted text and paths are taken from the rule itself, where a model might misspell them."""
    rule, tests = reading.rule, {case.test for case in reading.cases}
    paths = [path for path in wording.PATH.findall(rule) if not wording.SIGN_IN_PATH.search(path)]
    reading.path = paths[0] if len(paths) == 1 else ""
    known = {name.casefold().strip(":： ") for name in names}
    quoted = [q for q in wording.quotations(rule) if q.casefold() not in known and q[0] != "/"]
    if tests & {"sql_injection", "html_injection", "sign_out"} and not wording.SHOWN.search(bare):
        quoted = []  # An example of an injection, or the name of the sign-out link.
    denied = wording.NOT_SHOWN.search(bare)
    one_outcome = len({case.expect for case in reading.cases}) == 1
    if len(quoted) == 1 and wording.SHOWN.search(bare) and one_outcome and not denied:
        reading.text = quoted[0].rstrip(".。")
    elif quoted and not (denied and "same_error" in tests):
        reading.gap = f'No case types or looks for "{quoted[0]}".'
    elif wording.SAYS_WHAT.search(bare) and "same_error" not in tests:
        reading.gap = "To have the message's wording checked, put it in quotation marks."
    if len(paths) > 1:
        reading.gap = "The rule names more than one page. Give each page a rule of its own."
