"""What a page shows: its text and its controls."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Any, Literal

Action = Literal["click", "type", "choose", "tick", "untick", "press"]
PLAIN_MARKS = str.maketrans("‘’‚“”„‐‑–—", "'''\"\"\"----")


class Unclear(Exception):
    """There is no evidence either way, so the verdict is "could not test"."""


class Unusable(Unclear):
    """A control is on the page, but the site has disabled it."""


@dataclass(frozen=True)
class Control:
    """Something to do on a page. Two controls are the same if their action and name are."""

    action: Action
    name: str
    hints: tuple[str, ...] = field(default=(), compare=False, repr=False)  # Tooltip, heading.
    password: bool = field(default=False, compare=False, repr=False)
    form: tuple[int, int] = field(default=(0, -1), compare=False, repr=False)  # Frame and form.
    submits: bool = field(default=False, compare=False, repr=False)
    link: bool = field(default=False, compare=False, repr=False)
    address: str = field(default="", compare=False, repr=False)  # Of its link or its form.
    facts: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)  # HTML's own.

    @property
    def takes_text(self) -> bool:
        return self.action in ("type", "choose")

    def __str__(self) -> str:
        return f"{self.action}: {self.name}"


@dataclass
class View:
    """A page's text at one moment, in all its frames."""

    lines: dict[str, str] = field(default_factory=dict)  # To "text", "heading", "control", "frame".
    text: str = ""
    complaint: str = ""  # The browser's own, such as "Please fill out this field."
    busy: bool = False


def plain(text: str) -> str:
    """Without the differences that a reader does not see: curly quotes, dashes and spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(PLAIN_MARKS).split())


def without_numbers(text: str) -> str:
    return re.sub(r"\d+([.,:]\d+)*", "0", text)


def contains(text: str, wanted: str) -> bool:
    """Whether `wanted` is there as whole words: "1 item" is not in "11 items".

    Letter case is ignored except for an opening capital, as "Saved" is not in "Not saved".
    """
    wanted = plain(wanted)
    pattern = f"(?i:{re.escape(wanted)})"
    if wanted[:1].isupper():
        pattern = f"(?={wanted[0]}){pattern}"
    if re.match("[A-Za-z0-9]", wanted):
        pattern = r"(?<![A-Za-z0-9])(?<!\d[.,])" + pattern
    if re.search("[A-Za-z0-9]$", wanted):
        pattern += r"(?![A-Za-z0-9]|(?<=\d)[.,]\d)"
    return bool(wanted and re.search(pattern, plain(text)))
