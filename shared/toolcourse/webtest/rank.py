"""How likely a step is to mean each control. This orders what a model is shown, and no more."""

import re
from collections import Counter
from itertools import pairwise
from math import log1p

from toolcourse.webtest.browser.view import Control
from toolcourse.webtest.spec import Step

WORD = re.compile(r"[一-鿿]|\d+|[^\W\d_一-鿿]+")  # Chinese has no spaces, so each character counts.
SMALL_WORDS = """a an and as at by for from go her his i in is it its my of on open or that the them
this to with"""
# A step and its button often share their noun with a link, and differ in the verb.
VERBS = [
    "add create new",
    "delete remove",
    "edit change modify update",
    "show view",
    "search find",
    "save submit",
]
# Each kind of control, with the words that a step uses for it.
KINDS = {
    "text field": "type enter write fill",
    "drop-down list": "choose select pick",
    "checkbox": "tick check box select",
    "ticked checkbox": "untick uncheck off disable",
    "option": "tick check choose select pick",
    "submit button": "submit save send confirm apply",
    "column heading, sorts the table": "sort order",
    "tab": "tab",
    "button, opens a menu or section": "menu expand section",
}
ROLES = {
    "link": "link",
    "tab": "tab",
    "option": "option",
    "menuitem": "menu item",
    "columnheader": "column heading, sorts the table",
}


def likelihoods(step: Step, controls: list[Control]) -> dict[Control, float]:
    """The likeliest comes first. The weights were fitted to the benchmark's development steps."""
    names = {control.name for control in controls}
    uses = Counter(stem for name in names for stem in stems(name))
    hint_uses = Counter(stem for c in controls for stem in stems(c.name, *c.hints))
    verb = stems(*step.text.split()[:1], *re.findall(r"\bnew\b", step.text))
    verb = verb.union(*(alike for alike in map(stems, VERBS) if alike & verb))

    def likelihood(control: Control) -> float:
        said, name, facts = stems_said(step, control), stems(control.name), control.facts
        own = stems(control.name.split(" (")[0])  # Without what tells it from its twins.
        hints, kind = stems(*control.hints) - name, stems(KINDS.get(kind_of(control), "")) - name
        has_it = has_option(step, control)
        return float(
            # A word that few controls have says more.
            2.4 * sum(uses[stem] ** -0.5 for stem in sorted(said & name))
            + 2.2 * sum(hint_uses[stem] ** -0.5 for stem in sorted(said & hints))
            + 2.2 * len((said | verb) & own) / max(len(own), 1)
            - 0.6 * log1p(len(name - said))
            + 1.5 * bool(verb & own)
            + 2.5 * bool(said & kind)
            + (0 if has_it is None else 2 if has_it else -1.5)
            + (2 if control.submits else -1.5) * facts.get("edited", False)
            + 1.5 * facts.get("isNew", False)
            - (2.5 if control.takes_text else 1) * facts.get("aside", False)
            - 0.7 * (control.link or control.action == "press")
            - 1.2 * (control.action == "tick" and facts.get("ticked", False))
        )

    scores = {control: likelihood(control) for control in controls}
    return dict(sorted(scores.items(), key=lambda item: -item[1]))


def kind_of(control: Control) -> str:
    facts = control.facts
    match control.action:
        case "type":
            return "text field"
        case "choose":
            return "drop-down list"
        case "press":
            return "key"
        case "untick":
            return "ticked checkbox"
        case "tick":
            return "option" if facts.get("type") == "radio" else "checkbox"
    if control.submits:
        return "submit button"
    role = facts.get("role", "")
    if facts.get("opens") and role not in ("tab", "columnheader"):
        return "button, opens a menu or section"
    return ROLES.get(role, "button")


def has_option(step: Step, control: Control) -> bool | None:
    """Whether a list has what the step quotes. None if its options are not known."""
    options = [option.casefold() for option in control.facts.get("options", [])]
    return step.value(control).casefold() in options if options else None


def stems_said(step: Step, control: Control) -> set[str]:
    """The step's words, without the text that it types. "Log in" also says "login"."""
    text = step.text.replace(f'"{step.value(control)}"', "")
    pairs = [first + second for first, second in pairwise(text.split()) if len(first) < 5]
    return stems(text, *pairs)


def stems(*texts: str) -> set[str]:
    words = set(WORD.findall(" ".join(texts).casefold())) - set(SMALL_WORDS.split())
    return {word[:5].rstrip("s") for word in words}
