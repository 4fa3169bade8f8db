"""A list of messages as a table, whether they are dicts, SDK objects or LangChain's."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from toolcourse.display.table import table_view
from toolcourse.display.view import NotebookView

LONGEST = 600  # Characters shown of one message.


class Line(NamedTuple):
    """One thing said: a message's text, or one of its calls."""

    role: str
    text: str
    call_id: str = ""
    is_call: bool = False


def conversation_view(messages: Any) -> NotebookView:
    rows = [
        [line.role, ("calls " if line.is_call else "") + shortened(line.text), line.call_id]
        for line in lines(messages)
    ]
    width = 3 if any(call_id for _, _, call_id in rows) else 2
    return table_view(["role", "message", "call id"][:width], [row[:width] for row in rows])


def lines(messages: Any) -> Iterator[Line]:
    several = isinstance(messages, list | tuple)
    for message in map(_as_dict, messages if several else [messages]):
        role, calls = str(message.get("role")), message.get("tool_calls") or []
        if (text := _text(message.get("content"))) or not calls:
            yield Line(role, text or "(empty)", str(message.get("tool_call_id") or ""))
        for call in calls:
            function = call.get("function") or {}
            written = f"{function.get('name')}({_text(function.get('arguments'))})"
            yield Line(role, written, str(call.get("id") or ""), is_call=True)


def _as_dict(message: Any) -> dict[str, Any]:
    if isinstance(message, dict):
        calls: Iterable[Any] = message.get("tool_calls") or []
        return message | {"tool_calls": [c if isinstance(c, dict) else c.to_dict() for c in calls]}
    if isinstance(message, tuple):
        return {"role": message[0], "content": message[1]}
    if hasattr(message, "to_dict"):
        return dict(message.to_dict(warnings=False))
    if hasattr(message, "additional_kwargs"):
        return _from_langchain(message)
    raise TypeError(f"Expected a message, a list of them, a run or a graph, not {message!r:.80}.")


def _from_langchain(message: Any) -> dict[str, Any]:
    # LangChain's own converter leaves out invalid calls, which are the ones worth seeing.
    calls = getattr(message, "tool_calls", []) + getattr(message, "invalid_tool_calls", [])
    roles = {"human": "user", "ai": "assistant", "AIMessageChunk": "assistant"}
    return {
        "role": roles.get(message.type, message.type),
        "content": message.content,
        "tool_call_id": getattr(message, "tool_call_id", None),
        "tool_calls": [
            {"id": call["id"], "function": {"name": call["name"], "arguments": call["args"]}}
            for call in calls
        ],
    }


def _text(content: Any) -> str:
    if content is None or isinstance(content, str):
        return (content or "").strip()
    return json.dumps(content, ensure_ascii=False, default=str)


def shortened(text: str, longest: int = LONGEST) -> str:
    extra = len(text) - longest
    return f"{text[:longest]}… ({extra:,} more characters)" if extra > 0 else text
