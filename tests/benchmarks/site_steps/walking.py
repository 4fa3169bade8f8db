"""Walk an app by the right controls, and note what the agent would be offered at each step."""

import sys
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from playwright.sync_api import TimeoutError as PlaywrightTimeout

from tests.benchmarks.site_steps.serving import serve
from toolcourse.webtest import Control, Step, Unclear, open_tab
from toolcourse.webtest.offer import controls_for

ACTIONS = ("click", "type", "choose", "tick")
# 1 if a control is in a labelled element, 2 if it is around one, and 0 if neither.
NEARNESS = """([number, wanted]) => {
  const element = __toolcourse.element(number), parts = [element, ...element.labels || []];
  if (parts.some(part => wanted.some(each => each.contains(part)))) return 1;
  return parts.some(part => wanted.some(each => part.contains(each))) ? 2 : 0;
}"""


@dataclass
class Case:
    step: Step
    offered: list[Control]
    right: list[Control | None]  # Empty if the agent did not list the control, or could not use it.


def controls_on(tab, action, elements):
    """The controls that do what the label does, which for a box is to change it."""
    places, found = tab.places(), {0: [], 1: [], 2: []}
    for control, (frame, number) in places.items():
        changes_nothing = control.action == "tick" and Control("untick", control.name) in places
        is_that_kind = control.takes_text == (action in ("type", "choose"))
        is_usable = control.action != "press" and frame == tab.page.main_frame
        if is_usable and is_that_kind and not changes_nothing:
            found[frame.evaluate(NEARNESS, [number, elements])].append(control)
    return found[1] or found[2]


def take_step(tab, label):
    """What the agent sees for this step. The page is then moved on by the right control."""
    step, action = Step(label["say"]), next((each for each in ACTIONS if each in label), None)
    if action is None:
        return Case(step, controls_for(step, tab.controls()), [None])
    wanted = tab.page.locator(label[action]).locator("visible=true")
    wanted.first.wait_for()
    tab.settle()
    offered, elements = controls_for(step, tab.controls()), wanted.element_handles()
    right = [control for control in controls_on(tab, action, elements) if control in offered]
    try:
        if not right:
            raise Unclear(f"Its control is not among: {', '.join(map(str, offered))}")
        tab.act(right[0], step.value(right[0]))
        if not has_worked(tab, label):
            raise Unclear(f"Using {right[0]} did not bring the text that follows it.")
    except Unclear as obstacle:
        print(f"Not done by the agent: {step.text}. {obstacle}", file=sys.stderr)
        right = []
        act_with_playwright(tab.page, wanted.first, action, step)
        assert has_worked(tab, label), f"The label of this step is wrong: {step.text}"
    tab.settle()
    return Case(step, offered, right)


def has_worked(tab, label):
    try:
        if "then" in label:
            tab.page.get_by_text(label["then"]).locator("visible=true").first.wait_for()
    except PlaywrightTimeout:
        return False
    return True


def act_with_playwright(page, element, action, step):
    if action == "type":
        element.fill(step.quotes[0])
    elif action != "choose":
        element.click()
    elif element.evaluate("element => element.matches('select')"):
        element.select_option(label=step.quotes[0])
    else:
        element.click()
        page.get_by_text(step.quotes[0], exact=True).locator("visible=true").last.click()


def walk(app, flow):
    with serve(*app) as url, closing(open_tab(url)) as tab:
        tab.goto(flow["start"])
        return [tab.run(partial(take_step, label=label)) for label in flow["steps"]]
