"""Values for a drafted flow, good and bad, from what each field's HTML says that it takes."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from toolcourse.webtest.browser.view import Control
from toolcourse.webtest.spec import Refusal, Step

SAMPLES = {
    "email": "test$UNIQUE@example.com",
    "password": "Sample-pass-4821",
    "tel": "02079460000",
    "url": "https://example.com",
    "number": "1",
    "range": "1",
    "date": "2030-01-15",
    "time": "12:00",
    "datetime-local": "2030-01-15T12:00",
    "month": "2030-01",
    "week": "2030-W03",
    "color": "#336699",
}


@dataclass
class Change:
    refusal: Refusal
    why: str
    is_guess: bool = False  # Neither the page nor a trial says that the site refuses it.


def unquoted(name: str) -> str:
    """In a step, anything in quotes would be taken for text to type."""
    return re.sub(r"""["“”「」]|(?<!\w)'|'(?!\w)""", "", name)


def sample_for(field: Control) -> str:
    facts, kind = field.facts, _kind(field)
    if field.action == "choose":
        return str(next(iter(facts["options"]), ""))
    if kind in SAMPLES:
        return str(facts["min"] or facts["max"] or SAMPLES[kind])
    text = (
        "test$UNIQUE" if re.search("user|login", f"{field.name} {facts['name']}", re.I) else "Test"
    )
    longest = facts["maxLength"] if (facts["maxLength"] or 0) > 0 else None
    return text.ljust(facts["minLength"] or 0, "t")[:longest]


def step_for(field: Control) -> Step | None:
    if field.action == "tick":
        return Step(f"Tick {unquoted(field.name)}")
    if field.takes_text and (sample := sample_for(field)):
        verb = "Type" if field.action == "type" else "Choose"
        return Step(f'{verb} "{sample}" for {unquoted(field.name)}')
    return None


def changes_for(fields: list[Control]) -> list[Change]:
    changes = []
    for number, field in enumerate(fields, 1):
        facts, kind = field.facts, _kind(field)
        is_guess = not facts["required"]
        if field.action == "type":
            changes.append(Change(Refusal(number, ""), "Empty", is_guess))
        elif not facts["ticked"] and not (field.action == "choose" and facts["filled"]):
            changes.append(Change(Refusal(number, None), "Left out", is_guess))
        for limit, by in (("min", -1), ("max", 1)):
            if kind != "range" and (text := _beyond(facts[limit] or "", by)):
                changes.append(Change(Refusal(number, text), "Out of range"))
        if (facts["minLength"] or 0) > 1:
            short = SAMPLES["password"].ljust(facts["minLength"], "t")[: facts["minLength"] - 1]
            changes.append(Change(Refusal(number, short), "Too short"))
        if kind == "email":
            changes.append(
                Change(Refusal(number, "not-an-address"), "Not an address", kind != facts["type"])
            )
        if kind in ("password", "email") and number > 1 and _kind(fields[number - 2]) == kind:
            # Two passwords at the end of a form are a new one and its repeat.
            is_repeat = kind == "password" and not any(f.password for f in fields[number:])
            other = Refusal(number, f"x{SAMPLES[kind]}")
            changes.append(Change(other, "Does not match the field before", not is_repeat))
    return changes


def _kind(field: Control) -> str:
    if field.facts["role"] == "spinbutton":
        return "number"
    is_email = field.facts["type"] == "text" and re.search("e-?mail", field.name, re.I)
    return "email" if is_email else str(field.facts["type"])


def _beyond(limit: str, by: int) -> str:
    """One past a number or a date."""
    with suppress(ValueError):
        return f"{float(limit) + by:.10g}"
    with suppress(ValueError):
        return str(date.fromisoformat(limit) + timedelta(days=by))
    return ""
