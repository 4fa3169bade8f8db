"""Read a spec: the rules to test, and the accounts to test them with."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote, quote_plus

import yaml

from toolcourse.errors import CourseError

MAX_BYTES = 100_000
MAX_RULES = 60
MAX_ACCOUNTS = 12
MAX_TEXT = 400
HIDDEN = "[password]"
SHAPE = """A spec looks like this:
rules:
  - A wrong password is refused.
accounts:
  - username: alice
    password_env: ALICE_PASSWORD"""


@dataclass(frozen=True)
class Account:
    name: str  # What the model and the report call it: the username, if there is one.
    username: str
    note: str
    password_env: str
    password: str = field(repr=False)


@dataclass(frozen=True)
class Spec:
    rules: tuple[str, ...]
    accounts: tuple[Account, ...]

    def account(self, name: str) -> Account:
        return next(account for account in self.accounts if account.name == name)

    def passwords(self) -> re.Pattern[str]:
        """Matches each password in any letter case, cut short by one, or as a URL spells it."""
        # Blanking every "password" or "admin" would garble the report, and give the word away.
        public = {"password", *(account.username.lower() for account in self.accounts)}
        secrets = {a.password for a in self.accounts if a.password.lower() not in public}
        secrets |= {secret[:-1] for secret in secrets if len(secret) > 9}
        patterns = [
            re.escape(text) if len(text) > 7 else rf"(?<![a-z]){re.escape(text)}(?![a-z])"
            for secret in sorted(secrets, key=len, reverse=True)
            for text in _spellings(secret)
        ]
        return re.compile("|".join(patterns) or "(?!)", re.IGNORECASE)

    def redact(self, text: str) -> str:
        return self.passwords().sub(HIDDEN, text)


def _spellings(secret: str) -> set[str]:
    in_form = quote_plus(secret, safe="*").replace("~", "%7E")
    return {secret, " ".join(secret.split()) or secret, in_form, quote(secret, safe="!'()*")}


def load_spec(path: str | Path, environment: Mapping[str, str] = os.environ) -> Spec:
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise CourseError(f"Cannot read the spec {path}: {error.strerror}.") from None
    return parse_spec(content, environment)


def parse_spec(content: str | bytes, environment: Mapping[str, str] = os.environ) -> Spec:
    """A spec from YAML, with each password taken from the variable that it names."""
    document = _read_yaml(content)
    if not isinstance(document, dict) or not document.get("rules"):
        raise CourseError(f"The spec has no rules. {SHAPE}")
    _only_keys(document, "The spec", "rules", "accounts")
    rules = [_rule(entry, n) for n, entry in _numbered(document, "rules", MAX_RULES)]
    entries = _numbered(document, "accounts", MAX_ACCOUNTS)
    accounts = [_account(entry, n, environment) for n, entry in entries]
    if len({account.name for account in accounts}) < len(accounts):
        raise CourseError("Two accounts in the spec have the same username.")
    # Rules and notes go to the model, and someone may have written a password in one.
    redact = Spec((), tuple(accounts)).redact
    return Spec(
        tuple(map(redact, rules)),
        tuple(replace(account, note=redact(account.note)) for account in accounts),
    )


class _Loader(yaml.BaseLoader):
    """Keeps every value as text (a username may be 007 or no), and refuses a repeated key."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            raise yaml.MarkedYAMLError(problem="a key is repeated", problem_mark=node.start_mark)
        return mapping

    def construct_scalar(self, node: Any) -> Any:
        # YAML takes " #" for the start of a comment, which would cut "order #12" short unseen.
        after = (node.end_mark.buffer or "")[node.end_mark.pointer :][:3]
        if not node.style and re.match(r" #[^\s#]", after):
            problem = "there is a # in the text, so put the whole rule in quotes"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.end_mark)
        return super().construct_scalar(node)


def _read_yaml(content: str | bytes) -> Any:
    if len(content) > MAX_BYTES:
        raise CourseError(f"The spec is over {MAX_BYTES:,} bytes.")
    try:
        return yaml.load(content, _Loader)
    except yaml.MarkedYAMLError as error:
        # The error's own text quotes the line, which might hold a password.
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise CourseError(f"The spec is not valid YAML: line {line}, {error.problem}.") from None
    except (yaml.YAMLError, RecursionError):
        raise CourseError("The spec is not readable as YAML. Save it as UTF-8 text.") from None


def _numbered(document: dict[str, Any], key: str, limit: int) -> list[tuple[int, Any]]:
    entries = document.get(key)
    if not entries or not isinstance(entries, list):
        raise CourseError(f"The spec needs a list of {key}. {SHAPE}")
    if len(entries) > limit:
        raise CourseError(f"The spec has {len(entries)} {key}; the limit is {limit}.")
    return list(enumerate(entries, 1))


def _only_keys(mapping: dict[str, Any], where: str, *known: str) -> None:
    if unknown := [key for key in mapping if key not in known]:
        raise CourseError(f"{where} has {unknown[0]!r}; it takes only {', '.join(known)}.")


def _text(value: Any, what: str) -> str:
    if not isinstance(value, str) or len(value) > MAX_TEXT:
        raise CourseError(f"{what} must be text of at most {MAX_TEXT} characters.")
    return " ".join(value.split())


def _rule(entry: Any, number: int) -> str:
    if isinstance(entry, dict) and len(entry) == 1:
        # YAML reads a sentence with a colon in it as a mapping, and drops its quotation marks.
        raise CourseError(f"Rule {number} has a colon in it, so put the whole rule in quotes.")
    if rule := _text(entry, f"Rule {number}"):
        return rule
    raise CourseError(f"Rule {number} is empty.")


def _account(entry: Any, number: int, environment: Mapping[str, str]) -> Account:
    where = f"Account {number}"
    if not isinstance(entry, dict) or not entry.get("password_env"):
        raise CourseError(f"{where} needs password_env, the name of a variable. {SHAPE}")
    keys = ("username", "note", "password_env")
    _only_keys(entry, where, *keys)
    username, note, variable = (_text(entry.get(key, ""), f"{where}'s {key}") for key in keys)
    if not (password := environment.get(variable)):
        # Anything but a conventional name may be the password itself, written there by mistake.
        shown = variable if re.fullmatch(r"[A-Z_][A-Z0-9_]*", variable) else "that it names"
        raise CourseError(f"{where} has no password: set the environment variable {shown}.")
    return Account(username or f"account {number}", username, note, variable, password)
