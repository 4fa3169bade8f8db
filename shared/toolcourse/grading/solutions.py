"""Recognises the course's own solution notebooks, which come along in a copy of the course."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Literal

from toolcourse.grading.attempts import Notebook
from toolcourse.grading.files import ParsedCell, read_cells
from toolcourse.paths import bundled_course, notebooks

# `digests` of each lesson's solutions in earlier releases, since students still hold those.
RELEASED_SOLUTIONS = Path(__file__).with_name("released_solutions.json")
LEAST_IN_COMMON = 0.8  # Of the statements in either notebook.


def likeness(cells: list[ParsedCell], lesson: str) -> Literal["same", "edited", "other"]:
    """How a notebook compares with the lesson's solutions. Prose and comments do not count."""
    theirs = digests(cells)
    ids, versions = _published(lesson)
    if theirs in versions:
        return "same"
    has_our_cells = 2 * len(ids & {cell.id for cell in cells}) > len(ids)
    in_common = max((len(theirs & ours) / len(theirs | ours) for ours in versions), default=0)
    return "edited" if has_our_cells or in_common >= LEAST_IN_COMMON else "other"


def digests(cells: list[ParsedCell]) -> set[str]:
    # Quotes and spaces are left out because Python's versions write them differently.
    texts = (
        "".join(letter for letter in statement.text if letter.isalnum() or letter in "+-*/<>=!")
        for statement in Notebook(cells).statements
    )
    return {hashlib.sha256(text.encode()).hexdigest()[:8] for text in texts}


@cache
def _published(lesson: str) -> tuple[set[str], list[set[str]]]:
    """The ids of the cells that only the solutions have, and the digests of each version."""
    released = json.loads(RELEASED_SOLUTIONS.read_bytes()).get(lesson, [])
    solutions = read_cells(notebooks(bundled_course() / "solutions", lesson)[0])
    taught = read_cells(notebooks(bundled_course() / "lessons", lesson)[0])
    ids = {cell.id for cell in solutions} - {cell.id for cell in taught}
    return ids, [digests(solutions), *(set(version.split()) for version in released)]
