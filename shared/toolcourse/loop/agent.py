"""The loop: ask the model, run the calls that may run, send back the results, and repeat."""

import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from openai import AsyncOpenAI, OpenAI

from .calls import Approve, Call, decide
from .compat.asking import Ending, OnText, ToolChoice, ask_model
from .history import add_results, begin, past_calls, waiting_calls
from .support.exchanges import trim
from .support.jsontext import Json
from .support.running import Limits, OnCall, run_calls
from .support.threads import awaitable
from .tools import Tools, by_name

GivingUp = Literal["max_rounds", "repeated_error"]
StopReason = Ending | GivingUp | Literal["needs_approval", "error", "interrupted"]


@dataclass
class Run:
    """What came of one question. `messages` is always a history that a provider accepts."""

    answer: str | None = None
    stop_reason: StopReason | None = None
    messages: list[Json] = field(default_factory=list, repr=False)
    calls: list[Call] = field(default_factory=list, repr=False)
    usage: Counter[str] = field(default_factory=Counter, repr=False)

    @property
    def waiting(self) -> list[Call]:
        """The calls that a person has yet to approve."""
        return [call for call in self.calls if call.status == "waiting" and call.irreversible]


def run_agent(
    client: OpenAI | AsyncOpenAI,
    model: str,
    messages: str | Iterable[Any],
    tools: Tools = (),
    stream: bool = False,
    approve: Approve = None,
    *,
    system: str | None = None,
    tool_choice: ToolChoice = None,
    constrain: bool = False,
    on_text: OnText = None,
    on_call: OnCall = None,
    max_rounds: int = Limits.max_rounds,
    max_parallel: int = Limits.max_parallel,
    tool_timeout: float | None = Limits.tool_timeout,
    max_result_chars: int | None = Limits.max_result_chars,
    history_budget: int | None = Limits.history_budget,
    **request: Any,
) -> Run:
    """Answer a question, or continue a list of messages, with the help of tools.

    An irreversible call runs only if `approve(call)` returns True. With `approve=ask_later` the
    run stops there; pass its messages in again to carry on. Any other keyword, such as
    `temperature`, goes to the model. An exception, even Ctrl-C, carries the run as `error.run`.
    """
    limits = Limits(max_rounds, max_parallel, tool_timeout, max_result_chars, history_budget)
    offered = by_name(() if tool_choice == "none" else tools)
    request |= {"model": model, "stream": stream}
    run = Run(messages=begin(messages, system))
    rounds: list[list[Call]] = []
    began = time.perf_counter()
    calls = waiting_calls(run.messages)  # Empty, unless we carry on after `ask_later`.
    try:
        while run.stop_reason is None:
            if not calls:
                # 1. Ask. A model forced to call in every round would never answer.
                choice = None if rounds else tool_choice
                asked = request | {"messages": trim(run.messages, history_budget)}
                reply = ask_model(client, asked, offered, run.messages, choice, constrain, on_text)
                run.usage.update(reply.usage)
                if reply.usable:
                    run.messages.append(reply.message)

                # 2. A reply with no calls ends the run.
                if not (calls := reply.calls):
                    run.answer, run.stop_reason = reply.answer, reply.ending
                    break
            rounds.append(calls)
            run.calls += calls
            try:
                # 3. Decide which calls may run, and run those.
                past = past_calls(run.messages, offered)
                decide(calls, offered, past, approve)
                run_calls(calls, offered, past, limits, on_call, began)
            finally:
                # 4. Send back one result for every call, whatever happened.
                add_results(run.messages, calls)

            # 5. Go around again, unless there is a reason to stop.
            run.stop_reason = "needs_approval" if run.waiting else give_up(rounds, max_rounds)
            calls = []
    except BaseException as error:
        run.stop_reason = "error" if isinstance(error, Exception) else "interrupted"
        vars(error)["run"] = run
        raise
    return run


# The same loop for async code. Async tools, such as an MCP session's, run on the caller's loop.
run_agent_async = awaitable(run_agent)


def give_up(rounds: list[list[Call]], max_rounds: int) -> GivingUp | None:
    """Stop when a call repeats its error, unless its tool worked between, or at the limit."""
    errors: list[tuple[str, Json, str]] = []
    for calls in rounds:
        failed = [(call.name, call.meaning, call.result) for call in calls if call.status != "ok"]
        if any(error in errors for error in failed):
            return "repeated_error"
        worked = {call.name for call in calls if call.status == "ok"}
        errors = [error for error in errors if error[0] not in worked] + failed
    return "max_rounds" if len(rounds) >= max_rounds else None
