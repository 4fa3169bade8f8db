"""The loop: ask the model, run the calls that may run, send back the results, and repeat."""

import inspect
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any

from openai import AsyncOpenAI, OpenAI

from .arguments import Json
from .calls import Call, Limits, decide, execute, to_approve
from .history import already_done, call_ids, mend, trim
from .reply import CUT_SHORT, NUDGES, Reply, read_reply
from .threads import in_thread, wait
from .tools import Tools, by_name
from .transport import OnText, ask, ask_async

Approve = Callable[[Call], Any] | None
RETRIES = 2  # For replies that are neither an answer nor a call.


@dataclass
class Run:
    answer: str | None = None
    stop_reason: str = ""
    messages: list[Json] = field(default_factory=list, repr=False)
    calls: list[Call] = field(default_factory=list, repr=False)
    usage: Counter[str] = field(default_factory=Counter, repr=False)


def run_agent(
    client: OpenAI | AsyncOpenAI,
    model: str,
    messages: str | Iterable[Any],
    tools: Tools = (),
    stream: bool = False,
    approve: Approve = None,
    *,
    on_text: OnText = None,
    **options: Any,
) -> Run:
    """Answer a question, or continue a list of messages, with the help of tools.

    An irreversible tool runs only if `approve(call)` returns True. `on_text` receives streamed
    text. The options are `system`, `max_rounds`, `max_parallel`, `tool_timeout`,
    `max_result_chars` and `history_budget`; any other, such as `temperature`, goes to the model.
    An exception that ends the run, even Ctrl-C, carries the run so far as `error.run`.
    """
    turn = Turn(messages, tools, model=model, stream=stream, **options)
    with turn.guarded():
        while not turn.run.stop_reason:
            if isinstance(client, AsyncOpenAI):
                turn.read(wait(ask_async(client, turn.request(), on_text)))
            else:
                turn.read(ask(client, turn.request(), on_text))
            for call in turn.to_approve():
                verdict = approve and approve(call)
                decide(call, wait(verdict) if inspect.isawaitable(verdict) else verdict)
            if turn.calls:
                turn.record(wait(turn.execute()))
    return turn.run


async def run_agent_async(
    client: OpenAI | AsyncOpenAI,
    model: str,
    messages: str | Iterable[Any],
    tools: Tools = (),
    stream: bool = False,
    approve: Approve = None,
    *,
    on_text: OnText = None,
    **options: Any,
) -> Run:
    """`run_agent` on the caller's event loop, for tools tied to it, such as an MCP session's."""
    turn = Turn(messages, tools, model=model, stream=stream, **options)
    with turn.guarded():
        while not turn.run.stop_reason:
            if isinstance(client, AsyncOpenAI):
                turn.read(await ask_async(client, turn.request(), on_text))
            else:
                turn.read(await in_thread(partial(ask, client, turn.request(), on_text)))
            for call in turn.to_approve():
                verdict = approve and approve(call)
                decide(call, await verdict if inspect.isawaitable(verdict) else verdict)
            if turn.calls:
                turn.record(await turn.execute())
    return turn.run


class Turn:
    """What the loop knows and decides between one question and its answer."""

    def __init__(
        self, messages: str | Iterable[Any], tools: Tools, system: str | None = None, **options: Any
    ) -> None:
        limits = {f.name: options.pop(f.name) for f in fields(Limits) if f.name in options}
        self.limits, self.options = Limits(**limits), options
        self.tools = by_name(() if options.get("tool_choice") == "none" else tools)
        history = mend(
            [{"role": "user", "content": messages}] if isinstance(messages, str) else messages
        )
        if system and (prompt := {"role": "system", "content": system}) not in history[:1]:
            history.insert(0, prompt)
        self.run = Run(messages=history)
        self.used_ids, self.done = call_ids(history), list(already_done(history, self.tools))
        self.calls: list[Call] = []  # Those of the latest reply, until they are answered.
        self.errors: set[tuple[str, str]] = set()
        self.nudges: list[Json] = []  # Sent with a retry, but kept out of the history.
        self.rounds, self.began = 0, time.perf_counter()

    def request(self) -> Json:
        messages, budget = self.run.messages, self.limits.history_budget
        messages = (trim(messages, budget) if budget else messages) + self.nudges
        request = self.options | {
            "messages": messages,
            "tools": [t.spec for t in self.tools.values()],
        }
        if self.rounds or not self.tools:  # A model forced to call in every round never answers.
            request.pop("tool_choice", None)
        if not request.get("stream"):
            request.pop("stream", None)
        return request

    def read(self, body: Json) -> Reply:
        reply = read_reply(body, self.tools, self.used_ids)
        self.run.usage.update({key: n for key, n in reply.usage.items() if isinstance(n, int)})
        cut = reply.finish_reason if reply.finish_reason in CUT_SHORT else ""
        if not reply.fault:
            self.run.messages.append(reply.message)
            self.calls, self.nudges = reply.calls, []
            if not reply.calls:
                self.run.answer, self.run.stop_reason = reply.text, cut or "answered"
        elif len(self.nudges) < 2 * RETRIES:
            self.nudges.append(reply.message | {"content": reply.text.strip() or "(nothing)"})
            self.nudges.append({"role": "user", "content": NUDGES[reply.fault]})
        else:
            self.run.stop_reason = cut or reply.fault
        return reply

    def to_approve(self) -> Iterator[Call]:
        return to_approve(self.calls, self.tools, self.done)

    async def execute(self) -> BaseException | None:
        return await execute(self.calls, self.tools, self.limits, self.began)

    def record(self, fatal: BaseException | None = None) -> None:
        """Answer every call of the latest reply, and see whether it is time to stop."""
        calls, self.calls = self.calls, []
        for call in calls:
            if call.status == "pending":
                call.fail("cancelled", "the run was stopped before this call began.")
        self.run.messages += [call.message() for call in calls]
        self.run.calls += calls
        self.count(calls)
        if fatal is not None:
            raise fatal

    def count(self, calls: list[Call]) -> None:
        self.rounds += 1
        errors = {(call.name, call.result) for call in calls if call.status != "ok"}
        if errors & self.errors:
            self.run.stop_reason = "repeated_error"
        elif self.rounds >= self.limits.max_rounds:
            self.run.stop_reason = "max_rounds"
        mended = {call.name for call in calls if call.status == "ok"}
        self.errors = {error for error in self.errors if error[0] not in mended} | errors

    @contextmanager
    def guarded(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self.record()
            self.run.stop_reason = "error" if isinstance(error, Exception) else "interrupted"
            vars(error)["run"] = self.run
            raise
