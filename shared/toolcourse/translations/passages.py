"""Translations of prose: one Markdown file for each notebook or page, holding only text.

Each entry opens with a line such as `<!-- cell adc8cb17 translates 1a2b3c4d5e -->`, which names
the cell and gives a digest of the English. A page is one entry. A draft says `todo` instead.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from toolcourse.errors import CourseError
from toolcourse.files import cells_in, replace_file, source_of, text_digest
from toolcourse.paths import bundled_course

PAGE = "page"
OPENING = re.compile(r"(?m)^<!-- (page|cell [\w-]+) (translates|todo) (\w+) --> *$")


@dataclass
class TranslatedPassage:
    text: str
    english: str  # The digest of the English that it is for.
    is_done: bool

    def translates(self, english: str) -> bool:
        return self.is_done and self.english == text_digest(english)


def translation_path(path: Path, language: str) -> Path:
    course = bundled_course()
    if path == course / "README.md":  # GitHub's readers look for it beside the English.
        return course / f"README.{language}-CN.md"
    return course / "translations" / language / path.relative_to(course).with_suffix(".md")


def english_passages(path: Path) -> dict[str, str]:
    """A notebook's Markdown cells by id, or the whole of a page."""
    if path.suffix == ".md":
        return {PAGE: path.read_text(encoding="utf-8").strip()}
    cells = [cell for cell in cells_in(path.read_bytes()) if cell["cell_type"] == "markdown"]
    return {cell["id"]: source_of(cell).strip() for cell in cells}


def passages_in(path: Path, language: str) -> dict[str, str]:
    entries = read_entries(translation_path(path, language))
    return {
        key: entries[key].text if key in entries and entries[key].translates(english) else english
        for key, english in english_passages(path).items()
    }


def read_entries(file: Path) -> dict[str, TranslatedPassage]:
    if not file.is_file():
        return {}
    before, *parts = OPENING.split(file.read_text(encoding="utf-8-sig"))
    if before.strip():
        raise CourseError(f"{file} must begin with the <!-- ... --> line of its first entry.")
    entries = {}
    for start in range(0, len(parts), 4):
        name, status, english, text = parts[start : start + 4]
        key = name.removeprefix("cell ")
        if key in entries or re.search(r"(?m)^\s*<!-- *(page|cell) ", text):
            raise CourseError(f"{file}: {name} is there twice, or the line after it is mistyped.")
        entries[key] = TranslatedPassage(text.strip(), english, status == "translates")
    return entries


def write_entries(file: Path, entries: dict[str, TranslatedPassage]) -> None:
    blocks = []
    for key, entry in entries.items():
        name = key if key == PAGE else f"cell {key}"
        status = "translates" if entry.is_done else "todo"
        blocks.append(f"<!-- {name} {status} {entry.english} -->\n{entry.text}\n")
    replace_file(file, "\n".join(blocks).encode())
