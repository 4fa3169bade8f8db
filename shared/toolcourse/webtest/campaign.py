"""Run all the cases in an order, and with checks, that keep a lock-out from skewing them."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from toolcourse.webtest.controls import Form
from toolcourse.webtest.origins import Origins
from toolcourse.webtest.rehearsal import rehearse
from toolcourse.webtest.runner import FAILED, UNTESTED, Outcome, fresh_tab, perform, run_plan
from toolcourse.webtest.session import Browser, Stuck
from toolcourse.webtest.spec import Account, Spec
from toolcourse.webtest.steps import Plan, Rehearsal, Secret, attempt, sign_in, write_steps
from toolcourse.webtest.tab import Site, Unclear
from toolcourse.webtest.validate import Reading, usable_accounts

MAX_SECONDS = 900


@dataclass
class Campaign:
    browser: Browser
    origins: Origins
    spec: Spec
    progress: Callable[[str], None]
    # For each account tried since the last failed attempt: why it cannot sign in, or "" if it can.
    trouble: dict[str, str] = field(default_factory=dict)

    def everything(
        self, site: Site, form: Form, readings: list[Reading]
    ) -> tuple[Rehearsal | None, list[Outcome]]:
        deadline = time.monotonic() + MAX_SECONDS
        wanted = [Plan(n, case, []) for n, r in enumerate(readings) for case in r.cases]
        try:
            known = self._rehearse(site, wanted)
        except (AssertionError, Unclear, Stuck) as error:
            blame_site = isinstance(error, AssertionError) and not form.others
            return None, [self._without_signing_in(p, site, str(error), blame_site) for p in wanted]
        plans, outcomes = [], []
        for plan in wanted:
            try:
                variations = write_steps(plan.case, readings[plan.rule], self.spec, known)
                plans += [Plan(plan.rule, plan.case, steps) for steps in variations]
            except Unclear as error:
                outcomes.append(Outcome(plan, UNTESTED, str(error)))
        for number, plan in enumerate(sorted(plans, key=lambda plan: plan.risk), 1):
            self.progress(f"Running case {number} of {len(plans)}: {plan.case.test}")
            if time.monotonic() > deadline:
                outcomes.append(Outcome(plan, UNTESTED, f"The run reached its {MAX_SECONDS} s."))
            else:
                outcomes.append(self._run_if_fair(plan, known))
        if not self.trouble:  # Leave no count of failed attempts behind.
            self._trouble_with(known.account, known.site)
        return known, outcomes

    def _rehearse(self, site: Site, plans: list[Plan]) -> Rehearsal:
        barred = {plan.case.account for plan in plans if plan.case.test == "barred_account"}
        usable = usable_accounts(self.spec)
        errors: list[Exception] = []
        for account in [a for a in usable if a.name not in barred][:3] or usable[:1]:
            self.progress(f"Signing in as {account.name}, to see what that looks like")
            new_tab = partial(fresh_tab, self.browser, self.origins)
            try:
                if account.name in barred:
                    raise Unclear("The spec needs an account that can sign in.")
                known = self.browser.run(partial(rehearse, new_tab, site, account, self.spec))
            except (AssertionError, Unclear) as error:
                errors.append(error)
            else:
                self.trouble[account.name] = ""
                return known
        raise errors[0]

    def _without_signing_in(self, plan: Plan, site: Site, why: str, blame_site: bool) -> Outcome:
        """A site that refuses everyone would pass every rule about refusing."""
        account, why = self.spec.account(plan.case.account), self.spec.redact(why)
        if blame_site and plan.case.test == "right_password":
            steps = [*attempt(site, account.username, Secret(account)), ("expect_signed_in",)]
            outcome = self._run(Plan(plan.rule, plan.case, steps), site)
            if outcome.verdict == FAILED:
                outcome.seen += f" Is the password in {account.password_env} right?"
                return outcome
        return Outcome(plan, UNTESTED, f"No account could be seen to sign in. {why}")

    def _run_if_fair(self, plan: Plan, known: Rehearsal) -> Outcome:
        if not plan.risk:
            return self._run(plan, known.site)
        # A refusal counts only if the right password worked just before it. On most sites that
        # sign-in also resets the count of failures.
        if trouble := self._trouble_with(plan.control(self.spec, known), known.site):
            return Outcome(plan, UNTESTED, trouble)
        self.trouble = {name: why for name, why in self.trouble.items() if why}
        return self._run(plan, known.site)

    def _trouble_with(self, account: Account, site: Site) -> str:
        if account.name not in self.trouble:

            def job() -> None:
                with fresh_tab(self.browser, self.origins, site) as tab:
                    perform(tab, sign_in(site, account))

            try:
                self.browser.run(job)
                self.trouble[account.name] = ""
            except (Unclear, Stuck) as error:
                why = f"{account.name} cannot sign in, perhaps locked by earlier cases. {error}"
                self.trouble[account.name] = self.spec.redact(why)
        return self.trouble[account.name]

    def _run(self, plan: Plan, site: Site) -> Outcome:
        job = partial(run_plan, self.browser, self.origins, site, self.spec, plan)
        try:
            return self.browser.run(job)
        except Stuck as error:
            return Outcome(plan, UNTESTED, str(error))
