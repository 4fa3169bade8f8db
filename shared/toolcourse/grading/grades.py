"""Grades a class: every exercise gets the best verdict that any of its attempts earns."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from toolcourse.exercises.checking import Verdict
from toolcourse.grading.attempts import AnswerAttempt, handout
from toolcourse.grading.processes import Crash, Job, run_jobs
from toolcourse.grading.statements import Statement
from toolcourse.grading.students import Student, read_student
from toolcourse.grading.submissions import Submission
from toolcourse.grading.worker import Lacking
from toolcourse.paths import bundled_course, notebooks

MOST_CRASHES = 4  # For one student's exercise.


def grade_class(
    handed_in: dict[str, Submission],
    lessons: list[str],
    on_graded: Callable[[Student], None] = lambda student: None,
) -> list[Student]:
    """Grade the given lessons, or with none given, whichever were handed in."""
    students = [read_student(name, submission, lessons) for name, submission in handed_in.items()]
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


def _grade_exercise(student: Student, id: str) -> Job[Student]:
    best, note = Verdict("not attempted"), ""
    fatal: set[Statement] = set()
    lacked = set()
    for attempt in student.attempts[id]:
        verdict = yield from _try(attempt, fatal)
        if isinstance(verdict, Lacking):
            lacked.add(verdict.name)
        if verdict.status == "right" or best.status == "not attempted":
            best, note = verdict, attempt.note
        if best.status == "right":
            break
    if note and best.status != "not attempted":
        student.notes.append(note)
    if lacked and best.status != "right":
        names = ", ".join(sorted(lacked))
        student.notes.append(f"The answer to {id} needs {names}, which was not handed in.")
    student.verdicts[id] = best
    return student


def _try(attempt: AnswerAttempt, fatal: set[Statement]) -> Job[Verdict]:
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
            return Verdict("not attempted") if attempt.is_blank() else first_crash
        fatal.add(statements[outcome.step])


def _libraries(lessons: list[str]) -> list[str]:
    """What the answers to these lessons will import."""
    # The SDK loads its chat code on first use, which would be once for every attempt.
    modules = ["openai.resources.chat"]
    for lesson in lessons:
        modules.append(f"toolcourse.exercises.lesson{lesson}")
        modules += [statement.text.split()[1] for statement in handout(lesson).imports]
    return modules
