"""Finds what is missing or stale in a translation, prepares it, and stamps it when it is done."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from toolcourse.errors import CourseError
from toolcourse.files import text_digest
from toolcourse.language import catalogue_path
from toolcourse.paths import bundled_course, notebooks
from toolcourse.translations.catalogues import CatalogueFile, messages_for
from toolcourse.translations.figures import figure_catalogue_path, labels_in
from toolcourse.translations.links import CODE_BLOCK, LINK, headings
from toolcourse.translations.passages import (
    PAGE,
    TranslatedPassage,
    english_passages,
    read_entries,
    translation_path,
    write_entries,
)

SHORT = 3  # Words. So short a passage, such as a heading that is a name, may stay as it is.


@dataclass
class PassageFile:
    """The translation of a notebook or page, and the English that it should translate."""

    file: Path
    english: dict[str, str]

    def problems(self) -> Iterator[str]:
        entries = read_entries(self.file)
        for key, english in self.english.items():
            entry = entries.get(key)
            if entry is None:
                yield f"{key}: missing"
            elif entry.english != text_digest(english):
                yield f"{key}: the English has changed"
            elif entry.is_done:
                yield from (f"{key}: {fault}" for fault in _faults(english, entry.text))
            elif _is_untranslated(english, entry.text):
                yield f"{key}: todo"
            else:
                shown = "" if key == PAGE else f" The English is:\n{english}\n"
                yield f"{key}: todo, or done and not stamped.{shown}"
        yield from (f"{key}: no such cell now" for key in entries if key not in self.english)

    def update(self) -> None:
        """Mark stale entries todo, and add the English of missing ones, to be written over."""
        old, entries = read_entries(self.file), {}
        for key, english in self.english.items():
            entry = old.pop(key, None)
            if entry is None or text_digest(entry.text) == entry.english != text_digest(english):
                entry = TranslatedPassage(english, text_digest(english), is_done=False)
            elif entry.english != text_digest(english):
                entry = TranslatedPassage(entry.text, text_digest(english), is_done=False)
            entries[key] = entry
        write_entries(self.file, entries | old)  # A removed cell's text may be needed in another.

    def stamp(self) -> None:
        """Mark translated drafts done, unless the English changed again after they were begun."""
        entries = {key: old for key, old in read_entries(self.file).items() if key in self.english}
        for key, entry in entries.items():
            english = self.english[key]
            if entry.english == text_digest(english) and not _is_untranslated(english, entry.text):
                entry.is_done = True
        write_entries(self.file, entries)


TranslationFile = PassageFile | CatalogueFile


def parts() -> list[str]:
    """All that can be translated: each lesson's number, `messages`, and each page."""
    course = bundled_course()
    lessons = [path.name[:2] for path in notebooks(course / "lessons")]
    pages = [f"docs/{path.name}" for path in sorted((course / "docs").glob("*.md"))]
    return [*lessons, "messages", *pages, "README.md"]


def files_of(part: str, language: str) -> list[TranslationFile]:
    course = bundled_course()
    part = part.zfill(2)
    if part not in parts():
        raise CourseError(f"There is no {part!r} to translate. Choose from: {', '.join(parts())}.")
    if part == "messages":
        return [CatalogueFile(catalogue_path(language, "course"), messages_for("course"))]
    if part.endswith(".md"):
        return [_passage_file(course / part, language)]
    figures = sorted((course / "lessons" / "figures").glob(f"{part}_*.svg"))
    labels = [label for figure in figures for label in labels_in(figure)]
    checks = f"lesson{part}"
    return [
        *(_passage_file(path, language) for path in notebooks(course / "lessons", part)),
        *(_passage_file(path, language) for path in notebooks(course / "solutions", part)),
        CatalogueFile(figure_catalogue_path(language, part), labels, has_fields=False),
        CatalogueFile(catalogue_path(language, checks), messages_for(checks)),
    ]


def is_begun(files: list[TranslationFile]) -> bool:
    return any(translation.file.exists() for translation in files)


def problems_in(files: list[TranslationFile]) -> list[str]:
    return [
        f"{translation.file.relative_to(bundled_course()).as_posix()}: {problem}"
        for translation in files
        for problem in translation.problems()
    ]


def _passage_file(path: Path, language: str) -> PassageFile:
    return PassageFile(translation_path(path, language), english_passages(path))


def _is_untranslated(english: str, text: str) -> bool:
    prose = CODE_BLOCK.sub("", english)
    return not text or (text == english and len(re.findall(r"[A-Za-z]+", prose)) > SHORT)


def _faults(english: str, text: str) -> Iterator[str]:
    if len(headings(text)) != len(headings(english)):
        yield "must have as many headings as the English, in the same order"
    if lost := _link_targets(english) - _link_targets(text):
        yield f"must keep these link targets as they are: {', '.join(sorted(lost))}"
    if text.count("<details>") != english.count("<details>"):
        yield "must keep its <details>"


def _link_targets(markdown: str) -> set[str]:
    links = LINK.finditer(CODE_BLOCK.sub("", markdown))
    # The two READMEs link to each other.
    targets = (link["file"] + (link["fragment"] or "") for link in links)
    return {target for target in targets if not target.startswith("README")}
