"""What a spec holds: flows, login rules and accounts."""

import re
from dataclasses import dataclass, field
from urllib.parse import quote, quote_plus

from toolcourse.webtest.browser.view import Control, plain

HIDDEN = "[password]"
# A single quote counts only at the edge of a word, where it is not an apostrophe.
QUOTED = re.compile(r"""["“](.*?)["”]|「(.*?)」|(?<![A-Za-z0-9])['‘](.*?)['’](?![A-Za-z0-9])""")


def quotes_in(sentence: str) -> list[str]:
    return ["".join(groups) for groups in QUOTED.findall(sentence)]


@dataclass(frozen=True)
class Step:
    """One thing to do, in the user's words."""

    text: str

    @property
    def quotes(self) -> list[str]:
        return quotes_in(self.text)

    def value(self, control: Control) -> str:
        """What to type or choose. It comes from the step's quotes, never from the model."""
        if not control.takes_text or not self.quotes:
            return ""
        # In `Set "Town" to "Leeds"`, one quote only names the field.
        name = control.name.casefold()
        exact = [quoted for quoted in self.quotes if plain(quoted).casefold() == name]
        partly = [quoted for quoted in self.quotes if quoted and plain(quoted).casefold() in name]
        naming = exact or sorted(partly, key=len)[-1:]
        return next((quoted for quoted in self.quotes if quoted not in naming), self.quotes[0])


@dataclass(frozen=True)
class Refusal:
    step: int  # Counted from 1.
    text: str | None  # What to type in place of the step's own text. None skips the step.

    def __str__(self) -> str:
        change = "skipped" if self.text is None else f'with "{self.text}"'
        return f"step {self.step} {change}"


@dataclass(frozen=True)
class Flow:
    name: str
    start: str
    steps: tuple[Step, ...]
    expect: str
    refuses: tuple[Refusal, ...] = ()


@dataclass(frozen=True)
class Rule:
    """A sentence about signing in. The other fields say how to test it, and may be empty."""

    sentence: str
    test: str = ""
    account: str = ""
    text: str = ""
    path: str = ""
    attempts: int = 0
    control: str = ""


@dataclass(frozen=True)
class Account:
    name: str  # What the model and the report call it: the username, if there is one.
    username: str
    note: str
    password_env: str
    password: str = field(repr=False)


@dataclass(frozen=True)
class Spec:
    flows: tuple[Flow, ...] = ()
    rules: tuple[Rule, ...] = ()
    accounts: tuple[Account, ...] = ()

    @property
    def variables(self) -> dict[str, str]:
        """The passwords that a step may type, by the names of their variables."""
        return {account.password_env: account.password for account in self.accounts}

    def passwords(self) -> re.Pattern[str]:
        """Matches each password in any letter case, cut short, or as a URL spells it."""
        # Blanking every "password" or "admin" would garble the report, and give the word away.
        public = {"password", *(account.username.lower() for account in self.accounts)}
        secrets = {a.password for a in self.accounts if a.password.lower() not in public}
        secrets |= {secret[:-1] for secret in secrets if len(secret) > 9}
        patterns = [
            re.escape(text) if len(text) > 7 else rf"(?<![a-z]){re.escape(text)}(?![a-z])"
            for secret in sorted(secrets, key=len, reverse=True)
            for text in _spellings(secret)
        ]
        starts = {secret[:end].strip() for secret in secrets for end in range(3, len(secret))}
        patterns += [rf"{re.escape(start)}(?= ?(…|\.\.\.))" for start in sorted(starts) if start]
        return re.compile("|".join(patterns) or "(?!)", re.IGNORECASE)

    def redact(self, text: str) -> str:
        return self.passwords().sub(HIDDEN, text)


def _spellings(secret: str) -> set[str]:
    in_form = quote_plus(secret, safe="*").replace("~", "%7E")
    return {secret, " ".join(secret.split()) or secret, in_form, quote(secret, safe="!'()*")}
