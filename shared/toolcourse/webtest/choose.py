"""The model's one job in a flow: say which of the page's controls a step means."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from toolcourse.webtest.browser.view import Control
from toolcourse.webtest.spec import Step

if TYPE_CHECKING:
    from openai import OpenAI

Chooser = Callable[[Step, list[Control]], Control | None]
# The step comes twice, so that the model reads the list with it in mind. Worked examples, or
# reasons before the answer, made the reference model's choices worse.
QUESTION = """The user wants to: {step}

The web page has these controls:
{controls}

The user wants to: {step}

Which control should they use? It may be worded differently. Reply in JSON: \
{{"control": its name}}. Only if the page has no such feature at all, reply \
{{"control": "none"}}."""
ROLES = {
    "link": "link",
    "tab": "tab",
    "option": "option",
    "menuitem": "menu item",
    "columnheader": "column heading, sorts the table",
}
FIELD_TYPES = ("date", "time", "number", "search", "email", "password")


def model_chooser(client: "OpenAI", model: str) -> Chooser:
    """A chooser that asks a model for one call, held to the controls or "none".

    The call is forced and there is one tool, so the model writes only its argument.
    """
    from toolcourse.forms import fill_form, strict_object  # A saved plan loads no model code.

    def choose(step: Step, controls: list[Control]) -> Control | None:
        labels = _labelled(controls)
        lines = [f"- {label} [{_kind(control, step)}]" for label, control in labels.items()]
        question = QUESTION.format(controls="\n".join(lines), step=step.text)
        schema = strict_object(control={"type": "string", "enum": [*labels, "none"]})
        reply = fill_form(client, model, schema, question)
        return labels.get(reply["control"]) if reply else None

    return choose


def _labelled(controls: list[Control]) -> dict[str, Control]:
    """Each label starts with the name, since a held reply cannot take back its first word."""
    labels: dict[str, Control] = {}
    for control in controls:
        label = control.name.replace('"', "'")  # A small model will not write an escaped quote.
        if control.action == "press":
            label = f"Press {label}"
        elif control.action == "untick":
            label += " (turn off)"
        elif control.action == "tick" and Control("untick", control.name) in controls:
            label += " (keep on)"
        while label in labels or label == "none":
            label += f" ({control.action})"
        labels[label] = control
    return labels


def _kind(control: Control, step: Step) -> str:
    """What a person would see besides the name. It holds no text from the page."""
    facts = control.facts
    match control.action:
        case "type":
            kind = f"{facts['type'] if facts.get('type') in FIELD_TYPES else 'text'} field"
            return f"{kind}, already filled in" if facts.get("edited") else kind
        case "choose":
            value = step.value(control)
            has_it = value.casefold() in map(str.casefold, facts.get("options", []))
            return f'drop-down list, has "{value}"' if has_it else "drop-down list"
        case "click" if control.submits:
            return "button, submits the form" if facts.get("edited") else "submit button"
        case "click":
            return ROLES.get(facts.get("role", ""), "button")
        case "press":
            return "key"
    return "option" if facts.get("type") == "radio" else "checkbox"
