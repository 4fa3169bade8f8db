"""Decide which calls may run, and run them."""

import asyncio
import inspect
import time
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from openai import OpenAIError
from pydantic_core import to_jsonable_python

from .arguments import Json, to_json
from .threads import in_thread
from .tools import Tool

UNKNOWN = "outcome unknown. The call may have taken effect, so do not repeat it. Tell the user."


@dataclass(frozen=True)
class Limits:
    max_rounds: int = 10
    max_parallel: int = 8
    tool_timeout: float | None = 60
    max_result_chars: int | None = 8000
    history_budget: int | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None and value <= 0:
                raise ValueError(f"{name} must be above zero, not {value}.")


@dataclass
class Call:
    id: str
    name: str
    arguments: Json
    status: str = "pending"
    result: str = ""  # What the model is told.
    started: float = 0.0  # Seconds after the run began.
    seconds: float = 0.0
    keywords: Json = field(default_factory=dict, repr=False)  # The arguments, as Python objects.

    def fail(self, status: str, reason: str) -> None:
        self.status, self.result = status, sendable(f"Error: {reason}")

    def message(self) -> Json:
        return {"role": "tool", "tool_call_id": self.id, "content": self.result}


def sendable(text: str) -> str:
    """Rejoin an emoji that was split between chunks. Half of one cannot be sent as UTF-8."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def validate(call: Call, tools: dict[str, Tool]) -> None:
    if call.name not in tools:
        call.fail("invalid", f"there is no tool {call.name}. Tools: {', '.join(tools) or 'none'}.")
    elif call.status == "pending":
        try:
            call.keywords = tools[call.name].validate(call.arguments)
        except Exception as error:  # Even a fault in the check itself keeps the call from running.
            call.fail("invalid", f"{call.name} did not run: {error!s:.1000}. Correct the call.")
        else:
            converted = {k: x for k, x in call.keywords.items() if k in call.arguments}
            call.arguments = call.arguments | to_jsonable_python(converted, fallback=str)


def to_approve(calls: list[Call], tools: dict[str, Tool], done: list[Call]) -> Iterator[Call]:
    """Validate the calls, and yield the irreversible ones that `done` does not already hold."""
    for call in calls:
        validate(call, tools)
        if call.status != "pending" or not tools[call.name].irreversible:
            continue
        same = (c for c in done if (c.name, c.keywords) == (call.name, call.keywords))
        twin = next((c for c in same if c.status in ("pending", "ok", "unknown")), None)
        if twin is None:
            done.append(call)
            yield call
        elif twin.status == "unknown":
            call.fail("duplicate", UNKNOWN)
        else:
            outcome = twin.result or "see the first one"
            call.fail(
                "duplicate", f"not run again, as this call was already made. Result: {outcome}"
            )


def decide(call: Call, verdict: object) -> None:
    if verdict is not True:  # The answer "no" is truthy.
        call.fail("denied", "this call was not approved and did not run. Tell the user.")


async def execute(
    calls: list[Call], tools: dict[str, Tool], limits: Limits, began: float
) -> BaseException | None:
    """Run the pending calls. Return any exception that the caller must end the run with."""
    slots, in_order = asyncio.Semaphore(limits.max_parallel), asyncio.Lock()
    fatal: list[BaseException] = []

    async def run(call: Call, tool: Tool) -> None:
        async with in_order if tool.irreversible else nullcontext(), slots:
            if fatal:
                return
            call.started = time.perf_counter() - began
            try:
                await _run_one(call, tool, limits)
            except asyncio.CancelledError:
                raise
            except BaseException as error:  # Raised in a task, it would stop the event loop.
                fatal.append(error)
            finally:
                call.seconds = time.perf_counter() - began - call.started

    async with asyncio.TaskGroup() as group:
        for call in calls:
            if call.status == "pending":
                group.create_task(run(call, tools[call.name]))
    return fatal[0] if fatal else None


async def _run_one(call: Call, tool: Tool, limits: Limits) -> None:
    # Written first, so that the log is true however the call is broken off.
    call.fail(*(("unknown", UNKNOWN) if tool.irreversible else ("cancelled", "interrupted.")))
    work = partial(tool.function, **call.keywords)
    try:
        async with asyncio.timeout(limits.tool_timeout) as timer:
            value = work() if inspect.iscoroutinefunction(work) else await in_thread(work)
            value = await value if inspect.isawaitable(value) else value
    except OpenAIError:
        raise  # A tool that asks a model has met a fault that this model cannot mend.
    except Exception as error:
        if tool.irreversible and _lost_contact(error):
            return
        if timer.expired():
            call.fail("timeout", f"{call.name} gave no result in {limits.tool_timeout:g} seconds.")
        else:
            call.fail("error", _capped(f"{type(error).__name__}: {error}", limits))
    else:
        call.status, call.result = "ok", _capped(_as_text(value), limits)


def _lost_contact(error: Exception) -> bool:
    # By name, because each HTTP library has its own classes for these.
    family = " ".join(kind.__name__ for kind in type(error).__mro__)
    return any(word in family for word in ("Timeout", "Connection", "Transport", "URLError"))


def _as_text(value: Any) -> str:
    try:
        return value if isinstance(value, str) else to_json(to_jsonable_python(value, fallback=str))
    except ValueError:
        return repr(value)


def _capped(text: str, limits: Limits) -> str:
    size = limits.max_result_chars
    if size and len(text) > size:
        text = f"{text[:size]}\n[Cut at {size} of {len(text)} characters. Ask for less.]"
    return sendable(text)
