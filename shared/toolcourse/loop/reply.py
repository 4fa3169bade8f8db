"""Read what a server sent into a message that is safe to send back, and its calls."""

import json
import re
from dataclasses import dataclass
from itertools import count
from typing import Any

from openai import OpenAIError

from .arguments import Json, parse_arguments, to_json
from .calls import Call, sendable
from .tools import Tool

CUT_SHORT = (
    "length",
    "max_tokens",
    "content_filter",
    "error",
    "abort",
    "insufficient_system_resource",
)
CALL_MARKUP = re.compile(
    r"<[|｜]?tool[_▁ ]?(call|use)|<function[=_ >]|\[TOOL_(CALLS|REQUEST)\]|<\|python_tag\|>"
    r"|DSML[|｜]|<invoke |to=functions\.|```tool_|[\"'](arguments|parameters)[\"']\s*:"
)
NUDGES = {
    "empty_reply": "Your reply held no answer and no tool call. Call a tool, or answer in words.",
    "call_in_text": "You wrote a tool call as text, so nothing ran. "
    "Make it as a real tool call, or answer in plain words.",
}


class ReplyError(OpenAIError):
    """The server said that all was well, but sent no reply."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()  # What a notebook shows in place of the traceback.


@dataclass
class Reply:
    message: Json
    calls: list[Call]
    text: str
    finish_reason: str
    fault: str | None  # A key of NUDGES, when this is neither an answer nor a call.
    usage: Json


def as_dict(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def dicts_in(value: Any) -> list[Json]:
    return [item for item in (value if isinstance(value, list) else [value]) if as_dict(item)]


def first_choice(body: Any) -> Json:
    choices = dicts_in(as_dict(body).get("choices"))
    # Some relays put the text in one choice and the calls in the next.
    return max(choices, key=lambda c: bool(calls_in(as_dict(c.get("message")))), default={})


def calls_in(message: Json) -> list[Json]:
    legacy = [{"function": function} for function in dicts_in(message.get("function_call"))]
    return dicts_in(message.get("tool_calls")) or legacy


def text_of(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "".join(str(p.get("text") or "") for p in dicts_in(content) if p.get("type") == "text")


def read_reply(body: Json, tools: dict[str, Tool], used_ids: set[str]) -> Reply:
    choice = first_choice(body)
    raw, finish = as_dict(choice.get("message")), str(choice.get("finish_reason") or "").lower()
    message: Json = _rest(raw, "tool_calls", "function_call") | {"role": "assistant"}
    text = text_of(message.get("content")) or text_of(message.get("refusal"))
    if not (text and isinstance(message.get("content"), list)):
        message["content"] = text or None
    # The same call under the same id is one call, sent twice.
    unique = {
        repr((e["id"], e.get("function"))) if e.get("id") else id(e): e for e in calls_in(raw)
    }
    calls, sent = [], list(unique.values())
    for entry in sent:  # Whatever the finish reason: some servers say "stop" beside calls.
        call = _read_call(entry, tools, used_ids, finish, is_last=entry is sent[-1])
        function = {"name": call.name, "arguments": to_json(call.arguments)}
        function = _rest(as_dict(entry.get("function")), "arguments") | function
        stored = {"id": call.id, "type": "function", "function": function}
        message.setdefault("tool_calls", []).append(_rest(entry, "index", "function") | stored)
        calls.append(call)
    fault = None if calls else _fault(text, finish, tools)
    return Reply(message, calls, text, finish, fault, as_dict(body.get("usage")))


def _rest(fields: Json, *known: str) -> Json:
    """Fields that we do not know, such as reasoning and signatures, must go back unchanged."""
    rest = {key: value for key, value in fields.items() if value is not None and key not in known}
    return dict(json.loads(sendable(to_json(rest)), parse_constant=lambda _: None))


def _read_call(
    entry: Json, tools: dict[str, Tool], used: set[str], finish: str, is_last: bool
) -> Call:
    function = as_dict(entry.get("function")) or entry
    name, raw = str(function.get("name") or ""), function.get("arguments")
    call = Call(_unique_id(entry.get("id"), used), _tool_name(name, tools), {})
    # Blank arguments may be ones that never came, and some servers close cut JSON themselves.
    blank = not str(raw or "").strip()
    takes_arguments = call.name in tools and tools[call.name].parameters.get("properties")
    if (is_last or blank) if finish in CUT_SHORT else (blank and takes_arguments and not finish):
        call.fail("invalid", "the reply was cut off, so this call did not run. Send it again.")
        return call
    try:
        call.arguments = parse_arguments(raw)
    except ValueError as error:
        advice = "Send each call separately, with one complete JSON object."
        call.fail("invalid", f"the arguments are not one JSON object ({error}). {advice}")
    return call


def _unique_id(given: Any, used: set[str]) -> str:
    call_id = sendable(str(given or ""))
    if not call_id.strip() or call_id in used:
        # Counted, so that a run can be replayed; nine letters and digits, as Mistral demands.
        call_id = next(new for n in count(len(used) + 1) if (new := f"call{n:05}") not in used)
    used.add(call_id)
    return call_id


def _tool_name(name: str, tools: dict[str, Tool]) -> str:
    """Strip what chat templates leave round a name. An unknown one must still be fit to send."""
    bare = name.partition("<")[0].strip()
    bare = re.sub(r"^(functions|tools|default_api)[.:/]|(:\d+|\(\))$", "", bare)
    if name in tools or bare in tools:
        return name if name in tools else bare
    safe = re.sub(r"[^A-Za-z0-9_-]", "_", name)[:56]
    return safe if re.match(r"[A-Za-z_]..", safe) and safe not in tools else f"unknown_{safe}"


def _fault(text: str, finish: str, tools: dict[str, Tool]) -> str | None:
    names = [name for name in tools if name in text]
    as_code = tuple(f"{name}(" for name in names)
    marked = CALL_MARKUP.search(text) if names else tools and CALL_MARKUP.match(text.lstrip())
    if marked or text.lstrip("[` \n").startswith(as_code):
        return "call_in_text"  # Never run: it could be a quotation.
    lost_call = "tool_calls" in finish or "function_call" in finish
    return "empty_reply" if lost_call or not text.strip() else None
