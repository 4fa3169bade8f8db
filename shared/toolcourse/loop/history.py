"""Keep a history that providers accept: each call is followed by its one result."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from pydantic import BaseModel

from .arguments import Json, parse_arguments, to_json
from .calls import UNKNOWN, Call
from .tools import Tool


def _groups(messages: Iterable[Json]) -> list[list[Json]]:
    """Each message, together with the results that follow it."""
    groups: list[list[Json]] = []
    for message in messages:
        if message["role"] != "tool":
            groups.append([message])
        elif groups:
            groups[-1].append(message)
    return groups


def _plain(message: Any) -> Json:
    if isinstance(message, BaseModel):
        message = message.model_dump(exclude_none=True)
    if not isinstance(message, dict) or "role" not in message:
        raise ValueError(f"A message is a dict with a role and content, not {message!r:.80}.")
    return {key: value for key, value in message.items() if value or key != "tool_calls"}


def mend(messages: Iterable[Any]) -> list[Json]:
    """Return a copy in which no call lacks a result and no result lacks a call."""
    mended = []
    for head, *results in _groups(map(_plain, messages)):
        by_id = {result.get("tool_call_id"): result for result in results}
        mended.append(head)
        for call in head.get("tool_calls", []):
            lost = {"role": "tool", "tool_call_id": call["id"], "content": f"Error: {UNKNOWN}"}
            mended.append(by_id.get(call["id"], lost))
    return mended


def trim(messages: list[Json], budget: int) -> list[Json]:
    """Drop the oldest exchanges until about `budget` tokens are left, at four bytes a token.

    The system prompt, the latest question and the latest exchange stay, even over budget.
    """
    groups = _groups(messages)
    roles = [group[0]["role"] for group in groups]
    question = max((i for i, role in enumerate(roles) if role == "user"), default=-1)
    pinned = {i for i, role in enumerate(roles) if role in ("system", "developer")}
    pinned |= {question, len(groups) - 1}
    sizes = [len(to_json(group).encode()) / 4 for group in groups]
    excess, kept, dropping = sum(sizes) - budget, [], False
    for i, group in enumerate(groups):
        # Once part of an earlier turn has gone, the rest of that turn goes too.
        dropping = excess > 0 or (dropping and i < question and roles[i] != "user")
        if dropping and i not in pinned:
            excess -= sizes[i]
        else:
            kept += group
    return kept


def call_ids(messages: list[Json]) -> set[str]:
    return {call["id"] for message in messages for call in message.get("tool_calls", [])}


def already_done(messages: list[Json], tools: dict[str, Tool]) -> Iterator[Call]:
    """The irreversible calls in a mended history that took effect, or may have."""
    for head, *results in _groups(messages):
        for entry, answer in zip(head.get("tool_calls", []), results, strict=True):
            function, result = entry["function"], str(answer["content"])
            tool, unknown = tools.get(function["name"]), result == f"Error: {UNKNOWN}"
            if tool and tool.irreversible and (unknown or not result.startswith("Error: ")):
                with suppress(ValueError):
                    keywords = tool.validate(parse_arguments(function["arguments"]))
                    status = "unknown" if unknown else "ok"
                    yield Call(entry["id"], tool.name, {}, status, result, keywords=keywords)
