"""Finds a notebook's attempts at each exercise, wherever in it they were written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import PurePosixPath

from toolcourse.exercises.blanks import is_blank
from toolcourse.exercises.exercise import (
    Exercise,
    exercises_of,
    find_exercise,
    lessons_with_exercises,
)
from toolcourse.grading.files import CHECK_LINE, ParsedCell, read_cells
from toolcourse.grading.slicing import Slicer
from toolcourse.grading.statements import Statement, exercise_id, parse_cell
from toolcourse.paths import bundled_course, notebooks

MOST_VERSIONS = 5  # Of one answer in one notebook. The last ones are tried.
HEADING = re.compile(r"(?m)^#+ (?:Exercise|练习) ?(\d+\.\d+)")
WRITEFILE = re.compile(r"\s*%%(?:write)?file +([\w-]+\.\w+)\s*?\n(.*)", re.DOTALL)


@dataclass(frozen=True)
class AnswerAttempt:
    """All that it takes to judge one version of an answer."""

    exercise: str
    statements: tuple[Statement, ...]
    answer: str  # An expression: nearly always the name that the exercise gives.
    written: tuple[tuple[str, str], ...] = ()  # What the notebook writes with %%writefile.
    files: tuple[tuple[PurePosixPath, bytes], ...] = ()  # What was handed in with the notebook,
    notebook: PurePosixPath | None = None  # and its own place among them.
    note: str = ""  # What the teacher is told if this attempt decides the mark.
    refused: str = ""  # Why Python refuses the answer's cell, if it does.

    def code(self) -> list[str]:
        return [statement.text for statement in self.statements] + [self.answer]

    def source(self) -> list[str]:
        """The code that `judge` compares with the blank. No blank goes by another name."""
        has_usual_name = self.answer == find_exercise(self.exercise).name
        return [statement.text for statement in self.statements] if has_usual_name else []

    def is_blank(self) -> bool:
        return is_blank(find_exercise(self.exercise), *self.source())


class Notebook:
    """A notebook's code as one run of statements, after the imports of the lesson in question."""

    def __init__(self, cells: list[ParsedCell], imports: tuple[Statement, ...] = ()) -> None:
        self.statements = list(imports)
        self.cells: list[tuple[ParsedCell, range]] = []
        for cell in cells:
            if cell.kind == "code":
                start, parsed = len(self.statements), parse_cell(cell.source)
                self.statements += () if isinstance(parsed, str) else parsed
                self.cells.append((cell, range(start, len(self.statements))))
        written = (WRITEFILE.match(cell.source) for cell, _ in self.cells)
        self.written = tuple((match[1], match[2]) for match in written if match)

    @cached_property
    def slicers(self) -> tuple[Slicer, Slicer]:
        return Slicer(self.statements, wide=False), Slicer(self.statements, wide=True)

    def attempts(self, exercise: Exercise, answer: str, end: int) -> list[AnswerAttempt]:
        """The answer at one point: with the least code, then with all that may matter."""
        parsed = parse_cell(f"({answer})")
        names = () if isinstance(parsed, str) else parsed[0].reads | parsed[0].reads_later
        return [
            AnswerAttempt(exercise.id, tuple(slicer.needed(names, end)), answer, self.written)
            for slicer in self.slicers
        ]


@dataclass(frozen=True)
class Handout:
    """A lesson as the course hands it out."""

    imports: tuple[Statement, ...]
    taught: frozenset[str]  # Its statements outside the exercises.
    blanks: dict[str, list[AnswerAttempt]]  # What each exercise's cell amounts to.


@cache
def handout(lesson: str) -> Handout:
    cells = read_cells(notebooks(bundled_course() / "lessons", lesson)[0])
    setup = Notebook([cell for cell in cells if "setup" in cell.tags])
    imports = tuple(statement for statement in setup.statements if statement.is_import)
    notebook = Notebook(cells, imports)
    taught = Notebook([cell for cell in cells if not _tagged(cell)]).statements
    blanks = {
        exercise.id: notebook.attempts(exercise, exercise.name, span.stop)
        for exercise in exercises_of(lesson)
        for cell, span in notebook.cells
        if exercise.id in _tagged(cell)
    }
    return Handout(imports, frozenset(s.text for s in taught), blanks)


@cache
def lesson_titles() -> dict[str, str]:
    return {path.name[:2]: path.stem for path in notebooks(bundled_course() / "lessons")}


@cache
def course_lessons() -> list[str]:
    return [lesson for lesson in lessons_with_exercises() if lesson in lesson_titles()]


def lessons_in(cells: list[ParsedCell]) -> list[str]:
    """Which lessons a notebook answers. Its file name says nothing that can be relied on."""
    ids = {id for cell in cells if cell.kind == "code" for id in _claims(cell)}
    ids |= {id for cell in cells if cell.kind == "markdown" for id in HEADING.findall(cell.source)}
    named = {exercise_id(id)[:2] for id in ids}
    if found := [lesson for lesson in course_lessons() if lesson in named]:
        return found
    bound = {name for statement in Notebook(cells).statements for name in statement.binds}
    answers = {n: sum(e.name in bound for e in exercises_of(n)) for n in course_lessons()}
    return [lesson for lesson, count in answers.items() if count == max(answers.values()) > 0]


def find_attempts(cells: list[ParsedCell], lesson: str) -> dict[str, list[AnswerAttempt]]:
    """Each exercise's attempts, latest first. An untouched exercise has none."""
    given = handout(lesson)
    notebook = Notebook(cells, given.imports)
    return {e.id: list(_attempts_at(e, notebook, given)) for e in exercises_of(lesson)}


def _attempts_at(exercise: Exercise, notebook: Notebook, given: Handout) -> Iterator[AnswerAttempt]:
    # What is exactly the handout's code is known to fail, and need not be run.
    seen = [attempt.code() for attempt in given.blanks[exercise.id]]
    versions = list(dict.fromkeys(_versions(exercise, notebook, given)))[::-1][:MOST_VERSIONS]
    if versions:  # A helper may have been fixed further down.
        own = (n + 1 for n, s in enumerate(notebook.statements) if s.text not in given.taught)
        versions.append((versions[0][0], max(own, default=0)))
    for answer, end in versions:
        for attempt in notebook.attempts(exercise, answer, end):
            if attempt.code() not in seen:
                seen.append(attempt.code())
                yield attempt
    defines = re.compile(rf"(?m)^\s*((async +)?def +|class +)?{exercise.name} *[(=:（]")
    for cell, _ in notebook.cells:
        refused, claims = parse_cell(cell.source), _claims(cell)
        if isinstance(refused, str) and (
            exercise.id in claims if claims else defines.search(cell.source)
        ):
            yield AnswerAttempt(exercise.id, (), exercise.name, refused=refused)


def _versions(exercise: Exercise, notebook: Notebook, given: Handout) -> Iterator[tuple[str, int]]:
    """Each point at which the student set or checked the answer, and what they called it."""
    for cell, span in notebook.cells:
        claims = _claims(cell)
        if exercise.id not in claims and exercise.name in _answer_names(claims):
            continue  # Two exercises can give their answers the same name.
        own = [notebook.statements[n] for n in span]
        own = [statement for statement in own if statement.text not in given.taught]
        checked = [
            (answer, place)
            for place in span
            for id, answer in notebook.statements[place].checks
            if id == exercise.id
        ]
        if any(exercise.name in statement.binds | statement.edits for statement in own) or (
            own and not checked and exercise.id in claims
        ):
            yield exercise.name, span.stop
        yield from checked


def _answer_names(ids: set[str]) -> set[str]:
    return {exercise.name for id in ids for exercise in exercises_of(id[:2]) if exercise.id == id}


def _tagged(cell: ParsedCell) -> set[str]:
    return {tag.removeprefix("exercise:") for tag in cell.tags if tag.startswith("exercise:")}


def _claims(cell: ParsedCell) -> set[str]:
    """The exercises that a cell says it answers. Colab can drop tags, and students the check."""
    parsed = parse_cell(cell.source)
    if isinstance(parsed, str):
        return _tagged(cell) | set(map(exercise_id, CHECK_LINE.findall(cell.source)))
    return _tagged(cell) | {id for statement in parsed for id, _ in statement.checks}
