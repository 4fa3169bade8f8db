"""Who has begun a step, and what its calls gave. LangGraph saves nothing of a node that fails.

These marks go in the checkpointer, in a thread of their own. A checkpointer keeps the first write
under a key and ignores later ones. With no checkpointer, no step can be run again.
"""

import threading
from typing import Any
from uuid import NAMESPACE_OID, uuid4, uuid5

from langchain_core.messages import BaseMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import empty_checkpoint
from langgraph.config import get_config

from ..loop import Call
from . import private

_marking = threading.Lock()  # The in-memory checkpointer has no lock of its own.


def claim(step: str) -> bool:
    """True for only one of all who ever try this step, in any process that shares checkpoints."""
    mine = str(uuid4())
    _write(step, mine)
    return private.current_checkpointer() is None or _read(step) == [mine]


def save_result(reply: BaseMessage, call: Call) -> None:
    _write(f"result {reply.id} {call.id}", [call.status, call.result])


def load_result(reply: BaseMessage, call: Call) -> bool:
    """Give the call the result that was saved for it, and say whether there was one."""
    if saved := _read(f"result {reply.id} {call.id}"):
        call.status, call.result = saved[0]
    return bool(saved)


def _write(name: str, mark: object) -> None:
    if (saver := private.current_checkpointer()) is None:
        return
    checkpoint = empty_checkpoint()
    checkpoint["id"] = _key(name)
    with _marking:
        stored = saver.put(_place(), checkpoint, {}, {})
        saver.put_writes(stored, [("claim", mark)], _key(name))


def _read(name: str) -> list[Any]:
    if (saver := private.current_checkpointer()) is None:
        return []
    kept = saver.get_tuple(_place(checkpoint_id=_key(name)))
    return [mark for *_, mark in kept.pending_writes or []] if kept else []


def _key(name: str) -> str:
    return str(uuid5(NAMESPACE_OID, name))


def _place(**more: str) -> RunnableConfig:
    thread = f"{get_config()['configurable']['thread_id']}:claims"
    return {"configurable": {"thread_id": thread, "checkpoint_ns": "", **more}}
