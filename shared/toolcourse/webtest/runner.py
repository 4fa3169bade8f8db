"""Carry out steps in a fresh browser context, and keep the evidence."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from playwright.sync_api import Error

from toolcourse.webtest.origins import Origins
from toolcourse.webtest.session import Browser
from toolcourse.webtest.spec import Spec
from toolcourse.webtest.steps import Plan, Secret, Step
from toolcourse.webtest.tab import Site, Tab, Unclear

PASSED, FAILED, UNTESTED = "passed", "failed", "could not test"


@dataclass
class Outcome:
    """What became of one plan. No text in it holds a password."""

    plan: Plan
    verdict: str = PASSED
    seen: str = ""
    log: list[tuple[str, str]] = field(default_factory=list)  # Each step, and what it saw.
    screenshot: bytes = field(default=b"", repr=False)


@contextmanager
def fresh_tab(browser: Browser, origins: Origins, site: Site) -> Iterator[Tab]:
    """Whatever goes wrong with the browser itself comes out as Unclear, never as a verdict."""
    page = browser.new_page(origins)
    tab = Tab(page, site)
    try:
        yield tab
    except (Error, AssertionError, Unclear) as error:
        # A page that was denied its scripts or its sign-in service may only seem broken.
        check_stayed(tab, origins, strictly=not isinstance(error, AssertionError))
        if isinstance(error, Error):
            raise Unclear(f"The browser gave up: {error.message.splitlines()[0]}") from None
        raise
    finally:
        with suppress(Error):
            page.context.close()


def check_stayed(tab: Tab, origins: Origins, strictly: bool = False) -> None:
    """Raise Unclear if the tab, or with `strictly` any of its scripts, tried to leave."""
    for request in tab.requests:
        if origins.allows(request.url) or not request.url.startswith("http"):
            continue
        if strictly or tab.mattered(request):
            host = urlsplit(request.url).netloc
            raise Unclear(
                f"The page tried to reach {host}, which was blocked. "
                f"If that is yours too, add --allow-host {host}"
            ) from None


def perform(tab: Tab, steps: list[Step]) -> str:
    """Run the steps, and return what the last one saw."""
    seen = ""
    for method, *arguments in steps:
        values = [value.reveal() if isinstance(value, Secret) else value for value in arguments]
        seen = getattr(tab, str(method))(*values) or ""
    return seen


def run_plan(browser: Browser, origins: Origins, site: Site, spec: Spec, plan: Plan) -> Outcome:
    outcome = Outcome(plan)
    try:
        with fresh_tab(browser, origins, site) as tab:
            _follow(tab, spec, outcome)
            check_stayed(tab, origins)
    except (AssertionError, Unclear) as error:
        outcome.verdict = FAILED if isinstance(error, AssertionError) else UNTESTED
        outcome.seen = spec.redact(str(error))
        outcome.log[-1:] = [(step, outcome.seen) for step, _ in outcome.log[-1:]]
    return outcome


def _follow(tab: Tab, spec: Spec, outcome: Outcome) -> None:
    previous: Step = ("",)
    for step in outcome.plan.steps:
        # A last look at the private page should not take the place of the refusal as evidence.
        double_check = step[0] == "expect_closed" and str(previous[0]).startswith("expect")
        if double_check:
            outcome.screenshot = screenshot(tab, spec)
        outcome.log.append((describe(step, tab.site), ""))
        try:
            seen = spec.redact(perform(tab, [step]))
        except (AssertionError, Unclear):
            outcome.screenshot = screenshot(tab, spec)
            raise
        outcome.log[-1] = (outcome.log[-1][0], seen)
        outcome.seen = outcome.seen if double_check else seen
        previous = step
    outcome.screenshot = outcome.screenshot or screenshot(tab, spec)


def screenshot(tab: Tab, spec: Spec) -> bytes:
    """With every password on the page painted over, or nothing if that cannot be done."""
    passwords = spec.passwords()
    try:
        fields = tab.page.locator("input:not([type=password]), textarea")
        values = fields.evaluate_all("fields => fields.map(field => field.value)")
        masks = [fields.nth(n) for n, value in enumerate(values) if passwords.search(value)]
        masks += [frame.get_by_text(passwords) for frame in tab.page.frames]
        return tab.page.screenshot(type="jpeg", quality=60, mask=masks, mask_color="#777")
    except Error:
        return b""


def describe(step: Step, site: Site) -> str:
    """A step in plain words."""
    names = {site.username: "username", site.password: "password"}
    match step:
        case ("goto", *address):
            return f"Open {address[0] if address else 'the login page'}"
        case ("fill", str(selector), ""):
            return f"Leave the {names[selector]} empty"
        case ("fill", str(selector), value):
            shown = value if isinstance(value, Secret) else f'"{value}"'
            return f"In the {names[selector]} field, type {shown}"
        case ("click", str(selector)):
            return f"Click {selector.partition('[name=')[2].removesuffix(']') or selector}"
        case ("expect_field", str(selector), kept):
            return f"Expect the {names[selector]} to be {'kept' if kept else 'cleared'}"
        case ("press", _, key):
            return f"Press {key}"
        case ("expect_closed", address):
            return f"Open {address}, and expect it to be closed"
    verb, _, what = str(step[0]).replace("_", " ").partition(" ")
    return " ".join([f"{verb.capitalize()}: {what}", *map(str, step[1:])])
