"""Keep a history that providers accept, and read from it what has already been done."""

from collections.abc import Iterable
from typing import Any

from .calls import DENIED, UNKNOWN, Call, Past, validate
from .compat.messages import call_from, plain_message
from .support import receipts
from .support.exchanges import INSTRUCTIONS, groups
from .support.jsontext import Json
from .tools import Tool

LOST = receipts.write("unknown", UNKNOWN)


def mend(messages: Iterable[Any]) -> list[Json]:
    """Return a copy in which no call lacks a result and no result lacks a call."""
    mended = []
    for head, *results in groups(map(plain_message, messages)):
        by_id = {result.get("tool_call_id"): result for result in results}
        mended.append(head)
        for call in head.get("tool_calls", []):
            lost = {"role": "tool", "tool_call_id": call["id"]}
            mended.append(by_id.get(call["id"]) or lost | {"content": LOST})
    return mended


def begin(messages: str | Iterable[Any], system: str | None) -> list[Json]:
    """The history that a run starts from. A new `system` replaces the old one."""
    if isinstance(messages, str):
        messages = [{"role": "user", "content": messages}]
    history = mend(messages)
    for _, *results in groups(history)[:-1]:
        for result in results:
            if ticket := receipts.read(result).ticket:  # A new question counts as a no.
                unanswered = receipts.write(False, DENIED)
                result["content"] = LOST if receipts.is_spent(ticket) else unanswered
    if system:
        old = 1 if history and history[0]["role"] in INSTRUCTIONS else 0
        history[:old] = [{"role": "system", "content": system}]
    return history


def close_unfinished(calls: list[Call]) -> None:
    for call in calls:
        if call.status == "running" and call.irreversible:
            call.fail("unknown", UNKNOWN)
        elif call.status in ("pending", "running"):
            call.fail("cancelled", "the run was stopped before this call gave a result.")


def add_results(messages: list[Json], calls: list[Call]) -> None:
    """Answer the calls of the latest reply, even if the run was broken off among them."""
    close_unfinished(calls)
    latest = max(i for i, message in enumerate(messages) if message["role"] == "assistant")
    messages[latest:] = mend([*messages[latest:], *(call.message() for call in calls)])


def waiting_calls(messages: list[Json]) -> list[Call]:
    """The calls that `ask_later` left at the end of a history."""
    waiting = []
    for head, *results in groups(messages)[-1:]:
        for entry, result in zip(head.get("tool_calls", []), results, strict=True):
            if ticket := receipts.read(result).ticket:
                waiting.append(call_from(entry, ticket=ticket))
    return waiting


def past_calls(messages: list[Json], tools: dict[str, Tool]) -> Past:
    """An irreversible call counts as done unless its receipt says that it did not run."""
    past: Past = [[]]
    irreversible = {name for name, tool in tools.items() if tool.irreversible}
    for head, *results in groups(messages) if irreversible else []:
        if head["role"] == "user":
            past.append([])
        for entry, result in zip(head.get("tool_calls", []), results, strict=False):
            if entry["function"]["name"] in irreversible and (ran := receipts.read(result).ran):
                call = call_from(entry)
                call.keywords = call.arguments  # In case the tool has changed.
                validate(call, tools)  # So that "4" and 4.0 are the same amount.
                call.status = "unknown" if ran == "unknown" else "ok"
                call.result = str(result.get("content"))
                past[-1].append(call)
    return past
