"""Checks for lesson 01: from regex parsing to tool calling."""

from collections.abc import Callable
from typing import Any

from toolcourse.exercises.exercise import Mistake, exercise, expect
from toolcourse.exercises.offered import expect_offered
from toolcourse.language import _
from toolcourse.models import Script, call, say

Answer = Callable[..., Any]


def _expect_found(reply: str, found: object, wanted: object, advice: str) -> None:
    expect(
        found == wanted,
        _("{reply} gave {found}, not {wanted}. {advice}").format(
            reply=repr(reply), found=repr(found), wanted=repr(wanted), advice=advice
        ),
    )


@exercise(
    "01.1",
    "read_order_id",
    hints=[
        _("Start from the lesson's first_word. Only the marker and the part in brackets change."),
        _(
            r"[A-Z]-\d+ matches an id, and \s* matches any spaces. re.search gives None for "
            "no match."
        ),
    ],
)
def _read_order_id(answer: Answer) -> None:
    for reply, wanted, advice in [
        ("ORDER:B-2210", "B-2210", _("Return the whole id, hyphen included, without the marker.")),
        ("ORDER:  C-7", "C-7", _("Models put spaces after the colon, and ids vary in length.")),
        ("One moment. ORDER:D-31", "D-31", _("The marker can come mid-reply: search, not match.")),
        ("ORDER:E-55012, checking now.", "E-55012", _("The id ends where its digits do.")),
        ("Not F-10 but ORDER:G-11", "G-11", _("Only the id after the marker is a request.")),
        ("Your order H-900 has shipped.", None, _("An id with no marker is not a request.")),
        ("ORDER: unknown", None, _("What follows the marker must have the shape of an id.")),
    ]:
        try:
            found = answer(reply)
        except AttributeError:
            raise Mistake(
                _("On {reply} your pattern found nothing, and None has no group. {advice}").format(
                    reply=repr(reply), advice=advice
                )
            ) from None
        _expect_found(reply, found, wanted, advice)


@exercise(
    "01.2",
    "read_object",
    hints=[
        _("Do not change the text at all. Give it to one parser, and if that fails, to another."),
        _(
            "Try json.loads, then ast.literal_eval. They fail with ValueError, SyntaxError "
            "or TypeError. Keep the result only if it is a dict."
        ),
    ],
)
def _read_object(answer: Answer) -> None:
    replaced = _("Replacing text also changes the inside of strings.")
    for reply, wanted, advice in [
        ('Sure: {"city": "Lima"}', {"city": "Lima"}, _("Keep the part between the braces.")),
        ('{"song": "True Colours"}', {"song": "True Colours"}, replaced),
        (
            '{"city": "Xi\'an", "note": "a true gem"}',
            {"city": "Xi'an", "note": "a true gem"},
            replaced,
        ),
        (
            '```json\n{"a": {"b": true}, "c": null}\n```',
            {"a": {"b": True}, "c": None},
            _("JSON's true and null are not Python: try json.loads too."),
        ),
        (
            "{'gift': False, 'to': 'False Bay'}",
            {"gift": False, "to": "False Bay"},
            _("This is a Python literal: try ast.literal_eval too."),
        ),
        ("I cannot help with that.", None, _("A reply with no object should give None.")),
        ('{"city": Lima, Peru}', None, _("Text that neither parser can read should give None.")),
        ('{"Lima", "Quito"}', None, _("Python reads that as a set. Only a dict will do.")),
        ('{{"city": "Lima"}}', None, _("Doubled braces are neither JSON nor a Python literal.")),
        (
            '{"total": len("abc")}',
            None,
            _("eval runs whatever the model wrote. Read only literals."),
        ),
    ]:
        try:
            found = answer(reply)
        except (ValueError, SyntaxError, TypeError, NameError) as error:
            raise Mistake(
                _("{reply} raised {error}. {advice}").format(
                    reply=repr(reply), error=type(error).__name__, advice=advice
                )
            ) from None
        _expect_found(reply, found, wanted, advice)


@exercise(
    "01.3",
    "order_wanted",
    hints=[
        _("Copy WEATHER_TOOL and change its name, its description and its one parameter."),
        _("Join ask_with_tool and from_tool_call into one function that reads order_id."),
    ],
)
def _order_wanted(answer: Answer) -> str:
    question = "Has K-4471 left the warehouse?"
    script = Script(call("get_order", order_id="K-4471"))
    found = answer(script.client(), script.model, question)
    expect(script.requests, _("No request was made with the `client` that your function is given."))
    request = script.requests[0]
    expect(question in str(request["messages"]), _("The question must be sent as a user message."))
    expect_offered(request, script.model, "get_order", ["order_id"])
    expect(
        found == "K-4471",
        _(
            "The model asked for K-4471, and you returned {found}. A call's arguments are "
            "JSON text: parse them, then take order_id."
        ).format(found=repr(found)),
    )
    for reply in (say("Do you mean order K-4471?"), {"content": "Hello!", "tool_calls": []}):
        script = Script(reply)
        try:
            found = answer(script.client(), script.model, question)
        except (TypeError, IndexError):
            raise Mistake(
                _("A model may make no call: tool_calls is then None or empty.")
            ) from None
        expect(
            found is None,
            _("The model made no call, yet you returned {found}, not None.").format(
                found=repr(found)
            ),
        )
    return _("Only a model could judge how well your description is worded.")
