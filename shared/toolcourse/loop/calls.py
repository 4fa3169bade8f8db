"""A call: whether it may run, and what a failure means."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from openai import OpenAIError

from .support import receipts
from .support.jsontext import Json, to_json
from .support.results import UnsendableResult, capped
from .support.schemas import InvalidArguments
from .support.signatures import as_they_will_run
from .support.threads import call_back
from .tools import OutcomeUnknown, Tool, ToolError

Undecided = Literal["pending", "waiting", "running"]
NeverStarted = Literal["invalid", "denied", "duplicate", "blocked"]
Status = Undecided | NeverStarted | Literal["ok", "error", "timeout", "unknown", "cancelled"]

UNKNOWN = "outcome unknown. The call may have taken effect, so do not repeat it. Tell the user."
DENIED = "this call was not approved and did not run. Tell the user."


@dataclass
class Call:
    """One request to run a tool, and what came of it."""

    id: str
    name: str
    arguments: Json
    status: Status = "pending"
    result: str = ""  # What the model is told.
    error: str = ""  # The traceback, if the tool raised. The model never sees it.
    started: float = 0.0  # Seconds after the run began.
    seconds: float = 0.0
    repeats: str = ""  # The id of an earlier irreversible call that did the same.
    irreversible: bool = field(default=False, repr=False)
    keywords: Json = field(default_factory=dict, repr=False)  # The arguments, as Python objects.
    meaning: Json = field(default_factory=dict, repr=False)  # The same, before any are generated.
    ticket: str = field(default="", repr=False)  # Lets a saved, waiting call carry on only once.

    def fail(self, status: Status, reason: str) -> None:
        """An irreversible call gets a receipt, whose `ran` field a later run can read."""
        self.status = status
        if self.irreversible:
            self.result = receipts.write("unknown" if status == "unknown" else False, reason)
        else:
            self.result = capped(f"Error: {reason}")

    def same_as(self, other: "Call") -> bool:
        alike = self.keywords == other.keywords or self.meaning == other.meaning
        return alike and self.name == other.name

    def message(self) -> Json:
        return {"role": "tool", "tool_call_id": self.id, "content": self.result}

    @property
    def signature(self) -> str:
        return f"{self.name}({to_json(self.arguments)})"


Approve = Callable[[Call], object] | None
Past = list[list[Call]]  # For each question so far, its irreversible calls that ran or may have.
LATER = object()


def ask_later(call: Call) -> object:
    """An `approve` that stops the run, so that a person can decide at another time."""
    return LATER


def decide(calls: list[Call], tools: dict[str, Tool], past: Past, approve: Approve) -> None:
    """Leave "pending" only the calls that are valid and, if irreversible, new and approved."""
    *before, this_question = (list(turn) for turn in past)
    stopped = False  # Calls keep their order, so those after a waiting one wait too.
    for call in calls:
        validate(call, tools)
        if call.status == "pending" and call.irreversible:
            _hold_back_repeat(call, [*before, this_question])
        if call.status != "pending":
            continue
        if call.irreversible and not stopped:
            verdict = call_back(approve, call)
            if verdict is LATER:
                stopped = True
            elif verdict is not True:  # The answer "no" is truthy.
                call.fail("denied", DENIED)
                continue
            elif call.ticket and not receipts.spend(call.ticket):
                call.fail("unknown", f"another run took this call over: {UNKNOWN}")
        if stopped:
            call.status, call.result = "waiting", receipts.write_waiting(call.ticket)
        this_question.append(call)


def validate(call: Call, tools: dict[str, Tool]) -> None:
    """Fill in what the function will be given, or mark the call "invalid"."""
    call.meaning = call.arguments
    if call.name not in tools:
        call.fail("invalid", f"there is no tool {call.name}. Tools: {', '.join(tools) or 'none'}.")
    elif call.status == "pending":
        tool = tools[call.name]
        call.irreversible = tool.irreversible
        try:
            call.keywords = tool.validate(call.arguments)
            if tool.irreversible:
                call.meaning = tool.schema.defaults | tool.schema.conform(call.arguments)
            call.arguments = as_they_will_run(call.arguments, call.keywords)
        except Exception as error:  # Even a fault in the check itself keeps the call from running.
            call.error = traceback.format_exc()
            fault = error if isinstance(error, InvalidArguments) else type(error).__name__
            call.fail("invalid", f"{call.name} did not run: {fault!s:.1000}. Correct the call.")


def _hold_back_repeat(call: Call, past: Past) -> None:
    """A call may run again only if a question in between changed something: lock, unlock, lock."""
    for turn, earlier in enumerate(past):
        for twin in filter(call.same_as, earlier):
            call.repeats = twin.id
            questions_between = past[turn + 1 : -1]
            if twin.status == "unknown":
                call.fail("duplicate", f"this call did not run. The same call, earlier: {UNKNOWN}")
            elif not any(questions_between):
                outcome = twin.result if twin.status == "ok" else "see that call"
                reason = f"this call did not run: it repeats an earlier one. Its result: {outcome}"
                call.fail("duplicate", reason)


def take_error(call: Call, error: BaseException, size: int | None) -> None:
    """The type of an exception decides the status, and whether the model may read its text."""
    call.error = "".join(traceback.format_exception(error))
    failed = f"{call.signature:.200} failed with {type(error).__name__}"
    match error:
        case ToolError():
            call.fail("error", capped(str(error), size))
        case OutcomeUnknown():
            call.fail("unknown", f"{capped(str(error), size)} ({UNKNOWN})")
        case UnsendableResult() if call.irreversible:
            call.status, call.result = "ok", f"Done, but {error}"
        case UnsendableResult():
            call.fail("error", f"{call.name} ran, but {error}")
        case _ if call.irreversible:
            call.fail("unknown", f"{failed}: {UNKNOWN}")
        case _:
            call.fail("error", f"{failed}.")
    if isinstance(error, OpenAIError | KeyboardInterrupt | SystemExit):
        raise error  # The model cannot fix these, such as a tool's own model being unreachable.
