"""Draft a spec from a page: a flow for each form, and the changes that it should refuse."""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, replace

from toolcourse.errors import CourseError
from toolcourse.webtest.agent import check_site
from toolcourse.webtest.browser.origins import Origins
from toolcourse.webtest.browser.session import new_tab
from toolcourse.webtest.browser.view import Control, Unclear
from toolcourse.webtest.finding import FAILED, PASSED, UNTESTED
from toolcourse.webtest.plan import Plan
from toolcourse.webtest.report import Report
from toolcourse.webtest.samples import Change, changes_for, step_for, unquoted
from toolcourse.webtest.spec import Flow, Spec, Step
from toolcourse.webtest.walk import Move, Walk

HEADER = "# A draft. Check the values, the text to expect and the refusals, and make them yours."
ACCOUNT_HINT = """\
# To sign in, put your own username in its step, type "$MY_PASSWORD" as the password, and add:
# accounts: [{username: NAME, password_env: MY_PASSWORD}]"""


@dataclass
class DraftedForm:
    flow: Flow
    controls: list[Control]  # One for each step.
    changes: list[Change]
    note: str = "Fill in the text that shows that it worked."

    @property
    def needs_account(self) -> bool:
        fields = [control for control in self.controls if control.action == "type"]
        return len(fields) <= 2 and sum(control.password for control in fields) == 1


@dataclass
class Draft:
    origins: Origins
    forms: list[DraftedForm]

    def submissions(self) -> str:
        """What `try_out` would send to the site. Empty if it would send nothing."""
        lines = []
        for form in self.forms:
            if not form.needs_account:
                lines.append(f"{form.flow.name}, up to three times as it is:")
                lines += [f"  {step.text}" for step in form.flow.steps]
                lines += [f"  and once with {change.refusal}" for change in form.changes]
        return "\n".join("".join(filter(str.isprintable, line)) for line in lines)

    def try_out(self, plan: Plan, progress: Callable[[str], None] = print) -> Report:
        """Submit the forms, to learn what to expect and which refusals hold."""
        for form in self.forms:
            if not form.needs_account:
                progress(f"Trying: {form.flow.name}")
                self._learn_expect(form)
        self.propose(plan)
        flows = [replace(f.flow, refuses=tuple(c.refusal for c in f.changes)) for f in self.forms]
        url, hosts = self.origins.url, self.origins.hosts
        report = check_site(
            url, Spec(tuple(flows)), plan=plan, allow_hosts=hosts, progress=progress
        )
        refusals = [finding for finding in report.findings if finding.kind == "refusal"]
        changes = [change for form in self.forms for change in form.changes]
        for change, finding in zip(changes, refusals, strict=True):
            change.is_guess = change.is_guess and finding.verdict != PASSED
        # The text to expect is our guess, so nothing has a verdict until the user has read it.
        for finding in report.findings:
            if finding.verdict != UNTESTED:
                outcome = "fail" if finding.verdict == FAILED else "pass"
                finding.withhold(f"As drafted, this would {outcome}. {finding.reason}")
        return report

    def propose(self, plan: Plan) -> None:
        """The controls are known already, so the drafted steps need no model."""
        for form in self.forms:
            plan.keep_flow(form.flow, form.controls, "proposed")

    def text(self) -> str:
        lines = [HEADER, *([ACCOUNT_HINT] if any(f.needs_account for f in self.forms) else [])]
        lines.append("flows:")
        for form in self.forms:
            flow = form.flow
            lines += [f"  - name: {_scalar(flow.name)}", f"    start: {_scalar(flow.start)}"]
            lines += ["    steps:", *(f"      - {_scalar(step.text)}" for step in flow.steps)]
            lines += [f"    expect: {_scalar(flow.expect)}  # {form.note}", "    refuses:"]
            lines += map(_refusal_line, form.changes)
        return "\n".join(lines) + "\n"

    def _learn_expect(self, form: DraftedForm) -> None:
        pairs = zip(form.flow.steps, form.controls, strict=True)
        moves = [Move(control, step.value(control)) for step, control in pairs]
        with closing(new_tab(self.origins)) as tab:
            try:
                walk = Walk(tab, form.flow.start, "", {}).follow(moves)
                tab.rest()
            except Unclear as obstacle:
                form.note += f" The sample values did not get through: {obstacle}"
                return
            view, traffic = tab.look(), tab.traffic
            only_asks = bool(traffic.sent) and all(sent.method == "GET" for sent in traffic.sent)
            is_gone = not set(form.controls) <= set(tab.controls())
            new = [
                line
                for wanted in ("heading", "text")
                for line, kind in view.lines.items()
                if kind == wanted and line not in walk.before.lines
            ]
            # Up to the first part that will be different next time.
            steady = [re.split(rf"\S*(\d|{walk.unique})", line)[0].strip() for line in new]
            expect = next((line for line in steady if line and line not in walk.before.text), "")
            # A form that is still there may be showing an error, which must not become `expect`.
            if expect and traffic.status < 400 and (is_gone or only_asks):
                form.flow = replace(form.flow, expect=expect)
                form.note = "Taken from the page. Check that it means success."
            else:
                form.note += f" With the sample values, {walk.describe()}"


def draft_spec(url: str, allow_hosts: Iterable[str] = ()) -> Draft:
    """Read the page and draft its flows. Nothing is submitted."""
    origins = Origins.around(url, allow_hosts)
    with closing(new_tab(origins)) as tab:
        try:
            tab.goto()
            tab.rest()
        except Unclear as obstacle:
            raise CourseError(f"Cannot read the page. {obstacle}") from None
        controls = tab.controls()
    start = re.sub(r"^\w+://[^/?#]+", "", url) or "/"
    forms: list[DraftedForm] = []
    for place in dict.fromkeys(control.form for control in controls):
        own = [control for control in controls if control.form == place]
        if form := _draft_form(own, start, [each.flow.name for each in forms]):
            forms.append(form)
    if not forms:
        raise CourseError("The page has no form to fill in. Try another, or write a spec by hand.")
    return Draft(origins, forms)


def _draft_form(controls: list[Control], start: str, names: list[str]) -> DraftedForm | None:
    fields: list[Control] = []
    for control in controls:
        is_radio = control.facts.get("type") == "radio"
        is_second = is_radio and any(f.facts["name"] == control.facts["name"] for f in fields)
        if step_for(control) and not is_second:
            fields.append(control)
    # Boxes alone, outside any form, select a table's rows, and the next button may delete them.
    if not fields or all(field.action == "tick" and field.form[1] < 0 for field in fields):
        return None
    later = [c for c in controls[controls.index(fields[-1]) :] if c.action == "click"]
    buttons = [c for c in later if c.submits] or [c for c in later if not c.link]
    submit = buttons[0] if buttons else Control("press", "Enter")
    steps = [step for field in fields if (step := step_for(field))]
    steps.append(Step(f"{submit.action.capitalize()} {unquoted(submit.name)}"))
    name = submit.name if buttons else fields[0].name
    name += f" {len(names) + 1}" if name in names else ""
    return DraftedForm(Flow(name, start, tuple(steps), ""), [*fields, submit], changes_for(fields))


def _scalar(text: str) -> str:
    """As it is where YAML would read it so, and otherwise in quotes."""
    is_plain = re.fullmatch(r"[\w/][^:#]*", text) and text == text.strip() and text.isprintable()
    return text if is_plain else json.dumps(text, ensure_ascii=False)


def _refusal_line(change: Change) -> str:
    text = change.refusal.text
    what = "skip: true" if text is None else f"text: {json.dumps(text, ensure_ascii=False)}"
    line = f"- {{step: {change.refusal.step}, {what}}}  # {change.why}"
    if change.is_guess:
        return f"      # {line}. The page does not say that it must be refused."
    return f"      {line}"
