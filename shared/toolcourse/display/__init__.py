"""Views for notebooks. Each is plain HTML or a stored image, with the same facts as text."""

from collections.abc import Mapping
from typing import Any

from toolcourse.display.charts import show_lines, show_scores, show_timeline
from toolcourse.display.confusion import show_confusion
from toolcourse.display.conversation import conversation_view
from toolcourse.display.graph import graph_view
from toolcourse.display.sequence import show_sequence
from toolcourse.display.table import show_table

__all__ = [
    "show",
    "show_confusion",
    "show_lines",
    "show_scores",
    "show_sequence",
    "show_table",
    "show_timeline",
]


def show(thing: Any) -> None:
    """Display a conversation (messages, a run or a graph's state) or a compiled graph."""
    if hasattr(thing, "get_graph"):
        graph_view(thing.get_graph()).display()
    elif isinstance(thing, Mapping) and "messages" in thing:
        conversation_view(thing["messages"]).display()
    else:
        conversation_view(getattr(thing, "messages", thing)).display()
