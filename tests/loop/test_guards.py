"""Approval, idempotency and the limits, through the loop and the graph."""

import asyncio
import threading
from datetime import date

import openai
import pytest

from tests.loop.kit import FORMS, drive, make_tools, results, yes
from toolcourse.loop import OutcomeUnknown, Tool, ToolError
from toolcourse.models import Script, call

pytestmark = pytest.mark.parametrize("form", FORMS)
PAY = call("pay_fine", card="C7", amount=4)


async def async_no(call):
    return False


async def async_yes(call):
    return True


@pytest.mark.parametrize("approve", [None, lambda call: False, lambda call: "no", async_no])
def test_an_irreversible_tool_needs_a_true(form, approve):
    ran, script = [], Script(PAY + call("opening_hours"), "Done.")
    drive(form, script, make_tools(ran), approve=approve)
    assert ran == [("opening_hours",)]
    assert "not approved" in results(script)[0]


def test_the_approver_sees_valid_calls_only_and_as_they_will_run(form):
    asked = []
    script = Script(call("pay_fine", card="C7") + call("pay_fine", card="C7", amount="4"), "Done.")
    drive(form, script, make_tools([]), approve=lambda call: asked.append(call.arguments))
    assert asked == [{"card": "C7", "amount": 4.0}]


def test_the_same_irreversible_call_runs_once(form):
    again, other = call("pay_fine", amount="4.0", card="C7"), call("pay_fine", card="C7", amount=5)
    ran, script = [], Script(PAY + PAY, again + other, "Done.")
    assert drive(form, script, make_tools(ran), approve=async_yes) == "Done."
    assert ran == [("pay_fine", "C7", 4), ("pay_fine", "C7", 5)]
    assert "did not run" in results(script)[2] and "Its result: paid" in results(script)[2]


@pytest.mark.parametrize("fault", ["hangs", "loses the connection"])
def test_an_unknown_outcome_is_not_retried(form, fault):
    attempts, release = [], threading.Event()

    def pay_fine(card: str, amount: float):
        attempts.append(card)
        if fault == "hangs":
            release.wait()
        raise ConnectionResetError

    script, tool = Script(PAY, PAY, "Done."), Tool.from_function(pay_fine, irreversible=True)
    drive(form, script, [tool], approve=yes, tool_timeout=0.2)
    release.set()
    assert attempts == ["C7"]
    assert "outcome unknown" in results(script)[0]


def test_one_call_failing_or_hanging_leaves_the_others(form):
    async def hang():
        await asyncio.Event().wait()

    async def fail():
        raise KeyError("shelf")

    async def due():
        return {"城市": date(2030, 1, 2)}

    script = Script(call("hang") + call("fail") + call("due"), "Done.")
    drive(form, script, [hang, fail, due], tool_timeout=0.05)
    assert results(script) == [
        "Error: hang gave no result in 0.05 seconds.",
        "Error: fail({}) failed with KeyError.",
        '{"城市": "2030-01-02"}',
    ]


def test_calls_run_together_up_to_the_bound(form):
    together, running, counts = threading.Barrier(2, timeout=30), set(), []

    def meet(n: int):
        running.add(n)
        together.wait()
        counts.append(len(running))
        together.wait()
        running.remove(n)
        return n

    script = Script(sum((call("meet", n=n) for n in range(1, 6)), call("meet", n=0)), "Done.")
    drive(form, script, [meet], max_parallel=2)
    assert results(script) == list("012345")
    assert set(counts) == {2}


def test_irreversible_calls_run_one_at_a_time(form):
    order = []

    async def send(n: int):
        order.append(n)
        await asyncio.sleep(0)
        order.append(n)

    script = Script(call("send", n=1) + call("send", n=2), "Done.")
    drive(form, script, [Tool.from_function(send, irreversible=True)], approve=yes)
    assert order == [1, 1, 2, 2]


def test_round_limit(form):
    script = Script(call("opening_hours"), repeat=True)
    assert drive(form, script, make_tools([]), max_rounds=3) == "[max_rounds]"
    assert len(script.requests) == 3


def test_the_same_error_twice_stops_the_run(form):
    script = Script(call("find_book"), call("opening_hours"), call("find_book"), "Unreached.")
    assert drive(form, script, make_tools([])) == "[repeated_error]"


@pytest.mark.parametrize("fault", ["denied", "refused", "unknown", "timeout", "invalid"])
def test_different_calls_that_fail_in_the_same_words_are_no_repeat(form, fault):
    async def renew(card: str, weeks: int):
        if fault == "timeout":
            await asyncio.Event().wait()
        raise ToolError("No such card.") if fault == "refused" else OutcomeUnknown("No reply.")

    rest = {} if fault == "invalid" else {"weeks": 2}
    script = Script(call("renew", card="C7", **rest), call("renew", card="C8", **rest), "Done.")
    tools = [Tool.from_function(renew, irreversible=fault == "denied")]
    assert drive(form, script, tools, tool_timeout=0.05 if fault == "timeout" else 60) == "Done."
    first, second = results(script)
    assert first == second


def test_a_denied_call_that_is_only_written_differently_is_a_repeat(form):
    script = Script(PAY, call("pay_fine", amount="4.0", card="C7"), "Unreached.")
    assert drive(form, script, make_tools([])) == "[repeated_error]"


def test_an_error_that_was_mended_may_come_again(form):
    bad, good = call("find_book"), call("find_book", title="Kim")
    assert drive(form, Script(bad + bad, good, bad, "Done."), make_tools([])) == "Done."


def test_result_cap_and_history_budget(form):
    def dump():
        return "x" * 5000

    script = Script(*[call("dump")] * 4, "Done.")
    drive(form, script, [dump], max_result_chars=400, history_budget=380)
    assert results(script) == ["x" * 400 + "\n[Cut at 400 of 5000 characters. Ask for less.]"] * 2
    assert script.requests[-1]["messages"][0]["content"] == "Hi"


def test_a_model_fault_inside_a_tool_is_not_swallowed(form):
    def ask_expert():
        raise openai.OpenAIError("not recorded")

    with pytest.raises(openai.OpenAIError, match="not recorded"):
        drive(form, Script(call("ask_expert"), "Done."), [ask_expert])
