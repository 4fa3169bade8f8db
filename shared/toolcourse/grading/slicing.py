"""Picks out the statements that an answer depends on, so that no others need to be run."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence

from toolcourse.grading.statements import EVERY_NAME, Statement

LOOKS_UP_NAMES = {"globals", "vars", "locals", "eval", "exec"}


class Slicer:
    """Follows names back through the statements that bind or edit them.

    A `wide` one also follows every statement that uses an object, since that might change it.
    """

    def __init__(self, statements: Sequence[Statement], wide: bool) -> None:
        self.statements = statements
        self.defined = {n for s in statements if s.is_import or s.is_definition for n in s.binds}
        self.used_by: dict[str, set[str]] = defaultdict(set)  # By each function's body.
        for statement in statements:
            for name in statement.binds:
                self.used_by[name] |= statement.reads_later
        self.places: dict[str, list[int]] = defaultdict(list)
        for place, statement in enumerate(statements):
            used = self._objects_used(statement) if wide and not statement.checks else set()
            for name in statement.binds | statement.edits | used:
                self.places[name].append(place)
        self.wide = wide

    def needed(self, names: Iterable[str], end: int) -> list[Statement]:
        """What gives `names` the values that they have once `end` statements have run."""
        wanted = [(name, end) for name in (*names, EVERY_NAME)]
        followed: set[tuple[str, int]] = set()
        chosen: set[int] = set()
        while wanted:
            for place in self._sources(*wanted.pop(), followed):
                if place not in chosen:
                    chosen.add(place)
                    statement = self.statements[place]
                    later = set(statement.reads_later)
                    if (statement.reads | later) & LOOKS_UP_NAMES:
                        later |= self.places.keys() if self.wide else self.defined
                    if self.wide:  # It may give the object a second name, and be changed by that.
                        later |= statement.binds - self.defined
                    wanted += [(name, place) for name in statement.reads]
                    wanted += [(name, max(end, place)) for name in later]
                    # A class body or a comprehension reads its names at once.
                    wanted += [(name, place) for name in later if self._is_set(name, place)]
        return [self.statements[place] for place in sorted(chosen)]

    def _sources(self, name: str, before: int, followed: set[tuple[str, int]]) -> list[int]:
        places, found = self.places.get(name, []), []
        split = bisect_left(places, before)
        for place in reversed(places[:split]):
            if (name, place) in followed:
                break
            followed.add((name, place))
            found.append(place)
            if self.statements[place].replaces and name in self.statements[place].binds:
                break
        if not self._is_set(name, before):  # Cells are often run out of order.
            found += places[split:]
        return found

    def _is_set(self, name: str, before: int) -> bool:
        places = self.places.get(name, [])
        first = next((place for place in places if name in self.statements[place].binds), before)
        return first < before

    def _objects_used(self, statement: Statement) -> set[str]:
        used: set[str] = set()
        names = list(statement.reads)
        while names:
            if (name := names.pop()) not in used:
                used.add(name)
                names += self.used_by.get(name, ())
        return {name for name in used - self.defined if name in self.used_by}
