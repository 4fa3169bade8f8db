"""Walk through a flow, and judge where it ends. No model has a say here.

A function returns if the site did right, raises AssertionError if it did wrong, and raises
Unclear if there is no telling.
"""

import random
import re
import string
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace

from toolcourse.webtest.browser.tab import Tab
from toolcourse.webtest.browser.view import (
    Control,
    Unclear,
    View,
    contains,
    without_numbers,
)


@dataclass(frozen=True)
class Move:
    """A step whose control is known."""

    control: Control
    text: str = ""


class Gone(Unclear):
    """A step's control is not on the page."""


class Walk:
    """One run through a flow, in a fresh tab."""

    def __init__(self, tab: Tab, start: str, expect: str, passwords: Mapping[str, str]) -> None:
        self.tab, self.passwords = tab, passwords
        self.unique = "".join(random.SystemRandom().choices(string.ascii_lowercase, k=8))
        self.expect = expect.replace("$UNIQUE", self.unique)
        self.moves: list[Move] = []
        self.seen: set[Control] = set()  # Every control on the way.
        self.typed = ""
        self.before = View()  # The page just before the last move.
        self.acted_at = self.seconds = 0.0  # How long the text took to come after it.
        self.crash = 0  # A server error that came with the text, and so does not matter.
        tab.goto(start)

    def is_secret(self, text: str) -> bool:
        return any(f"${name}" in text for name in self.passwords)

    def controls(self) -> list[Control]:
        """The page's controls, under names that will be the same on the next walk."""
        found = [
            replace(c, name=c.name.replace(self.unique, "$UNIQUE")) for c in self.tab.controls()
        ]
        self.seen |= set(found)
        return found

    def find(self, control: Control) -> Control:
        """The control, or the only one that differs in its numbers alone, as "Pay £12" may."""
        if control in self.controls() or self.tab.find(self._on_page(control)):
            return control
        shape = without_numbers(str(control))
        alike = [each for each in self.controls() if without_numbers(str(each)) == shape]
        if len(alike) != 1:
            raise Gone(f'"{control}" is not on the page.')
        return alike[0]

    def make(self, move: Move, is_last: bool = False) -> None:
        if is_last and contains(self.tab.text(), self.expect):
            self.tab.settle()  # It may be an earlier step's toast, on its way out.
        self.before = self.tab.look()
        values = {"UNIQUE": self.unique, **self.passwords}
        names = "|".join(map(re.escape, sorted(values, key=len, reverse=True)))
        self.typed = re.sub(rf"\$({names})", lambda found: values[found[1]], move.text)
        control = self._on_page(move.control)
        self.tab.act(control, self.typed, self.is_secret(move.text), wait=not is_last)
        self.moves.append(move)
        self.acted_at = time.monotonic()

    def follow(self, moves: list[Move]) -> "Walk":
        for number, move in enumerate(moves, 1):
            self.make(Move(self.find(move.control), move.text), is_last=number == len(moves))
        return self

    def appears(self, at_least: float = 0) -> bool:
        """Whether the last move brought the text."""
        if contains(self.before.text, self.expect):
            raise Unclear(
                f'"{self.expect}" was on the page before the last step, so it proves nothing.'
            )

        def is_shown() -> bool:
            return self.tab.shows(self.expect)

        if self.moves and self.moves[-1].control.action == "type":
            self.tab.leave_field()
        if self.tab.wait_for(is_shown, at_least):
            return True
        if self.tab.traffic.status == 429:
            raise Unclear("The site is limiting attempts (HTTP 429), so it did not judge this one.")
        return False

    def expect_reached(self, grace: float = 3) -> "Walk":
        """`grace` is for pages that learn of the result by polling or through a socket."""
        if not self.appears(grace):
            raise AssertionError(f'"{self.expect}" did not appear. {self.describe()}')
        self.seconds, self.crash = time.monotonic() - self.acted_at, self.tab.traffic.crash
        return self

    def describe(self) -> str:
        view, traffic = self.tab.look(), self.tab.traffic
        lines = dict.fromkeys([*view.lines, *"\n".join(traffic.flashes).splitlines()])
        new = [line for line in lines if line not in self.before.lines]
        said = view.complaint or " ".join(new)
        if len(said) > 200:
            # At a space if there is one: half a password, as a URL spells it, would not be hidden.
            said = f"{said[:200].rsplit(' ', 1)[0]} …"
        status = traffic.crash or traffic.status
        where = self.tab.address() + (f" (HTTP {status})" if status >= 400 else "")
        sentences = [f'{where} says "{said}"' if said else f"{where} shows nothing new."]
        if not self.moves:
            sentences = [f"The page is {where}."]
        if traffic.out_of_reach:
            hosts = ", ".join(sorted(traffic.out_of_reach))
            sentences.append(f"The page could not reach {hosts}: see --allow-host.")
        return " ".join(sentences)

    def _on_page(self, control: Control) -> Control:
        return replace(control, name=control.name.replace("$UNIQUE", self.unique))
