"""Turn a case into declarative steps: each names one method of `Tab`, with its arguments."""

import re
from dataclasses import dataclass

from toolcourse.webtest import wording
from toolcourse.webtest.cases import Case
from toolcourse.webtest.spec import Account, Spec
from toolcourse.webtest.tab import Site, Unclear
from toolcourse.webtest.validate import Reading

WRONG_PASSWORD = "Not-the-right-one-7"
HTML = '"><i id="typed-html">x</i>'
SQL = "' OR '1'='1"
# How a password is altered: what the report calls it, and the same thing in Python.
CHANGES = {
    "": ("", ""),
    "case": (" in the other letter case", ".swapcase()"),
    "shorter": (" without its last character", "[:-1]"),
    "longer": (" with one more character", ' + "x"'),
}


@dataclass(frozen=True)
class Secret:
    """Stands for a password in a step, so that steps can be shown and saved."""

    account: Account
    change: str = ""

    def reveal(self) -> str:
        text = self.account.password
        changed = {"case": text.swapcase(), "shorter": text[:-1], "longer": f"{text}x"}
        return changed.get(self.change, text)

    def __repr__(self) -> str:
        return f"{self.account.name}'s password{CHANGES[self.change][0]}"


Step = tuple[str | Secret | bool, ...]


@dataclass(frozen=True)
class Plan:
    """The steps for one fresh browser context."""

    rule: int
    case: Case
    steps: list[Step]

    @property
    def risk(self) -> int:
        """Plans run in order of how near they bring the site to locking an account."""
        refusals = [step for step in self.steps if step[0] == "expect_refused"]
        return 2 if self.case.test == "lock_out" else min(len(refusals), 1)

    def control(self, spec: Spec, known: "Rehearsal") -> Account:
        """The account that must be able to sign in, for this plan's refusal to mean anything."""
        barred = self.case.test == "barred_account"
        return spec.account(known.account.name if barred else self.case.account)


@dataclass(frozen=True)
class Rehearsal:
    """What one ordinary sign-in taught us about the site."""

    site: Site
    account: Account  # One that works.
    elsewhere: bool = False  # Whether `site.private` is another address than the form's.
    reopens: bool = False  # Whether a signed-in user can open `site.private` again.
    guarded: bool = False  # Whether, besides, a stranger cannot.
    sign_out: tuple[str, ...] = ()  # What to click.


def attempt(site: Site, username: str, password: str | Secret, enter: bool = False) -> list[Step]:
    steps: list[Step] = [("goto",)]
    if site.username:
        steps.append(("fill", site.username, username))
    steps.append(("fill", site.password, password))
    if enter or not site.submit:
        return [*steps, ("press", site.password, "Enter")]
    return [*steps, ("click", site.submit)]


def sign_in(site: Site, account: Account) -> list[Step]:
    return [*attempt(site, account.username, Secret(account)), ("require_signed_in",)]


def nobody(account: Account) -> str:
    """Shaped like the real username, so that a field for e-mail addresses takes it."""
    return "nobody-4821@example.com" if "@" in account.username else "nobody4821"


def write_steps(case: Case, reading: Reading, spec: Spec, known: Rehearsal) -> list[list[Step]]:
    """One list of steps for each variation of the case. Raises Unclear if it cannot be done."""
    site, account = known.site, spec.account(case.account)
    quoted: list[Step] = [("expect_text", reading.text)] if reading.text else []
    if case.expect == "signed_in":
        landing: list[Step] = [("expect_path", reading.path)] if reading.path else []
        outcome = [("expect_signed_in",), *quoted, *landing]
    else:
        wanted = wording.MESSAGE.search(reading.rule) and not quoted
        outcome = [("expect_refused",), *quoted, *[("expect_message",)] * bool(wanted)]
        # An error message proves little if the site started a session all the same.
        outcome += [("expect_closed", site.private)] * known.guarded
    if tries := _credentials(case.test, account, spec, site):
        return [attempt(site, *typed, case.test == "press_enter") + outcome for typed in tries]
    return [_scenario(case.test, reading, account, known) + quoted]


def _credentials(
    test: str, account: Account, spec: Spec, site: Site
) -> list[tuple[str, str | Secret]]:
    """What to type, for the tests that are a single attempt to sign in."""
    name, own = account.username, Secret(account)
    others = [other for other in spec.accounts if other.password != account.password]
    if test == "password_case" and account.password.swapcase() == account.password:
        raise Unclear("The password has no letters whose case could be changed.")
    if test == "username_case" and name.swapcase() == name:
        raise Unclear("The username has no letters whose case could be changed.")
    if test == "swapped_password" and not others:
        raise Unclear("This needs a second account, with a different password.")
    in_name = [(f"{name}' --", WRONG_PASSWORD), (f"{SQL}' --", WRONG_PASSWORD)]
    table: dict[str, list[tuple[str, str | Secret]]] = {
        "right_password": [(name, own)],
        "barred_account": [(name, own)],
        "press_enter": [(name, own)],
        "wrong_password": [(name, WRONG_PASSWORD)],
        # With a real password, in case the site never looks at the name.
        "unknown_user": [(nobody(account), own)],
        "empty_username": [("", own)],
        "empty_password": [(name, "")],
        "empty_form": [("", "")],
        "password_case": [(name, Secret(account, "case"))],
        "username_case": [(name.swapcase(), own)],
        "username_spaces": [(f" {name} ", own)],
        "partial_password": [(name, Secret(account, change)) for change in ("shorter", "longer")],
        "swapped_password": [(name, Secret(other)) for other in others[:1]],
        "sql_injection": [*in_name * bool(site.username), (name, SQL)],
    }
    return table.get(test, [])


def _scenario(test: str, reading: Reading, account: Account, known: Rehearsal) -> list[Step]:
    site, name = known.site, account.username
    signed_in, wrong = sign_in(site, account), attempt(site, name, WRONG_PASSWORD)
    failed: list[Step] = [*wrong, ("expect_refused",)]
    page = reading.path or site.private
    has_page = bool(reading.path or known.reopens)
    revisit: list[Step] = [("goto", page), ("require_signed_in",)]
    match test:
        case "private_page" if reading.path or known.elsewhere:
            return [("expect_closed", page)]
        case "sign_out" if known.sign_out:
            clicks: list[Step] = [("click", target) for target in known.sign_out]
            closed: list[Step] = [("expect_closed", page)]
            if not (reading.path or known.guarded):  # A public page, such as a home page.
                closed = [("goto", page), ("expect_signed_out",)]
            return [*signed_in, *revisit * has_page, *clicks, *closed]
        case "reload" if known.reopens or known.elsewhere:
            return [*signed_in, ("goto", site.private), ("expect_signed_in",)]
        case "session_cookie" if known.guarded:
            return [*signed_in, ("expect_session_hidden_from_scripts",)]
        case "sign_out":
            raise Unclear("No link or button for signing out was found after signing in.")
        case "private_page" | "reload" | "session_cookie":
            raise Unclear("Signing in led to no private page with an address of its own.")
        case "lock_out":
            count = min(wording.numbers(wording.QUOTED.sub(" ", reading.rule)))
            count += bool(re.search(r"more than|over \w+|exceed|超过", reading.rule, re.I))
            return [*wrong * count, *signed_in[:-1], ("expect_signed_out",)]
        case "same_error":
            unknown = [*attempt(site, nobody(account), WRONG_PASSWORD), ("expect_refused",)]
            return [*failed, ("note_message",), *unknown, ("expect_same_message",)]
        case "password_masked":
            return [("goto",), ("fill", site.password, WRONG_PASSWORD), ("expect_masked",)]
        case "password_in_url":
            return [*signed_in, ("expect_password_in_no_url",)]
        case "password_cleared":
            return [*failed, ("expect_field", site.password, False)]
        case "username_kept":
            return [*failed, ("expect_field", site.username, True)]
        case "html_injection":
            typed = attempt(site, HTML, WRONG_PASSWORD)
            return [*typed, ("expect_refused",), ("expect_no_element", "#typed-html")]
        case "greeting":
            return [*signed_in, ("expect_text", re.split(r"[@._]", name)[0] or name)]
    raise ValueError(f"No steps are written for {test}.")
