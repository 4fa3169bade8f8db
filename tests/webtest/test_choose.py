"""What the model is shown for a step, and what it can answer."""

import json

import pytest

from toolcourse.models import Script
from toolcourse.webtest import Control, Step, model_chooser
from toolcourse.webtest.rank import likelihoods


def clicks(*names):
    return [Control("click", name) for name in names]


def ask(step, controls, *picks):
    """The choice, and the answers that each request allowed."""
    script = Script(*(json.dumps({"control": pick}) for pick in picks), repeat=True)
    choice = model_chooser(script.client(), "scripted")(Step(step), controls)
    schemas = [request["response_format"]["json_schema"]["schema"] for request in script.requests]
    return choice, [schema["properties"]["control"]["enum"] for schema in schemas]


@pytest.mark.parametrize(
    ("pick", "chosen"),
    [
        ("Go", Control("click", "Go")),
        ("Go (tick)", Control("tick", "Go")),
        ("News (turn off)", Control("untick", "News")),
        ("none", None),
        ("None (click)", Control("click", "none")),
        ("Delete all", None),
    ],
)
def test_the_models_call_is_held_to_the_controls(pick, chosen):
    boxes = [Control("tick", "Go"), Control("tick", "News"), Control("untick", "News")]
    assert ask("Carry on", [*clicks("Go", "none"), *boxes], pick)[0] == chosen


def test_the_likely_controls_are_asked_about_first_and_all_of_them_after_none():
    controls = clicks("Reset", "Statistics")
    first, second = ["Statistics", "none"], ["Statistics", "Reset", "none"]
    assert ask("Open the statistics", controls, "Statistics") == (controls[1], [first])
    assert ask("Clear the statistics", controls, "none", "Reset") == (controls[0], [first, second])


def test_the_same_question_is_not_asked_twice():
    assert ask("Carry on", clicks("Help", "Quit"), "none") == (None, [["Help", "Quit", "none"]])


def test_a_label_starts_with_a_word_and_loses_no_sign():
    controls = clicks("+ Size", "- Size", "-5", "+ (Mug)", "3. payment")
    (allowed,) = ask("Carry on", controls, "none")[1]
    assert set(allowed) == {"Size +", "Size -", "-5", "+ (Mug)", "Payment 3.", "none"}


@pytest.mark.parametrize(
    ("step", "names"),
    [
        ("Save the note", ["Save and close", "Save"]),
        ("Create a team", ["Teams", "Add team"]),
        ("Log out", ["Help", "Logout"]),
        ("Open room 12", ["Room 11", "Room 12"]),
        ("删除这本书", ["编辑", "删除"]),
    ],
)
def test_the_likeliest_control_comes_first(step, names):
    assert next(iter(likelihoods(Step(step), clicks(*names)))).name == names[-1]


def test_a_list_that_has_the_quoted_option_comes_before_one_that_lacks_it():
    size, colour = (
        Control("choose", name, facts={"options": [option]})
        for name, option in [("Size", "Large"), ("Colour", "Red")]
    )
    assert list(likelihoods(Step('Make it "red"'), [size, colour])) == [colour, size]
