"""However a round is broken off, the calls that had finished keep their results."""

import asyncio
import json
import sqlite3
from contextlib import closing

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from openai import OpenAIError

from tests.graph.test_build_agent import HI, PAY, PAY_MORE, THREAD, agent
from tests.loop.kit import assert_valid, make_tools, results, yes
from toolcourse.models import Script, call

pytestmark = pytest.mark.parametrize("next_input", [None, HI], ids=["resumed", "new question"])
PAID = ("pay_fine", "C7", 4)


def failing(error):
    def ask_expert():
        raise error

    return ask_expert


@pytest.mark.parametrize("error", [OpenAIError, KeyboardInterrupt])
def test_a_later_tool_ends_the_run(next_input, error):
    ran, script = [], Script(call("opening_hours") + PAY + call("ask_expert") + PAY_MORE, "Done.")
    graph = agent(
        script, [*make_tools(ran), failing(error)], checkpointer=InMemorySaver(), approve=yes
    )
    with pytest.raises(error):
        graph.invoke(HI, THREAD)
    assert graph.invoke(next_input, THREAD)["messages"][-1].text == "Done."
    hours, paid, failed, never_started = results(script)
    assert (hours, paid) == ("9 to 5", "paid") and error.__name__ in failed
    assert json.loads(never_started)["ran"] is False
    assert ran == [("opening_hours",), PAID]
    assert_valid(script.requests[-1]["messages"])


@pytest.mark.parametrize(("first", "result"), [(PAY, "paid"), (call("opening_hours"), "9 to 5")])
def test_on_call_fails(next_input, first, result):
    def log(call):
        if call.status == "ok":
            raise OSError("The disk is full.")

    ran, script = [], Script(first, "Done.")
    graph = agent(script, make_tools(ran), checkpointer=InMemorySaver(), approve=yes, on_call=log)
    with pytest.raises(OSError, match="disk"):
        graph.invoke(HI, THREAD)
    graph.invoke(next_input, THREAD)
    assert results(script) == [result] and len(ran) == 1


def test_an_async_run_is_cancelled(next_input):
    ran, script = [], Script(PAY + call("hang"), PAY, "Done.")

    async def main():
        async def hang():
            running.cancel()
            await asyncio.Event().wait()

        async with AsyncSqliteSaver.from_conn_string(":memory:") as saver:
            graph = agent(script, [*make_tools(ran), hang], checkpointer=saver, approve=yes)
            running = asyncio.create_task(graph.ainvoke(HI, THREAD))
            with pytest.raises(asyncio.CancelledError):
                await running
            await graph.ainvoke(next_input, THREAD)

    asyncio.run(main())
    paid, _, repeat = results(script)
    assert paid == "paid" and "Its result: paid" in repeat and ran == [PAID]


def test_the_process_dies(next_input):
    """The second graph gets the database as it was while the later tool ran."""
    ran, script = [], Script(PAY + call("copy_database") + PAY_MORE, "Done.", repeat=True)
    first, second = (sqlite3.connect(":memory:", check_same_thread=False) for _ in range(2))

    def copy_database():
        if len(script.requests) == 1:
            first.backup(second)

    with closing(first), closing(second):
        for db, given, calls in [(first, HI, []), (second, next_input, ran)]:
            tools = [*make_tools(calls), copy_database]
            graph = agent(script, tools, checkpointer=SqliteSaver(db), approve=yes)
            graph.invoke(given, THREAD, durability="sync")
    paid, _, doubtful = results(script)
    assert paid == "paid" and json.loads(doubtful)["ran"] == "unknown" and ran == []
