"""A few tools that note their calls, and one way to drive each form of the agent."""

import asyncio
import json

from toolcourse.graph import AgentStopped, build_agent, chat_model
from toolcourse.loop import Tool, run_agent, run_agent_async

FORMS = ["loop", "loop-async", "graph", "graph-async"]


def make_tools(ran):
    def find_book(title: str) -> str:
        """Find a book."""
        ran.append(("find_book", title))
        return "shelf 4"

    def list_books(limit: int = 10) -> str:
        """List books."""
        ran.append(("list_books", limit))
        return "Emma, Kim"

    def opening_hours() -> str:
        """Say when the library is open."""
        ran.append(("opening_hours",))
        return "9 to 5"

    def pay_fine(card: str, amount: float) -> str:
        """Pay a fine."""
        ran.append(("pay_fine", card, amount))
        return "paid"

    return [find_book, list_books, opening_hours, Tool.from_function(pay_fine, irreversible=True)]


def entry(name="find_book", arguments='{"title": "Emma"}', id="a1", **more):
    return {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}} | more


def reply(*entries, **more):
    return {"tool_calls": list(entries)} | more


def piece(arguments=None, name=None, **more):
    return {"tool_calls": [{"function": {"name": name, "arguments": arguments}} | more]}


def yes(call):
    return True


def drive(form, script, tools, stream=False, **options):
    """Return the answer, or the reason for stopping in brackets."""
    if form.startswith("loop"):
        if form == "loop":
            run = run_agent(script.client(), "scripted", "Hi", tools, stream, **options)
        else:
            client = script.async_client()
            run = asyncio.run(run_agent_async(client, "scripted", "Hi", tools, stream, **options))
        return run.answer or f"[{run.stop_reason}]"
    graph = build_agent(chat_model(script=script), tools, **options)
    state, modes = {"messages": [("user", "Hi")]}, ["values", "messages"][: 1 + stream]

    async def collect():
        return [event async for event in graph.astream(state, stream_mode=modes)]

    try:
        events = (
            graph.stream(state, stream_mode=modes) if form == "graph" else asyncio.run(collect())
        )
        return [value for mode, value in events if mode == "values"][-1]["messages"][-1].text
    except AgentStopped as stop:
        return f"[{stop.stop_reason}]"


def results(script):
    return [m["content"] for m in script.requests[-1]["messages"] if m["role"] == "tool"]


def assert_valid(messages):
    waiting, seen = [], set()
    for message in messages:
        if message["role"] == "tool":
            waiting.remove(message["tool_call_id"])
            continue
        assert not waiting
        assert message.get("tool_calls") != []
        for call in message.get("tool_calls", []):
            assert call["id"] and call["id"] not in seen
            Tool(call["function"]["name"], "", {}, print)
            assert isinstance(json.loads(call["function"]["arguments"]), dict)
            seen.add(call["id"])
            waiting.append(call["id"])
    assert not waiting
    json.dumps(messages, ensure_ascii=False, allow_nan=False).encode()
