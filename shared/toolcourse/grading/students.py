"""Gathers a student's attempts from their files, with a note on anything that is left out."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from toolcourse.exercises.checking import Verdict
from toolcourse.grading.attempts import AnswerAttempt, course_lessons, find_attempts, lessons_in
from toolcourse.grading.files import ParsedCell
from toolcourse.grading.prose import looks_like_an_answer, with_prose_as_code
from toolcourse.grading.solutions import likeness
from toolcourse.grading.submissions import Submission

# Files that may hold answers, but that cannot be run.
UNREADABLE_WORK = re.compile(r"(?i)\.(pdf|html?|docx?|odt|rar|7z|tar|gz|tgz|xz|bz2|url|lnk)$")
COPY_NUMBER = re.compile(r"(-\d+| ?\(\d+\))(?=\.py$)")  # As in `helpers-1.py`, uploaded again.
EDITION = re.compile(r"\.(new|old)[\d-]*(?=\.)")  # What an upgrade or a reset adds to a name.


@dataclass
class Student:
    name: str
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # For the lessons handed in.
    notes: list[str] = field(default_factory=list)
    attempts: dict[str, list[AnswerAttempt]] = field(default_factory=dict, repr=False)

    def count(self, status: str) -> int:
        return sum(verdict.status == status for verdict in self.verdicts.values())


@dataclass(frozen=True)
class Work:
    """One notebook's part in one lesson."""

    label: str
    saved_as: PurePosixPath
    cells: list[ParsedCell]
    lesson: str


def read_student(name: str, submission: Submission, lessons: list[str]) -> Student:
    student = Student(name, notes=list(submission.notes))
    found = _without_our_solutions(_find_work(submission, student.notes), student.notes)
    worked_on = defaultdict(list)
    for work in (work for work in found if work.lesson in (lessons or course_lessons())):
        attempts = _attempts_in(work, submission, student.notes)
        for id, versions in attempts.items():
            student.attempts.setdefault(id, []).extend(versions)
        if any(not attempt.is_blank() for versions in attempts.values() for attempt in versions):
            worked_on[work.lesson].append(work.label)
    for lesson, labels in worked_on.items():
        if len({EDITION.sub("", label) for label in labels}) > 1:
            student.notes.append(
                f"Lesson {lesson}: the best answers of {', '.join(labels)}. "
                "If these are by different students, give each a folder of their own."
            )
    if not student.attempts and not student.notes:
        names = ", ".join(str(file.path) for _, file in submission.files[:5])
        among = f" among {names}" if names else ""
        student.notes.append(f"No notebook{' for these lessons' * bool(lessons)} was found{among}.")
    student.notes = list(dict.fromkeys(student.notes))
    return student


def _find_work(submission: Submission, notes: list[str]) -> list[Work]:
    found = []
    for saved_as, file in submission.files:
        if file.problem:
            notes.append(f"{file.path} {file.problem}.")
        elif file.cells is not None:
            lessons = lessons_in(with_prose_as_code(file.cells))
            found += [Work(str(file.path), saved_as, file.cells, lesson) for lesson in lessons]
            if not lessons:
                notes.append(f"{file.path} has none of the course's exercises.")
        elif UNREADABLE_WORK.search(file.path.name):
            notes.append(f"{file.path} was not read: it is not a notebook or a ZIP file.")
    return found


def _without_our_solutions(found: list[Work], notes: list[str]) -> list[Work]:
    """Our solutions earn no marks beside a student's own work, whatever their folder is called."""
    compared = [(work, likeness(work.cells, work.lesson)) for work in found]
    kept = [work for work, like in compared if like == "other"]
    own_lessons = {work.lesson for work in kept}
    for work, like in compared:
        if like == "other":
            continue
        what = f"{work.label} is the course's own solution notebook"
        what += ", with changes" if like == "edited" else ""
        came_with_the_copy = bool(own_lessons) and "solutions" in work.saved_as.parts
        if not came_with_the_copy and work.lesson not in own_lessons:
            kept.append(work)
            notes.append(f"{what}.")
        elif not came_with_the_copy or like == "edited":
            notes.append(f"{what}, and was not graded.")
    return kept


def _attempts_in(
    work: Work, submission: Submission, notes: list[str]
) -> dict[str, list[AnswerAttempt]]:
    attempts = find_attempts(work.cells, work.lesson)
    retyped = with_prose_as_code(work.cells)
    if any(cell.kind != "code" and looks_like_an_answer(cell) for cell in retyped):
        notes.append(f"{work.label} has an answer in a Markdown or raw cell that cannot be run.")
    if retyped != work.cells:
        for id, versions in find_attempts(retyped, work.lesson).items():
            note = f"{work.label}: the answer to {id} was read from a Markdown or raw cell."
            known = [attempt.code() for attempt in attempts[id]]
            attempts[id] += [replace(new, note=note) for new in versions if new.code() not in known]
    files = _files_for(retyped, submission) if any(attempts.values()) else ()
    return {
        id: [replace(attempt, files=files, notebook=work.saved_as) for attempt in versions]
        for id, versions in attempts.items()
    }


def _files_for(
    cells: list[ParsedCell], submission: Submission
) -> tuple[tuple[PurePosixPath, bytes], ...]:
    """The student's Python files, and any other small file that their code names."""
    small = {path: file.content for path, file in submission.files if file.content is not None}
    python = {
        path.with_name(COPY_NUMBER.sub("", path.name)): content
        for path, content in sorted(small.items(), key=lambda item: (len(item[0].name), item[0]))
        if path.suffix == ".py"
    }
    code = "".join(cell.source for cell in cells if cell.kind == "code") + str(python.values())
    named = {path: content for path, content in small.items() if path.name in code}
    return tuple((named | python).items())
