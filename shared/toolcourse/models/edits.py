"""Which of a lesson's cells were edited before they ran, and what the lesson had there."""

import json
import sys
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from typing import Any

from toolcourse.paths import bundled_course


@dataclass(frozen=True)
class CodeCell:
    id: str | None  # JupyterLab says which cell it runs. Other editors do not.
    source: str
    is_exercise: bool = False


@dataclass(frozen=True)
class Edit:
    in_this_cell: bool
    first_line: str  # The cell's, by which to find it.
    yours: list[str]
    lessons: list[str]


@cache
def cells_run() -> list[CodeCell]:
    """The cells that this kernel has run, oldest first. Asking keeps the list up to date."""
    ipython = sys.modules.get("IPython")
    if (shell := ipython and ipython.get_ipython()) is None:
        return []
    cells = [CodeCell(None, source.strip()) for source in shell.history_manager.input_hist_raw]

    def note(run: Any) -> None:
        cells.append(CodeCell(run.cell_id, run.raw_cell.strip()))

    shell.events.register("pre_run_cell", note)
    return cells


def edits_to(number: str, run: list[CodeCell]) -> list[Edit]:
    """The lesson's cells that differed when they last ran, the latest first."""
    originals = _lesson_cells(number) if run else []
    seen: set[CodeCell] = set()
    edits = []
    for age, cell in enumerate(reversed(run)):
        original = _original_of(cell, originals)
        if original is None or original in seen:
            continue
        seen.add(original)
        yours, lessons = _changed_lines(_code(cell), _code(original))
        if (yours or lessons) and not original.is_exercise:
            edits.append(Edit(age == 0, cell.source.partition("\n")[0], yours, lessons))
    return edits


def _lesson_cells(number: str) -> list[CodeCell]:
    cells = []
    for part in ("lessons", "solutions"):
        for path in (bundled_course() / part).glob(f"{number}_*.ipynb"):
            for cell in json.loads(path.read_bytes())["cells"]:
                if cell["cell_type"] == "code":
                    tags = cell["metadata"].get("tags", [])
                    is_exercise = any(tag.startswith("exercise:") for tag in tags)
                    cells.append(
                        CodeCell(cell.get("id"), "".join(cell["source"]).strip(), is_exercise)
                    )
    return cells


def _original_of(cell: CodeCell, originals: list[CodeCell]) -> CodeCell | None:
    """None if in doubt: a line from another cell, pasted here, would give a false result."""
    same_id = [original for original in originals if cell.id and original.id == cell.id]
    same_code = [original for original in originals if original.source == cell.source]
    if same_code and not same_id:
        return same_code[0]
    words = cell.source.split()
    # A lesson and its solutions may use one id, and often share their first cell.
    candidates = {original.source: original for original in reversed(same_id or originals)}
    distances = {
        original: 1 - SequenceMatcher(None, words, original.source.split(), False).ratio()
        for original in candidates.values()
    }
    ranked = sorted(distances, key=distances.__getitem__)
    if same_id or not ranked:
        return next(iter(ranked), None)
    runner_up = distances[ranked[1]] if len(ranked) > 1 else 1
    return ranked[0] if distances[ranked[0]] < runner_up / 2 else None


def _code(cell: CodeCell) -> list[str]:
    lines = (line.strip() for line in cell.source.splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def _changed_lines(now: list[str], before: list[str]) -> tuple[list[str], list[str]]:
    yours, lessons = [], []
    for kind, start, end, old_start, old_end in SequenceMatcher(None, now, before).get_opcodes():
        if kind != "equal":
            yours += now[start:end]
            lessons += before[old_start:old_end]
    return yours, lessons
