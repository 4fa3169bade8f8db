"""Who handed in what: a notebook, a folder or a ZIP file for each student."""

import json
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from toolcourse.errors import CourseError

MOST_MEGABYTES = 50  # A notebook with its pictures.
MOST_CODE = 300_000  # Characters: some twenty lessons' worth.
NOT_WORK = ("__MACOSX", "__pycache__", "node_modules", "site-packages")

File = Path | zipfile.Path


@dataclass(frozen=True)
class Cell:
    kind: str
    source: str
    tags: tuple[str, ...] = ()


def find_students(folder: Path) -> tuple[dict[str, list[Path]], list[str]]:
    """What each student handed in, and the names of the files that are no submission."""
    if not folder.is_dir():
        raise CourseError(f"{folder} is not a folder. Name the one that holds the submissions.")
    if (folder / "lessons" / "recordings").is_dir():  # One person's copy of the course.
        return {folder.resolve().name: [folder]}, []
    try:
        entries = sorted(entry for entry in folder.iterdir() if not _is_clutter(entry))
    except OSError as error:
        raise CourseError(f"Cannot read {folder}: {error.strerror}.") from None
    students: dict[str, list[Path]] = {}
    others = []
    for entry in entries:
        if _is_earlier_results(entry):
            continue
        if entry.is_dir() or _is_zip(entry) or _is_notebook(entry):
            name = re.sub(r"(?i)(?<=.)\.(ipynb.*|zip|json|txt)$", "", entry.name)
            students.setdefault(unicodedata.normalize("NFC", name), []).append(entry)
        else:
            others.append(entry.name)
    if not students:
        raise CourseError(f"{folder} holds no notebooks, folders or ZIP files to grade.")
    return students, others


def notebooks_in(entry: File, label: str) -> Iterator[tuple[str, list[Cell] | CourseError]]:
    """Each notebook at or under `entry`: its name, and its cells or why it cannot be read."""
    try:
        if entry.is_dir():
            inside = {child.name: child for child in entry.iterdir() if not _is_clutter(child)}
            if "lessons" in inside:  # In a copy of the course, these are ours.
                inside.pop("solutions", None)
            for name, child in sorted(inside.items()):
                if not (isinstance(child, Path) and child.is_symlink() and child.is_dir()):
                    yield from notebooks_in(child, f"{label}/{name}")
        elif isinstance(entry, Path) and _is_zip(entry):
            with zipfile.ZipFile(entry) as archive:
                yield from notebooks_in(zipfile.Path(archive), label)
        elif _is_notebook(entry):
            yield label, read_cells(entry)
    except CourseError as error:
        yield label, error
    except Exception as error:  # A damaged archive can raise nearly anything.
        yield label, CourseError(f"cannot be read ({error})")


def read_cells(file: File) -> list[Cell]:
    """Reads no outputs, and asks for less than the schema does, which editors often break."""
    if not file.is_file():
        raise CourseError("is not a file")
    with file.open("rb") as stream:
        content = stream.read(MOST_MEGABYTES * 2**20 + 1)
    if len(content) > MOST_MEGABYTES * 2**20:
        raise CourseError(f"is larger than {MOST_MEGABYTES} MB")
    try:
        cells = [
            Cell(
                cell["cell_type"],
                "".join(cell.get("source") or ""),
                tuple(map(str, (cell.get("metadata") or {}).get("tags") or ())),
            )
            for cell in json.loads(content)["cells"]
        ]
    except (ValueError, RecursionError) as error:
        raise CourseError(f"is damaged or is not a notebook ({error})") from None
    except (KeyError, TypeError, AttributeError):
        raise CourseError("is JSON, but not a version 4 notebook") from None
    if sum(len(cell.source) for cell in cells if cell.kind == "code") > MOST_CODE:
        raise CourseError(f"has more than {MOST_CODE:,} characters of code")
    return cells


def _is_clutter(entry: File) -> bool:
    return entry.name.startswith(".") or entry.name in NOT_WORK


def _is_earlier_results(entry: Path) -> bool:
    named = re.fullmatch(r"grades(-\d+)?", entry.name)
    return bool(named) and not any(entry.rglob("*.ipynb"))


def _is_zip(entry: File) -> bool:
    return entry.name.lower().endswith(".zip")


def _is_notebook(file: File) -> bool:
    # Browsers and mail programs add an ending to a notebook's name, or replace its own.
    if re.search(r"(?i)\.ipynb(\.json|\.txt)?$", file.name):
        return True
    try:
        if not file.is_file():
            return False
        with file.open("rb") as stream:
            return bool(re.match(rb'\W*"(cells|nbformat|metadata)"\s*:', stream.read(100)))
    except OSError:
        return False
