"""Tables, in HTML plain enough for GitHub to show."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from toolcourse.display.view import NotebookView

CELL = "text-align:left;vertical-align:top;white-space:pre-wrap;overflow-wrap:break-word"


def show_table(rows: Iterable[Mapping[str, object]]) -> None:
    """Display dicts as a table, one row each."""
    rows = list(rows)
    columns = list(dict.fromkeys(column for row in rows for column in row))
    table_view(columns, [[str(row.get(c, "")) for c in columns] for row in rows]).display()


def table_view(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> NotebookView:
    if not rows:
        return NotebookView("(no rows)", "<p>(no rows)</p>")
    head = _row("th", columns)
    body = "".join(_row("td", row) for row in rows)
    # The classes stop Jupyter from typesetting whatever stands between two dollar signs.
    opening = (
        '<table class="tex2jax_ignore mathjax_ignore" style="margin-left:0;table-layout:auto">'
    )
    html = f"{opening}<thead>{head}</thead><tbody>\n{body}</tbody></table>"
    return NotebookView("\n".join(" | ".join(map(str, row)) for row in [columns, *rows]), html)


def _row(tag: str, cells: Sequence[str]) -> str:
    row = "".join(f'<{tag} style="{CELL}">{escape(str(cell))}</{tag}>' for cell in cells)
    return f"<tr>{row}</tr>\n"
