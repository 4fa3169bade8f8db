"""Four browser tools for a model to call as it pleases. Lesson 13 shows why that is not enough."""

from collections.abc import Callable, Iterable
from typing import Literal, Self
from urllib.parse import urljoin

from playwright.sync_api import Error
from pydantic import BaseModel, Field

from toolcourse.webtest.controls import find_login_form, list_controls, selector_for
from toolcourse.webtest.origins import Origins
from toolcourse.webtest.runner import check_stayed
from toolcourse.webtest.session import Browser
from toolcourse.webtest.spec import Spec
from toolcourse.webtest.tab import Site, Tab, Unclear

MAX_STEPS = 10
MAX_LINES = 30
KEYS = ("Enter", "Tab", "Escape")


class Step(BaseModel):
    action: Literal["fill", "click", "press", "goto"]
    target: str = Field(description="A control's name, or a path for goto")
    text: str = Field("", description="What to type, or the key to press")


class BrowserTools:
    """One tab on one site. Results show paths, never the port, and never a password."""

    def __init__(self, url: str, spec: Spec, allow_hosts: Iterable[str] = ()) -> None:
        self.origins, self.spec = Origins.around(url, allow_hosts), spec
        self.browser = Browser()
        self._tab: Tab | None = None

    @property
    def tools(self) -> list[Callable[..., str]]:
        return [self.open_browser, self.analyze_page, self.execute_script, self.check_result]

    def open_browser(self, path: str) -> str:
        """Open a page of the site, such as /login, as a new visitor."""

        def job() -> str:
            # Not `fresh_tab`: left open, it would close during garbage collection, and hang.
            if self._tab:
                self._tab.page.context.close()
            self._tab = Tab(self.browser.new_page(self.origins), Site(self.origins.url))
            return self._do(self._tab, Step(action="goto", target=path, text=""))

        return self._run(job)

    def analyze_page(self) -> str:
        """List the fields, buttons and links on the open page."""
        controls = self.browser.run(lambda: list_controls(self._current().page))
        shown = [repr(control)[:100] for control in controls if control.visible]
        return self.spec.redact("\n".join(shown[:MAX_LINES]))

    def execute_script(self, steps: list[Step]) -> str:
        """Fill in fields and click buttons on the open page. Example steps:
        [{"action": "fill", "target": "Search", "text": "tea"}, {"action": "click", "target": "Go"}]
        """
        if len(steps) > MAX_STEPS:
            raise ValueError(f"A script has at most {MAX_STEPS} steps.")
        checked = [Step.model_validate(step) for step in steps]
        return self._run(lambda: "\n".join(self._do(self._current(), step) for step in checked))

    def check_result(self, text: str) -> str:
        """Check whether the open page shows this text."""

        def job() -> str:
            tab = self._current()
            shown = self.spec.redact(" | ".join(tab.look().lines))
            found = "Found" if text.casefold() in shown.casefold() else "Not found"
            return f"{found}. {tab.path} shows: {shown[:300]}"

        return self._run(job)

    def close(self) -> None:
        self.browser.close()
        self._tab = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def _current(self) -> Tab:
        if self._tab is None:
            raise ValueError("No page is open. Call open_browser first.")
        return self._tab

    def _run(self, job: Callable[[], str]) -> str:
        try:
            return self.spec.redact(self.browser.run(job))
        except (Error, Unclear) as error:
            raise ValueError(self.spec.redact(str(error).splitlines()[0])) from None

    def _do(self, tab: Tab, step: Step) -> str:
        tab.requests.clear()
        try:
            done = self._act(tab, step)
        finally:
            check_stayed(tab, self.origins)
        return done

    def _act(self, tab: Tab, step: Step) -> str:
        if step.action == "goto":
            if not self.origins.allows(urljoin(self.origins.url, step.target)):
                raise ValueError("Only this site may be opened. Give a path, such as /login.")
            tab.goto(step.target)
            return f"Opened {tab.path} (HTTP {tab.status})."
        controls = [control for control in list_controls(tab.page) if control.visible]
        control = next((c for c in controls if c.name.casefold() == step.target.casefold()), None)
        if control is None:
            names = ", ".join(control.name[:40] for control in controls[:MAX_LINES])
            raise ValueError(
                self.spec.redact(f"No control is named {step.target!r}. Use: {names}.")
            )
        selector = selector_for(tab.page, control)
        if step.action == "fill":
            # The model writes $NAME; the password goes in here, and only into a password field.
            secrets = {f"${a.password_env}": a.password for a in self.spec.accounts}
            form = find_login_form(controls)
            if step.text in secrets and not (form and form.password == control):
                raise ValueError("A password may be typed only into the password field.")
            tab.fill(selector, secrets.get(step.text, step.text))
            return f"Filled {control.name}."
        if step.action == "click":
            tab.click(selector)
        elif step.text in KEYS:
            tab.press(selector, step.text)
        else:
            raise ValueError(f"The key must be one of {', '.join(KEYS)}.")
        return f"{step.action.capitalize()}ed {control.name}; now on {tab.path}."
