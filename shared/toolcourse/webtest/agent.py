"""The test agent: the model proposes cases, and only assertions in a browser decide."""

import re
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from typing import Self, TypedDict

from langchain_core.language_models import BaseChatModel
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langsmith import tracing_context

from toolcourse.errors import CourseError
from toolcourse.webtest.campaign import Campaign
from toolcourse.webtest.cases import Case, propose
from toolcourse.webtest.controls import Control, Form, find_login_form, list_controls
from toolcourse.webtest.origins import Origins
from toolcourse.webtest.report import Finding, Report
from toolcourse.webtest.runner import Outcome, fresh_tab
from toolcourse.webtest.session import Browser
from toolcourse.webtest.spec import Spec
from toolcourse.webtest.steps import Rehearsal
from toolcourse.webtest.tab import PATIENCE, Site, Tab, Unclear
from toolcourse.webtest.validate import Reading, validate

MAX_ROUNDS = 2


class State(TypedDict, total=False):
    url: str
    controls: list[Control]
    form: Form
    site: Site
    proposals: list[list[Case]]  # Like `readings`, one entry a rule.
    rounds: int
    readings: list[Reading]
    rehearsal: Rehearsal | None
    outcomes: list[Outcome]
    findings: list[Finding]
    report: Report


class SiteTester:
    """The graph's nodes, and what they share: a model, a spec and a browser."""

    def __init__(
        self,
        llm: BaseChatModel,
        spec: Spec,
        allow_hosts: Iterable[str] = (),
        progress: Callable[[str], None] = lambda line: None,
    ) -> None:
        self.llm, self.spec, self.allow_hosts = llm, spec, tuple(allow_hosts)
        self.progress = progress
        self.browser = Browser()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.browser.close()

    def open_page(self, state: State) -> State:
        """Load the page, wait for its scripts to draw a form, and list its controls."""

        def job() -> State:
            with self._tab(Site(state["url"])) as tab:
                tab.goto()
                tab.wait_for(lambda _: tab.status >= 400 or _form_on(tab), PATIENCE)
                if (form := _form_on(tab)) is None:
                    raise Unclear(
                        f"It has no login form with a password field (HTTP {tab.status})."
                    )
                site = form.as_site(tab.page, state["url"])
                return {"controls": list_controls(tab.page), "site": site}

        Origins.around(state["url"], self.allow_hosts)  # Refuse before a browser even starts.
        try:
            return self.browser.run(job)
        except Unclear as error:
            reason = str(error)
            if code := re.search(r"ERR_\w+", reason):
                reason = f"It could not be reached ({code[0]}). Is the site running?"
            raise CourseError(self.spec.redact(f"Cannot test {state['url']}. {reason}")) from None

    def analyse(self, state: State) -> State:
        """Pick out the login form, and see that the spec's accounts fit it."""
        form = find_login_form(state["controls"])
        if form is None:
            raise CourseError("The page has no login form with a password field.")
        if form.username and not all(account.username for account in self.spec.accounts):
            raise CourseError("The form asks for a username, so every account needs a username.")
        return {"form": form}

    def write_cases(self, state: State) -> State:
        """Ask the model about each rule, or again about those whose cases were rejected."""
        proposals = list(state.get("proposals") or [[] for _ in self.spec.rules])
        for number, rule in enumerate(self.spec.rules):
            reading = state["readings"][number] if "readings" in state else None
            if reading is None or reading.retry:
                self.progress(f"Asking the model about rule {number + 1} of {len(proposals)}")
                if reading is None:
                    proposals[number] = propose(self.llm, rule, self.spec)
                else:
                    note = reading.note or reading.gap
                    more = propose(self.llm, rule, self.spec, reading.retry, note)
                    proposals[number] = reading.cases + more
        return {"proposals": proposals, "rounds": state.get("rounds", 0) + 1}

    def validate(self, state: State) -> State:
        """Keep only the cases that exercise their rule and can be done on this page."""
        labels = [control.name for control in state["controls"]]
        has_username = state["form"].username is not None
        readings = [
            validate(rule, cases, self.spec, has_username, labels)
            for rule, cases in zip(self.spec.rules, state["proposals"], strict=True)
        ]
        return {"readings": readings}

    def next_step(self, state: State) -> str:
        again = state["rounds"] < MAX_ROUNDS and any(r.retry for r in state["readings"])
        return "write_cases" if again else "run_cases"

    def run_cases(self, state: State) -> State:
        """Learn what signing in looks like, then run each case in a fresh browser context."""
        if not any(reading.cases for reading in state["readings"]):
            return {"rehearsal": None, "outcomes": []}
        origins = Origins.around(state["url"], self.allow_hosts)
        run = Campaign(self.browser, origins, self.spec, self.progress)
        rehearsal, outcomes = run.everything(state["site"], state["form"], state["readings"])
        return {"rehearsal": rehearsal, "outcomes": outcomes}

    def check(self, state: State) -> State:
        """Give every rule a verdict from its cases' assertions."""
        findings = [
            Finding.of(reading, [o for o in state["outcomes"] if o.plan.rule == number])
            for number, reading in enumerate(state["readings"])
        ]
        return {"findings": findings}

    def report(self, state: State) -> State:
        model = getattr(self.llm, "model_name", "a model")
        return {
            "report": Report(state["site"], model, state["findings"], state["rehearsal"], self.spec)
        }

    def graph(self) -> CompiledStateGraph[State, None, State, State]:
        graph = StateGraph(State)
        graph.add_sequence([self.open_page, self.analyse, self.write_cases, self.validate])
        graph.add_sequence([self.run_cases, self.check, self.report])
        graph.add_edge(START, "open_page")
        graph.add_conditional_edges("validate", self.next_step, ["write_cases", "run_cases"])
        graph.add_edge("report", END)
        return graph.compile()

    def test(self, url: str) -> Report:
        # The state holds the accounts, so it must not be sent to a tracing service.
        with tracing_context(enabled=False):
            report: Report = self.graph().invoke({"url": url})["report"]
        return report

    def _tab(self, site: Site) -> AbstractContextManager[Tab]:
        return fresh_tab(self.browser, Origins.around(site.url, self.allow_hosts), site)


def _form_on(tab: Tab) -> Form | None:
    return find_login_form(list_controls(tab.page))
