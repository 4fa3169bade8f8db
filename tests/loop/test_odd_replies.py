"""Each kind of odd reply, through the loop and the graph, sync and async."""

import json

import httpx2
import openai
import pytest

from tests.loop.kit import FORMS, assert_valid, drive, entry, make_tools, piece, reply, results, yes
from toolcourse.loop import ReplyError
from toolcourse.models import Script

pytestmark = pytest.mark.parametrize("form", FORMS)

EMMA, KIM, HOURS = ("find_book", "Emma"), ("find_book", "Kim"), ("opening_hours",)
ARGS, OTHER = '{"title": "Emma"}', '{"title": "Kim"}'


def fine(amount):
    return entry("pay_fine", f'{{"card": "C7", "amount": {amount}}}')


WHOLE = {
    "blank arguments": (reply(entry("opening_hours", " ")), [HOURS]),
    "null as text": (reply(entry("opening_hours", "null")), [HOURS]),
    "null arguments": (reply(entry("opening_hours", None)), [HOURS]),
    "empty list": (reply(entry("opening_hours", "[]")), [HOURS]),
    "absent arguments and type": (
        reply({"id": "a", "function": {"name": "opening_hours"}}),
        [HOURS],
    ),
    "decoded": (reply(entry(arguments={"title": "Emma"})), [EMMA]),
    "encoded twice": (reply(entry(arguments=json.dumps(ARGS))), [EMMA]),
    "fenced": (reply(entry(arguments=f"```json\n{ARGS}\n```")), [EMMA]),
    "raw newline": (reply(entry(arguments='{"title": "a\nb"}')), [("find_book", "a\nb")]),
    "quoted number": (reply(fine('"2.5"')), [("pay_fine", "C7", 2.5)]),
    "whole float": (reply(entry("list_books", '{"limit": 3.0}')), [("list_books", 3)]),
    "optional null": (reply(entry("list_books", '{"limit": null}')), [("list_books", 10)]),
    "no ids": (reply(entry(id=None), entry(arguments=OTHER, id="")), [EMMA, KIM]),
    "shared id": (reply(entry(), entry(arguments=OTHER)), [EMMA, KIM]),
    "one call twice": (reply(entry(), entry()), [EMMA]),
    "prefixed name": (reply(entry("functions.find_book")), [EMMA]),
    "token in name": (reply(entry("find_book<|channel|>commentary")), [EMMA]),
    "legacy": ({"function_call": {"name": "find_book", "arguments": ARGS}}, [EMMA]),
    "stop beside calls": (reply(entry(), finish_reason="stop"), [EMMA]),
    "null among calls": (reply(None, entry()), [EMMA]),
    "only the last is cut": (
        reply(entry(), entry(arguments='{"title": "K', id="b"), finish_reason="length"),
        [EMMA],
    ),
}
REFUSED = {
    "two objects": (reply(entry(arguments=ARGS + OTHER)), "separately"),
    "trailing text": (reply(entry(arguments=ARGS + " or Kim")), "one JSON object"),
    "python literal": (reply(entry(arguments="{'title': 'Emma'}")), "double quotes"),
    "list": (reply(entry(arguments='["Emma"]')), "got a list"),
    "repeated key": (reply(fine('1, "amount": 100')), "twice"),
    "nan": (reply(fine("NaN")), "one JSON object"),
    "overflow": (reply(fine("1e999")), "one JSON object"),
    "quoted nan": (reply(fine('"nan"')), "amount must be of type number"),
    "true as a number": (reply(fine("true")), "amount must be of type number"),
    "comma in a number": (reply(fine('"1,250"')), "amount must be of type number"),
    "fraction": (reply(entry("list_books", '{"limit": 2.5}')), "integer"),
    "number as text": (reply(entry(arguments='{"title": 1984}')), "string"),
    "missing": (reply(entry(arguments="")), "title is required"),
    "misspelt": (reply(entry("list_books", '{"limt": 1}')), "limt is unknown"),
    "half an emoji": (reply(entry(arguments='{"title": "\\ud83d"}')), "one JSON object"),
    "deep": (reply(entry(arguments="[" * 100_000)), "one JSON object"),
    "cut, labelled whole": (reply(entry("pay_fine", '{"card": "C7", "amount": 4')), "complete"),
    "cut, closed by the server": (reply(fine(4), finish_reason="length"), "cut off"),
    "cut before arguments": (reply(entry("list_books", ""), finish_reason="length"), "cut off"),
    "wrapper": (reply(entry("multi_tool_use.parallel")), "Tools: find_book, list_books"),
    "near name": (reply(entry("find.book")), "there is no tool"),
    "no name": (reply(entry(None)), "there is no tool"),
}
OPEN, SECOND = piece("", "find_book", index=0, id="a"), piece("", "find_book", index=1, id="b")
HEAD, TAIL = '{"title": ', '"Emma"}'
STREAMS = {
    "no index": (
        [piece(HEAD, "find_book", id="a"), piece(TAIL), piece("", "opening_hours", id="b")],
        [EMMA, HOURS],
    ),
    "no index or id": ([piece(ARGS, "find_book"), piece(OTHER, "find_book")], [EMMA, KIM]),
    "one index": ([piece(a, "find_book", index=0, id=a) for a in (ARGS, OTHER)], [EMMA, KIM]),
    "one index and id": (
        [piece(a, "find_book", index=0, id="a") for a in (ARGS, OTHER)],
        [EMMA, KIM],
    ),
    "one id": (
        [piece(a, "find_book", index=i, id="a") for i, a in enumerate((ARGS, OTHER))],
        [EMMA, KIM],
    ),
    "two indices, one call": ([piece(ARGS, "find_book", index=i, id="a") for i in (0, 1)], [EMMA]),
    "index goes up with each piece": ([OPEN, piece(HEAD, index=1), piece(TAIL, index=2)], [EMMA]),
    "from one": ([SECOND, piece(ARGS, index=1)], [EMMA]),
    "blank id": ([OPEN, piece(HEAD, "", index=0, id=""), piece(TAIL, index=0)], [EMMA]),
    "changing id": ([OPEN, piece(HEAD, index=0, id="b"), piece(TAIL, index=0, id="c")], [EMMA]),
    "name repeated": ([OPEN, *(piece(a, "find_book", index=0) for a in (HEAD, TAIL, ""))], [EMMA]),
    "name repeated, id changing": (
        [OPEN, *(piece(a, "find_book", index=0, id=a) for a in (HEAD, TAIL))],
        [EMMA],
    ),
    "name late": ([piece(HEAD, index=0, id="a"), piece(TAIL, "find_book", index=0)], [EMMA]),
    "name in pieces": (
        [piece(None, "find", index=0, id="a"), piece(ARGS, "_book", index=0)],
        [EMMA],
    ),
    "interleaved": (
        [OPEN, SECOND, piece(HEAD, index=0), piece(OTHER, index=1), piece(TAIL, index=0)],
        [EMMA, KIM],
    ),
    "interleaved by id": (
        [piece(HEAD, "find_book", id="a"), piece(OTHER, "find_book", id="b"), piece(TAIL, id="a")],
        [EMMA, KIM],
    ),
    "cumulative": ([OPEN, *(piece(ARGS[:n], index=0) for n in (4, 11, 99))], [EMMA]),
    "sent again": ([OPEN, *(piece(a, index=0) for a in (HEAD, TAIL, '{"title":"Emma"}'))], [EMMA]),
    "sent again, named": (
        [OPEN, piece(ARGS, index=0), piece(ARGS, "find_book", index=0, id="a")],
        [EMMA],
    ),
    "placeholder": (
        [piece("{}", "find_book", index=0, id="a"), piece(HEAD, index=0), piece(TAIL, index=0)],
        [EMMA],
    ),
    "decoded": ([piece({"title": "Emma"}, "find_book", index=0)], [EMMA]),
    "nulls": (
        [
            {"content": None, "tool_calls": None},
            OPEN,
            reply({"index": 0, "function": None}),
            piece(ARGS, index=0),
            reply({"index": 1}),
        ],
        [EMMA],
    ),
    "legacy": (
        [{"function_call": {"name": "find_book"}}, {"function_call": {"arguments": ARGS}}],
        [EMMA],
    ),
    "whole, never finished": ([OPEN, piece(ARGS, index=0), {"finish_reason": None}], [EMMA]),
    "cut, never finished": ([OPEN, piece('{"title": "Em', index=0), {"finish_reason": None}], []),
    "cut at the name": ([piece("", "list_books", index=0), {"finish_reason": None}], []),
    "cut in a number": (
        [piece('{"card": "C7", "amount": 4', "pay_fine", index=0), {"finish_reason": "length"}],
        [],
    ),
    "two objects": ([OPEN, piece(ARGS, index=0), piece(OTHER, index=0)], []),
}


def play(form, *replies, stream=False):
    ran, script = [], Script(*replies, "Done.")
    assert drive(form, script, make_tools(ran), stream, approve=yes) == "Done."
    assert_valid(script.requests[-1]["messages"])
    return sorted(ran), script


def events(*chunks, kind="text/event-stream"):
    text = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks)
    return httpx2.Response(200, text=text, headers={"content-type": kind})


@pytest.mark.parametrize("case", WHOLE)
def test_what_has_one_meaning_runs(form, case):
    written, wanted = WHOLE[case]
    assert play(form, written)[0] == wanted


@pytest.mark.parametrize("case", REFUSED)
def test_the_rest_is_answered_with_an_error(form, case):
    written, advice = REFUSED[case]
    ran, script = play(form, written)
    assert ran == []
    assert advice in results(script)[0]


@pytest.mark.parametrize("case", STREAMS)
def test_streams(form, case):
    deltas, wanted = STREAMS[case]
    ran, script = play(form, deltas, stream=True)
    assert ran == wanted
    assert len(results(script)) == max(1, len(wanted))


def test_an_id_reused_in_a_later_round_is_replaced_the_same_way_each_time(form):
    histories = [
        play(form, reply(entry()), reply(entry(arguments=OTHER)))[1].requests for _ in "ab"
    ]
    assert histories[0] == histories[1]


@pytest.mark.parametrize("stream", [False, True])
def test_unknown_fields_go_back_unchanged(form, stream):
    signed = {"extra_content": {"google": {"thought_signature": "c2ln"}}}
    written = reply(
        entry(**signed), reasoning_content="ha ha ", reasoning_details=[{"n": 1}, {"n": 2}]
    )
    if stream:
        thoughts = [{"reasoning_content": "ha ", "reasoning_details": [{"n": n}]} for n in (1, 2)]
        written = [*thoughts, OPEN, piece(ARGS, index=0), reply({"index": 0} | signed)]
    sent = play(form, written, stream=stream)[1].requests[-1]["messages"][1]
    assert sent["reasoning_content"] == "ha ha "
    assert sent["reasoning_details"] == [{"n": 1}, {"n": 2}]
    assert sent["tool_calls"][0]["extra_content"] == signed["extra_content"]


@pytest.mark.parametrize(
    ("written", "reason"),
    [
        ({"content": " \n"}, "empty_reply"),
        ({"content": "One moment.", "finish_reason": "tool_calls"}, "empty_reply"),
        ('{"name": "find_book", "parameters": {"title": "Emma"}}', "call_in_text"),
        ('Sure.\n<tool_call>{"name": "opening_hours"}</tool_call>', "call_in_text"),
        ("<function=no_such_tool></function>", "call_in_text"),
        ('[find_book(title="Emma")]', "call_in_text"),
    ],
)
def test_a_reply_that_is_no_answer_is_retried_and_then_given_up(form, written, reason):
    ran, script = play(form, written, reply(entry(arguments=OTHER)))
    assert ran == [KIM]
    assert [m["role"] for m in script.requests[-1]["messages"]] == ["user", "assistant", "tool"]
    script = Script(written, repeat=True)
    assert drive(form, script, make_tools([])) == f"[{reason}]"
    assert len(script.requests) == 3


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    "written",
    [
        {"content": "I used find_book.", "tool_calls": []},
        {
            "content": [
                {"type": "thinking", "thinking": "hm"},
                {"type": "text", "text": "I used find_book."},
            ]
        },
        {"refusal": "I used find_book."},
    ],
)
def test_answers(form, written, stream):
    assert drive(form, Script(written), make_tools([]), stream) == "I used find_book."


@pytest.mark.parametrize("kind", ["text/event-stream", "application/json"])
def test_chunks_with_nothing_in_them_are_skipped(form, kind):
    chunks = [
        {"choices": []},
        {"choices": [{"delta": None}]},
        {"choices": [{"delta": reply(entry())}]},
        {"choices": None, "usage": {"prompt_tokens": 5}},
    ]
    assert play(form, events(*chunks, kind=kind), stream=True)[0] == [EMMA]


def test_calls_in_a_second_choice(form):
    choices = [{"message": {"content": "One moment."}}, {"message": reply(entry())}]
    assert play(form, httpx2.Response(200, json={"choices": choices}))[0] == [EMMA]


def test_a_server_that_does_not_stream_when_asked(form):
    whole = httpx2.Response(200, json={"choices": [{"message": reply(entry())}]})
    assert play(form, whole, stream=True)[0] == [EMMA]


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("body", ['{"choices": []}', '{"error": "no model"}', "<html>", "null"])
def test_a_200_without_a_reply_shows_the_body_and_the_url(form, body, stream):
    with pytest.raises(ReplyError, match="chat/completions") as caught:
        drive(form, Script(httpx2.Response(200, text=body)), [], stream)
    assert body in str(caught.value)


def test_an_error_in_mid_stream_runs_nothing(form):
    ran, broken = (
        [],
        events({"choices": [{"delta": reply(entry())}]}, {"error": {"message": "busy"}}),
    )
    with pytest.raises(openai.APIError, match="busy"):
        drive(form, Script(broken), make_tools(ran), stream=True)
    assert ran == []
