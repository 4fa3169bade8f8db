"""Grades a class: every exercise gets the best verdict that any of its attempts earns."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from toolcourse.errors import CourseError
from toolcourse.exercises.checking import Verdict
from toolcourse.grading.attempts import (
    Attempt,
    course_lessons,
    find_attempts,
    handout,
    lessons_in,
)
from toolcourse.grading.processes import Crash, Job, run_jobs
from toolcourse.grading.statements import Statement
from toolcourse.grading.submissions import Cell, notebooks_in, read_cells
from toolcourse.paths import bundled_course, notebooks

MOST_CRASHES = 4  # For one student's exercise.


@dataclass
class Student:
    name: str
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # For the lessons handed in.
    notes: list[str] = field(default_factory=list)
    attempts: dict[str, list[Attempt]] = field(default_factory=dict, repr=False)

    def count(self, status: str) -> int:
        return sum(verdict.status == status for verdict in self.verdicts.values())


def grade_class(
    handed_in: dict[str, list[Path]],
    lessons: list[str],
    on_graded: Callable[[Student], None] = lambda student: None,
) -> list[Student]:
    """Grade the given lessons, or with none given, whichever were handed in."""
    students = [_read_work(name, entries, lessons) for name, entries in handed_in.items()]
    tried = {id[:2] for student in students for id, found in student.attempts.items() if found}

    def jobs() -> Iterator[Job[Student]]:
        for student in students:
            if not student.attempts:
                on_graded(student)
            yield from (_grade_exercise(student, id) for id in student.attempts)

    for student in run_jobs(jobs(), _libraries(sorted(tried))):
        if len(student.verdicts) == len(student.attempts):
            on_graded(student)
    return students


def lesson_number(written: str) -> str:
    return notebooks(bundled_course() / "lessons", written)[0].name[:2]


def _read_work(name: str, entries: list[Path], lessons: list[str]) -> Student:
    student = Student(name)
    worked_on = defaultdict(list)
    for label, cells in (found for entry in entries for found in notebooks_in(entry, entry.name)):
        if isinstance(cells, CourseError):
            student.notes.append(f"{label} {cells}.")
            continue
        if not (found := lessons_in(cells)):
            student.notes.append(f"{label} has none of the course's exercises.")
        for lesson in (lesson for lesson in found if lesson in (lessons or course_lessons())):
            attempts = find_attempts(cells, lesson)
            for id, versions in attempts.items():
                student.attempts.setdefault(id, []).extend(versions)
            if any(attempts.values()):
                worked_on[lesson].append(label)
            if _code(cells) == _solution(lesson):
                student.notes.append(f"{label} is the course's own solution notebook.")
    for lesson, labels in worked_on.items():
        if len(labels) > 1:
            student.notes.append(f"Lesson {lesson}: the best answers of {', '.join(labels)}.")
    if not student.attempts and not student.notes:
        student.notes.append(f"No notebook{' for these lessons' * bool(lessons)} was found.")
    return student


def _grade_exercise(student: Student, id: str) -> Job[Student]:
    best = Verdict("not attempted")
    fatal: set[Statement] = set()
    for attempt in student.attempts[id]:
        verdict = yield from _try(attempt, fatal)
        if verdict.status == "right" or best.status == "not attempted":
            best = verdict
        if best.status == "right":
            break
    student.verdicts[id] = best
    return student


def _try(attempt: Attempt, fatal: set[Statement]) -> Job[Verdict]:
    """A statement that hangs or exits is left out, in case the answer can do without it."""
    if attempt.refused:
        return Verdict("wrong", f"Python cannot read the cell. {attempt.refused}")
    first_crash = None
    while True:
        statements = tuple(s for s in attempt.statements if s not in fatal)
        outcome = yield replace(attempt, statements=statements)
        if not isinstance(outcome, Crash):
            return first_crash if first_crash and outcome.status == "wrong" else outcome
        first_crash = first_crash or Verdict("wrong", outcome.reason)
        if outcome.step is None or len(fatal) >= MOST_CRASHES:
            return Verdict("not attempted") if attempt.blank else first_crash
        fatal.add(statements[outcome.step])


def _libraries(lessons: list[str]) -> list[str]:
    """What the answers to these lessons will import."""
    # The SDK loads its chat code on first use, which would be once for every attempt.
    modules = ["openai.resources.chat"]
    for lesson in lessons:
        modules.append(f"toolcourse.exercises.lesson{lesson}")
        modules += [statement.text.split()[1] for statement in handout(lesson).imports]
    return modules


def _code(cells: list[Cell]) -> list[str]:
    return [cell.source for cell in cells if cell.kind == "code"]


@cache
def _solution(lesson: str) -> list[str]:
    paths = (bundled_course() / "solutions").glob(f"{lesson}_*.ipynb")
    return [source for path in paths for source in _code(read_cells(path))]
