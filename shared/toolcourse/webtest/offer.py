"""Narrow and order a page's controls for a step, before a model is asked."""

import re
from difflib import SequenceMatcher

from toolcourse.webtest.browser.view import Control, contains
from toolcourse.webtest.rank import likelihoods
from toolcourse.webtest.spec import Step

MAX_CONTROLS = 60
ENTER_KEY = re.compile("enter|return|回车", re.I)


def controls_for(step: Step, controls: list[Control], secret: bool = False) -> list[Control]:
    """The controls that could do this step. The fewer there are, the less can go wrong."""
    controls = [control for control in controls if not control.facts.get("behind")] or controls
    if secret:
        controls = [control for control in controls if control.password]
    elif step.quotes:
        # Quoted text is either typed or names the control. It is never just dropped.
        controls = [control for control in controls if control.takes_text or _quotes(step, control)]
    else:
        controls = [control for control in controls if not control.takes_text]

    # Enter sends a form by its first button, which need not be the one that the step means.
    if any(control.submits for control in controls) and not ENTER_KEY.search(step.text):
        controls = [control for control in controls if control.action != "press"]
    return list(likelihoods(step, controls))[:MAX_CONTROLS]


def rival_of(chosen: Control, step: Step, unused: set[Control]) -> Control | None:
    """Another field whose name fits the step as well. It gives no verdict: it makes us ask."""
    fields = [c for c in unused if c.action == chosen.action and c.action != "click"]
    best = max(sorted(fields, key=str), key=lambda field: _likeness(step, field), default=None)
    return best if best and _likeness(step, best) >= _likeness(step, chosen) else None


def _quotes(step: Step, control: Control) -> bool:
    return any(contains(control.name.casefold(), quoted.casefold()) for quoted in step.quotes)


def _likeness(step: Step, control: Control) -> int:
    matcher = SequenceMatcher(None, step.text.casefold(), control.name.casefold())
    return matcher.find_longest_match().size
