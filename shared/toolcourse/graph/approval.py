"""An approval belongs to one call."""

from langgraph.types import interrupt

from ..loop import Call
from . import private


def ask_person(call: Call, is_first: bool, again: bool) -> bool | None:
    """Pause the graph. None if the answer may have been meant for another call.

    A bare True does not say what was approved, so it counts only for the first call that the
    thread asks about.
    """
    question = {"id": call.id, "name": call.name, "arguments": call.arguments}
    if again:
        answer = {"id": call.id, "approved": True}
        question["note"] = f"That answer did not name this call. Use Command(resume={answer})."
    match interrupt(question):
        case {"id": call_id, "approved": approved}:
            return approved is True if call_id == call.id else None
        case True:
            return True if is_first or private.was_resumed_by_interrupt_id() else None
    return False
