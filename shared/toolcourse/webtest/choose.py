"""The model's one job in a flow: say which of the page's controls a step means."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from toolcourse.webtest.browser.view import Control
from toolcourse.webtest.rank import has_option, kind_of, likelihoods, stems, stems_said
from toolcourse.webtest.spec import Step

if TYPE_CHECKING:
    from openai import OpenAI

Chooser = Callable[[Step, list[Control]], Control | None]
# A small model chooses well among a few controls and badly among many, so the likely ones are
# asked about first: those that score within MARGIN of the likeliest.
MOST, MARGIN = 12, 3
ROLE = """You help people use a web page. Name the control that does what they want. \
It may be worded differently. If the page has no such feature, say none."""
QUESTION = "Controls:\n{controls}\n\nThe user wants to: {step}\nWhich control does that, if any?"
SUBMIT = "[submit button of the filled-in form]"
# Without the examples of "none", it takes any control that shares a noun with the step.
EXAMPLES = [
    ("Get rid of the note", ["Notes [link]", "Edit [button]", "Delete [button]"], "Delete"),
    ("Translate the invoice", ["Download invoice [button]", "Invoices [link]"], "none"),
    ('Type "Leeds" as the town', ["Street [text field]", "City [text field]"], "City"),
    ("Tick the box for gift wrap", [f"Send gift {SUBMIT}"], "none"),
    ("Open the trip to Porto", ["Porto, 4 nights [link]"], "Porto, 4 nights"),
    ("Archive the order", [f"Place order {SUBMIT}"], "none"),
    ("Return to the overview of bookings", ["Help [link]", "Bookings [button]"], "Bookings"),
    ("Post the reply and leave", [f"Post and write more {SUBMIT}", f"Post {SUBMIT}"], "Post"),
    ('Call it "Summer"', ["Sort by [drop-down list]", "Album title [text field]"], "Album title"),
    ("Confirm the new date", ["Reschedule [button]", "Close [button]"], "Reschedule"),
]
LEADING_MARKS = re.compile(r"^([^\w(]+|\d+\. )([^\W\d].*)")  # As in "# Fails" and "3. Payment".
FIELD_TYPES = ("date", "time", "number", "search", "email", "password")


def model_chooser(client: "OpenAI", model: str) -> Chooser:
    """A chooser that asks a model for a call, held to the likely controls or "none".

    After "none" it asks once more, about all the controls. The call is forced and there is one
    tool, so the model writes only its argument.
    """
    from toolcourse.forms import fill_form, strict_object  # A saved plan loads no model code.

    examples = [(_question(step, lines), {"control": name}) for step, lines, name in EXAMPLES]

    def ask(step: Step, controls: list[Control]) -> Control | None:
        labels = _labelled(controls)
        lines = [f"{label} [{_described(control, step)}]" for label, control in labels.items()]
        question = _question(step.text, lines[::-1])  # It leans to what it read last.
        schema = strict_object(control={"type": "string", "enum": [*labels, "none"]})
        reply = fill_form(client, model, schema, question, system=ROLE, examples=examples)
        return labels.get(reply["control"]) if reply else None

    def choose(step: Step, controls: list[Control]) -> Control | None:
        scores = likelihoods(step, controls)
        least = max(scores.values(), default=0) - MARGIN
        likely = [control for control, score in scores.items() if score >= least][:MOST]
        choice = ask(step, likely)
        return ask(step, list(scores)) if choice is None and len(likely) < len(scores) else choice

    return choose


def _question(step: str, lines: list[str]) -> str:
    return QUESTION.format(step=step, controls="\n".join(f"- {line}" for line in lines))


def _labelled(controls: list[Control]) -> dict[str, Control]:
    """Each label starts with its name's first word, since a held reply cannot take that back."""
    labels: dict[str, Control] = {}
    for control in controls:
        label = LEADING_MARKS.sub(r"\2 \1", control.name).strip()
        label = label.replace('"', "'")  # A small model will not write an escaped quote.
        label = label[:1].upper() + label[1:]
        if control.action == "press":
            label = f"Press {label}"
        elif control.action == "untick":
            label += " (turn off)"
        elif control.action == "tick" and Control("untick", control.name) in controls:
            label += " (keep on)"
        while label in labels or label == "None":
            label += f" ({control.action})"
        labels[label] = control
    return labels


def _described(control: Control, step: Step) -> str:
    """What a person would see besides the name. A hint is given only if it bears on the step."""
    facts, kind = control.facts, kind_of(control)
    if control.action == "type" and facts.get("type") in FIELD_TYPES:
        kind = f"{facts['type']} field"
    if facts.get("edited") and control.submits:
        kind += " of the filled-in form"
    elif facts.get("edited") and control.action == "type":
        kind += ", already filled in"
    elif has_option(step, control):
        kind += f', has "{step.value(control)}"'
    unmatched = stems_said(step, control) - stems(control.name)
    return ", ".join([kind, *[hint for hint in control.hints if stems(hint) & unmatched][:1]])
