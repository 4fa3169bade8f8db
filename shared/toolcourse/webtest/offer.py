"""Narrow and order a page's controls for a step, before a model is asked."""

import re
from collections import Counter
from difflib import SequenceMatcher

from toolcourse.webtest.browser.view import Control, contains
from toolcourse.webtest.spec import Step

MAX_CONTROLS = 60
ENTER_KEY = re.compile("enter|return|回车", re.I)
WORD = re.compile(r"[一-鿿]|[^\W_一-鿿]+")  # Chinese has no spaces, so each character counts.
SMALL_WORDS = """a an as at by for from go her his i in is it its my of on open or the them this to
with"""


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
    return _likeliest_first(step, controls)[:MAX_CONTROLS]


def rival_of(chosen: Control, step: Step, unused: set[Control]) -> Control | None:
    """Another field whose name fits the step as well. It gives no verdict: it makes us ask."""
    fields = [c for c in unused if c.action == chosen.action and c.action != "click"]
    best = max(sorted(fields, key=str), key=lambda field: _likeness(step, field), default=None)
    return best if best and _likeness(step, best) >= _likeness(step, chosen) else None


def _quotes(step: Step, control: Control) -> bool:
    return any(contains(control.name.casefold(), quoted.casefold()) for quoted in step.quotes)


def _likeliest_first(step: Step, controls: list[Control]) -> list[Control]:
    """A small model leans to the top of a list, and a long list must be cut somewhere."""
    uses = Counter(stem for name in {c.name for c in controls} for stem in _stems(name))

    def likelihood(control: Control) -> float:
        said = _stems(step.text.replace(f'"{step.value(control)}"', ""))
        # A word that few controls have says more.
        score = sum(1 / uses[stem] for stem in sorted(said & _stems(control.name)))
        if control.facts.get("edited"):
            score += 1 if control.submits else -0.2
        score += 0.2 if control.facts.get("isNew") else 0
        return score - (0.1 if control.facts.get("aside") else 0)

    return sorted(controls, key=likelihood, reverse=True)


def _stems(text: str) -> set[str]:
    words = set(WORD.findall(text.casefold())) - set(SMALL_WORDS.split())
    return {word[:5].rstrip("s") for word in words}


def _likeness(step: Step, control: Control) -> int:
    matcher = SequenceMatcher(None, step.text.casefold(), control.name.casefold())
    return matcher.find_longest_match().size
