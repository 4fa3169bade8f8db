"""Finds code in Markdown and raw cells. One key pressed by accident changes a cell's type."""

import re
from dataclasses import replace

from toolcourse.grading.files import CHECK_LINE, MOST_CODE, ParsedCell
from toolcourse.grading.statements import parse_cell

FENCED = re.compile(r"(?ms)^```\w*\s*?\n(.*?)^```")


def with_prose_as_code(cells: list[ParsedCell]) -> list[ParsedCell]:
    return [cell if cell.kind == "code" else _as_code(cell) for cell in cells]


def looks_like_an_answer(cell: ParsedCell) -> bool:
    is_tagged = any(tag.startswith("exercise:") for tag in cell.tags)
    return bool(cell.source.strip()) and (is_tagged or bool(CHECK_LINE.search(cell.source)))


def _as_code(cell: ParsedCell) -> ParsedCell:
    if len(cell.source) > MOST_CODE:
        return cell
    without_heading = re.sub(r"^#+ ", "", cell.source)  # The keys 1 to 6 put that in front.
    for source in (cell.source, without_heading, "\n".join(FENCED.findall(cell.source))):
        # Few sentences have either sign, and parsing a sentence is slow.
        parsed = parse_cell(source) if re.search(r"(?m)=|^(def|from|import) ", source) else ""
        if not isinstance(parsed, str) and any(statement.binds for statement in parsed):
            return replace(cell, kind="code", source=source)
    return cell
