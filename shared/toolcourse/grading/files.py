"""Reads what was handed in as one tree, in which a ZIP file is a folder like any other."""

import io
import json
import re
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from toolcourse.errors import CourseError

MOST_MEGABYTES = 50  # A notebook with its pictures.
MOST_CODE = 300_000  # Characters: some twenty lessons' worth. Also the bytes of a helper file.
MOST_ZIP_MEGABYTES = 500  # A ZIP inside a ZIP, which has to be read into memory.
MOST_ZIPS_DEEP = 5
NOT_WORK = ("__MACOSX", "__pycache__", "node_modules", "site-packages")
# Browsers and mail programs add an ending to a notebook's name, or replace its own.
NOTEBOOK_NAME = re.compile(r"(?i)\.ipynb(\.json|\.txt)?$")
NOTEBOOK_START = re.compile(rb'\W*"(cells|nbformat|metadata)"\s*:')
CHECK_LINE = re.compile(r"""(?m)^\s*check\(\s*["'](\d+\.\d+)["']\s*,(?!\s*hint\b)""")

Opener = Callable[[], IO[bytes]]
Member = tuple[list[str], zipfile.ZipInfo]  # The names on the way to it, and the file.


@dataclass(frozen=True)
class ParsedCell:
    kind: str
    source: str
    tags: tuple[str, ...] = ()
    id: str = ""


@dataclass
class Entry:
    path: PurePosixPath  # From the class's folder.
    is_folder: bool = False
    inside: list["Entry"] = field(default_factory=list)
    cells: list[ParsedCell] | None = None  # If it is a notebook.
    content: bytes | None = None  # If it is a small file, which an answer might import or open.
    problem: str = ""

    def walk(self) -> Iterator["Entry"]:
        yield self
        for entry in self.inside:
            yield from entry.walk()


def read_tree(place: Path, path: PurePosixPath) -> Entry:
    """Everything at or under `place`, which is to be known as `path`."""
    try:
        if place.is_file():
            return _read_file(path, lambda: place.open("rb"), depth=0)
        if not place.is_dir():
            return Entry(path, problem="is not a file")
        if place.is_symlink() and len(path.parts) > 1:  # A teacher may link students' folders in.
            return Entry(path, problem="is a link to a folder, and was not followed")
        inside = [
            read_tree(child, path / _clean(child.name))
            for child in sorted(place.iterdir())
            if not _is_clutter(child.name, path)
        ]
    except OSError as error:
        return Entry(path, problem=f"cannot be read ({error.strerror})")
    return Entry(path, is_folder=True, inside=inside)


def read_cells(file: Path) -> list[ParsedCell]:
    with file.open("rb") as stream:
        return _as_cells(_read_at_most(stream, MOST_MEGABYTES))


def _read_file(path: PurePosixPath, opened: Opener, depth: int) -> Entry:
    try:
        with opened() as stream:
            if path.suffix.lower() == ".zip":
                return _read_zip(path, stream, depth)
            content = stream.read(MOST_CODE + 1)
            if NOTEBOOK_NAME.search(path.name) or NOTEBOOK_START.match(content):
                stream.seek(0)
                return Entry(path, cells=_as_cells(_read_at_most(stream, MOST_MEGABYTES)))
    except CourseError as error:
        return Entry(path, problem=str(error))
    except Exception as error:  # A damaged archive can raise nearly anything.
        return Entry(path, problem=f"cannot be read ({error})")
    if len(content) > MOST_CODE:
        return Entry(path)
    text = content.decode("utf-8-sig", errors="replace")
    is_exported_notebook = path.suffix == ".py" and CHECK_LINE.search(text)
    return Entry(
        path, content=content, cells=[ParsedCell("code", text)] if is_exported_notebook else None
    )


def _read_zip(path: PurePosixPath, stream: IO[bytes], depth: int) -> Entry:
    if depth >= MOST_ZIPS_DEEP:
        raise CourseError(f"is inside {depth} other ZIP files, and was not opened")
    if depth:
        stream = io.BytesIO(_read_at_most(stream, MOST_ZIP_MEGABYTES))
    with zipfile.ZipFile(stream) as archive:
        # Some Windows programs write backslashes.
        members = [(re.findall(r"[^/\\]+", info.filename), info) for info in archive.infolist()]
        members = [([n for n in names if n.strip(".")], info) for names, info in members]
        return _read_members(path, members, archive, depth + 1)


def _read_members(
    path: PurePosixPath, members: list[Member], archive: zipfile.ZipFile, depth: int
) -> Entry:
    inside = []
    folders: dict[str, list[Member]] = defaultdict(list)
    for names, info in members:
        if not names or _is_clutter(names[0], path):
            continue
        name = _clean(names[0])
        if len(names) > 1 or info.filename.endswith(("/", "\\")):
            folders[name].append((names[1:], info))
        else:
            inside.append(_read_file(path / name, partial(archive.open, info), depth))
    inside += [_read_members(path / name, held, archive, depth) for name, held in folders.items()]
    return Entry(path, is_folder=True, inside=sorted(inside, key=lambda entry: entry.path))


def _read_at_most(stream: IO[bytes], megabytes: int) -> bytes:
    content = stream.read(megabytes * 2**20 + 1)
    if len(content) > megabytes * 2**20:
        raise CourseError(f"is larger than {megabytes} MB")
    return content


def _as_cells(content: bytes) -> list[ParsedCell]:
    """Reads no outputs, and asks for less than the schema does, which editors often break."""
    try:
        cells = [
            ParsedCell(
                cell["cell_type"],
                "".join(cell.get("source") or ""),
                tuple(map(str, (cell.get("metadata") or {}).get("tags") or ())),
                str(cell.get("id", "")),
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


def _clean(name: str) -> str:
    return unicodedata.normalize("NFC", name)  # macOS writes an accent apart from its letter.


def _is_clutter(name: str, folder: PurePosixPath) -> bool:
    is_a_recording = folder.parts[-2:] == ("lessons", "recordings")
    return name.startswith(".") or name in NOT_WORK or is_a_recording
