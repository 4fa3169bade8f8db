"""Translate between LangChain's messages and the loop's."""

from collections.abc import Container, Sequence

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from langchain_core.messages.tool import invalid_tool_call, tool_call

from ..loop import Call, Json, Tool
from ..loop.calls import DENIED, validate
from ..loop.compat.reply import Reply
from .claims import load_result

# Keys of `additional_kwargs`, for the fields of a message and of its calls that ChatOpenAI drops.
MESSAGE_FIELDS, CALL_FIELDS = "message_fields", "call_fields"


def _without(fields: Json, *keys: str) -> Json:
    return {key: value for key, value in fields.items() if key not in keys}


def to_ai_message(reply: Reply, message_id: str) -> AIMessage:
    known = ["role", "tool_calls"]
    if (reply.message["content"] or "") == reply.text:  # Otherwise it holds reasoning too.
        known.append("content")
    kept = {
        MESSAGE_FIELDS: _without(reply.message, *known),
        CALL_FIELDS: {
            entry["id"]: fields
            for entry in reply.message.get("tool_calls", [])
            if (fields := _without(entry, "id", "type", "function"))
        },
    }
    sent, received = (reply.usage.get(f"{kind}_tokens") or 0 for kind in ("prompt", "completion"))
    usage = {"input_tokens": sent, "output_tokens": received, "total_tokens": sent + received}
    stop_reason = None if reply.calls else reply.ending
    return AIMessage(
        reply.text,
        id=message_id,
        tool_calls=[
            tool_call(name=call.name, args=call.arguments, id=call.id)
            for call in reply.calls
            if call.status == "pending"
        ],
        invalid_tool_calls=[
            invalid_tool_call(name=call.name, args="{}", id=call.id, error=call.result)
            for call in reply.calls
            if call.status != "pending"
        ],
        additional_kwargs={key: fields for key, fields in kept.items() if fields},
        response_metadata={"finish_reason": reply.finish_reason, "stop_reason": stop_reason},
        usage_metadata=usage if reply.usage else None,
    )


def restore(
    sent: list[Json], messages: Sequence[BaseMessage], unstarted: Container[str]
) -> list[Json]:
    """Put the dropped fields back, and answer calls whose round was walked away from."""
    history = []
    answered = {plain.get("tool_call_id") for plain in sent}
    for plain, message in zip(sent, messages, strict=True):
        history.append(plain | message.additional_kwargs.get(MESSAGE_FIELDS, {}))
        for entry in plain.get("tool_calls", []):
            entry |= message.additional_kwargs.get(CALL_FIELDS, {}).get(entry["id"], {})
            if entry["id"] in answered:
                continue
            call = Call(entry["id"], entry["function"]["name"], {}, irreversible=True)
            if call.id in unstarted:
                call.fail("denied", DENIED)
            if call.status == "denied" or load_result(message, call):
                history.append(call.message())
    return history


def calls_of(message: BaseMessage) -> list[Call]:
    if not isinstance(message, AIMessage):
        return []
    return [Call(c["id"] or "", c["name"], c["args"]) for c in message.tool_calls] + [
        Call(c["id"] or "", c["name"] or "", {}, "invalid", c["error"] or "Error: invalid call.")
        for c in message.invalid_tool_calls
    ]


def to_tool_message(call: Call) -> ToolMessage:
    status = "success" if call.status == "ok" else "error"
    return ToolMessage(call.result, tool_call_id=call.id, name=call.name, status=status)


def rounds_of(messages: Sequence[BaseMessage], tools: dict[str, Tool]) -> list[list[Call]]:
    """The calls since the latest question, with their results, grouped by reply."""
    rounds: list[list[Call]] = []
    for message in messages:
        if isinstance(message, ToolMessage) and rounds:
            for call in rounds[-1]:
                if call.id == message.tool_call_id:
                    if message.status == "error":
                        validate(call, tools)  # So that "4" and 4.0 are the same amount.
                    call.status = "ok" if message.status == "success" else "error"
                    call.result = message.text
        elif calls := calls_of(message):
            rounds.append(calls)
        else:
            rounds.clear()
    return rounds
