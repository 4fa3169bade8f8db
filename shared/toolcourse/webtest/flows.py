"""Test a flow and its refusals, so that a wrong choice of control is never a wrong verdict."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from toolcourse.webtest.browser.origins import Origins
from toolcourse.webtest.browser.tab import MAX_MENUS
from toolcourse.webtest.browser.view import Control, Unclear, Unusable
from toolcourse.webtest.choose import Chooser
from toolcourse.webtest.export import flow_code, refusal_code
from toolcourse.webtest.finding import FAILED, PASSED, Finding, judging
from toolcourse.webtest.offer import controls_for, rival_of
from toolcourse.webtest.plan import Plan
from toolcourse.webtest.refusal import expect_refused
from toolcourse.webtest.spec import Flow, Refusal, Spec, Step
from toolcourse.webtest.walk import Gone, Move, Walk


@dataclass
class FlowTester:
    origins: Origins
    spec: Spec
    plan: Plan
    choose: Chooser | None
    progress: Callable[[str], None]

    def test_all(self) -> list[Finding]:
        """Every good flow goes first, since a refusal may lock an account or empty a shelf."""
        results = [Finding(flow.name, "flow") for flow in self.spec.flows]
        walks = list(map(self._test_good_flow, self.spec.flows, results))
        findings = []
        for flow, result, good in zip(self.spec.flows, results, walks, strict=True):
            findings += [result, *self._test_refusals(flow, good)]
        return findings

    def _test_refusals(self, flow: Flow, good: Walk | None) -> list[Finding]:
        findings = [
            Finding(f"{flow.name} is refused: {r}", "refusal", risk=1) for r in flow.refuses
        ]
        for refusal, finding in zip(flow.refuses, findings, strict=True):
            if good is None:
                finding.reason = "A refusal proves nothing until its good flow passes."
                finding.follows = flow.name
            else:
                self._test_refusal(flow, good, refusal, finding)
        if good and any(finding.verdict == PASSED for finding in findings):
            self._control_run(flow, good, findings)
        return findings

    def _test_good_flow(self, flow: Flow, finding: Finding) -> Walk | None:
        self.progress(f"Flow: {flow.name}")
        if not flow.expect:
            finding.reason = "Its `expect` is empty. Give the text that shows that it worked."
            return None
        is_saved, moves, walk = self.plan.vouches_for(flow), [], None
        with judging(finding, self.origins, self.spec) as tab:
            walk = Walk(tab, flow.start, flow.expect, self.spec.variables)
            for index, step in enumerate(flow.steps):
                try:
                    control = self._control_for(flow, index, walk, finding)
                    moves.append(Move(control, step.value(control)))
                    finding.log.append(f"{step.text} → {control}")
                    walk.make(moves[-1], is_last=index + 1 == len(flow.steps))
                except Unclear as obstacle:
                    where = f"Stopped at step {index + 1} ({step.text}). {obstacle}"
                    is_fault = isinstance(obstacle, Unusable) or tab.traffic.status >= 500
                    problem = AssertionError if is_fault else Unclear
                    raise problem(f"{where} {walk.describe()}") from None
            walk.expect_reached()
            finding.reason = f'"{flow.expect}" appeared.'
        controls = [self._hidden(move.control) for move in moves]
        if finding.verdict == PASSED:
            self.plan.keep_flow(flow, controls, "passed")
        elif finding.verdict == FAILED and finding.healed:
            finding.withhold(f"{finding.reason} The control found in its place may be wrong.")
        elif finding.verdict == FAILED and not is_saved:
            advice = "This flow has never passed, so a step may have been misread."
            if len(moves) == len(flow.steps):
                self.plan.keep_flow(flow, controls, "proposed")
                advice += " If its controls are right, run with --accept, and it will fail."
            finding.withhold(f"{finding.reason} {advice}")
        if finding.verdict in (PASSED, FAILED):
            finding.code = flow_code(flow, self.plan)
        return walk if finding.verdict == PASSED else None

    def _control_for(self, flow: Flow, index: int, walk: Walk, finding: Finding) -> Control:
        """The plan's control if it is still there, and otherwise the model's choice."""
        step, saved = flow.steps[index], self.plan.control_for(flow, index)
        if saved and self.choose and self.plan.flows[flow.name].status == "proposed":
            saved = None  # It has never worked, so it is worth asking again.
        try:
            found = walk.find(saved) if saved else self._ask(step, walk)
        except Gone as gone:
            if self.choose is None:
                raise Unclear(f"{gone} A live model could look for it again.") from None
            found = self._ask(step, walk)
        if saved and found != saved:
            finding.healed.append(f'Step {index + 1}: "{saved}" has gone, so "{found}" was used.')
        return found

    def _ask(self, step: Step, walk: Walk) -> Control:
        if self.choose is None:
            raise Unclear("A new step needs a live model to find its control: `toolcourse model`.")
        walk.tab.settle()
        offered: set[Control] = set()
        for menu in range(MAX_MENUS):
            fitting = controls_for(step, walk.controls(), walk.is_secret(step.text))
            shown = {self._hidden(control): control for control in fitting}
            if set(shown) - offered:
                offered |= set(shown)
                choice = self.choose(Step(self.spec.redact(step.text)), list(shown))
                if choice is not None and choice in shown:
                    self.progress(f"  {step.text} → {choice}")
                    return shown[choice]
            if not walk.tab.open_menu(menu):
                break
        kind = "password field" if walk.is_secret(step.text) else "control"
        hint = "" if step.quotes else " Text to type or choose must be in quotes."
        dialog = f' In front of the page is "{walk.tab.overlay()}".' if walk.tab.overlay() else ""
        raise Unclear(walk.tab.traffic.broken or f"No {kind} was found for it.{hint}{dialog}")

    def _hidden(self, control: Control) -> Control:
        """A page may repeat a password in a control's name or hints."""
        hints = tuple(map(self.spec.redact, control.hints))
        return replace(control, name=self.spec.redact(control.name), hints=hints)

    def _test_refusal(self, flow: Flow, good: Walk, refusal: Refusal, finding: Finding) -> None:
        self.progress(f"Refusal: {flow.name}, {refusal}")
        control = good.moves[refusal.step - 1].control
        change = "skipped" if refusal.text is None else f'given "{refusal.text}"'
        finding.tested_as = f'With "{control}" {change}, "{flow.expect}" does not appear.'
        finding.code = refusal_code(flow, self.plan, refusal)
        with judging(finding, self.origins, self.spec) as tab:
            walk = Walk(tab, flow.start, flow.expect, self.spec.variables)
            finding.reason = expect_refused(walk, good, refusal.step, refusal.text)
        # A flow can pass with a value in the wrong field, where no change would be refused.
        unused = good.seen - {move.control for move in good.moves}
        rival = rival_of(control, flow.steps[refusal.step - 1], unused)
        if rival is None or self.plan.is_confirmed(flow, control):
            return
        if finding.verdict == PASSED:  # The site minded, so the step did reach what matters.
            self.plan.confirm(flow, control)
        elif finding.verdict == FAILED:
            self.plan.doubt(flow, control)
            finding.withhold(
                f'{finding.reason} But step {refusal.step} used "{control}", and might mean '
                f'"{rival}". If it used the right one, run with --accept, and this will fail.'
            )

    def _control_run(self, flow: Flow, good: Walk, refusals: list[Finding]) -> None:
        """If the site now refuses the good flow too, its refusals may have had another cause."""
        control = Finding(flow.name, "flow")
        with judging(control, self.origins, self.spec) as tab:
            walk = Walk(tab, flow.start, flow.expect, self.spec.variables)
            walk.follow(good.moves).expect_reached()
        for finding in refusals:
            if finding.verdict == PASSED and control.verdict != PASSED:
                finding.withhold(
                    f"The good flow did not pass a second time, so this proves nothing. "
                    f"{control.reason} If a value can be used only once, put $UNIQUE in it."
                )
