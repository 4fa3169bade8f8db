"""The learner's own copy of the course."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from toolcourse.errors import CourseError
from toolcourse.paths import bundled_course, enclosing_courses

PYTEST_INI = """\
# Makes this folder pytest's root, wherever it is kept.
[pytest]
testpaths = lessons solutions
"""
GITIGNORE = """\
# It holds your keys.
.env
"""


def default_workspace() -> Path:
    """The copy that we are already in, or else `work/`, here or at the top of the clone."""
    courses = enclosing_courses()
    if courses and _is_a_copy(courses[0]):
        return courses[0]
    return (courses[0] if courses else Path.cwd()) / "work"


def copy_course(folder: Path, solutions: bool | None = None) -> int:
    """Add whichever of the course's files the folder lacks, and return how many that was."""
    course = bundled_course()
    if solutions is None:  # A handout stays one when its student opens or upgrades it.
        solutions = (folder / "solutions").exists() or not _is_a_copy(folder)
    parts = ["lessons", "docs", "conftest.py", ".env.example"] + ["solutions"] * solutions
    if folder == course or any(folder.is_relative_to(course / part) for part in parts):
        raise CourseError(f"{folder} is the course itself. Name another folder for your copy.")
    if not solutions and (folder / "solutions").exists():
        raise CourseError(f"{folder} already has solutions/. Name a new folder for the handout.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        missing = [file for file in _files(course, parts) if not (folder / file).exists()]
        for file in missing:
            _copy(course / file, folder / file)
        for name, text in {".gitignore": GITIGNORE, "pytest.ini": PYTEST_INI}.items():
            if not (folder / name).exists():
                (folder / name).write_text(text, encoding="utf-8")
    except OSError as error:
        raise CourseError(f"Could not copy the course into {folder}: {error}") from None
    return len(missing)


def _is_a_copy(folder: Path) -> bool:
    # pytest.ini is written last, so a copy that was cut short does not count.
    return (folder / "lessons" / "recordings").is_dir() and (folder / "pytest.ini").is_file()


def _files(course: Path, parts: list[str]) -> Iterator[Path]:
    for part in parts:
        if (course / part).is_file():
            yield Path(part)
        for path in (course / part).rglob("*"):
            inside = path.relative_to(course)
            if path.is_file() and not any(name.startswith((".", "__")) for name in inside.parts):
                yield inside


def _copy(source: Path, target: Path) -> None:
    # A half-copied file would later pass for the learner's own, so it gets its name last.
    target.parent.mkdir(parents=True, exist_ok=True)
    unfinished = target.with_name(f".{target.name}.partial")
    shutil.copyfile(source, unfinished)
    unfinished.replace(target)
