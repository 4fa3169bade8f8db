"""The verdict on every rule: as text, as one self-contained HTML page, and as files."""

import base64
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import jinja2

from toolcourse.errors import CourseError
from toolcourse.webtest.export import export_tests
from toolcourse.webtest.runner import FAILED, PASSED, UNTESTED, Outcome
from toolcourse.webtest.spec import Spec
from toolcourse.webtest.steps import Rehearsal
from toolcourse.webtest.tab import Site
from toolcourse.webtest.validate import Reading

TEMPLATE = Path(__file__).parent / "report.html"


@dataclass(frozen=True)
class Finding:
    rule: str
    verdict: str
    reason: str
    outcomes: list[Outcome]

    @classmethod
    def of(cls, reading: Reading, outcomes: list[Outcome]) -> "Finding":
        """One failure fails a rule. A pass needs every case to pass, and no part left out."""
        for verdict in (FAILED, UNTESTED):
            for outcome in outcomes:
                if outcome.verdict == verdict:
                    return cls(reading.rule, verdict, outcome.seen, outcomes)
        if reading.gap or not outcomes:
            return cls(reading.rule, UNTESTED, reading.gap or "No case was run.", outcomes)
        return cls(reading.rule, PASSED, outcomes[0].seen, outcomes)


@dataclass(frozen=True, repr=False)
class Report:
    site: Site
    model: str
    findings: list[Finding]
    rehearsal: Rehearsal | None
    spec: Spec

    @property
    def exit_code(self) -> int:
        verdicts = {finding.verdict for finding in self.findings}
        return 1 if FAILED in verdicts else 3 if UNTESTED in verdicts else 0

    @property
    def totals(self) -> str:
        counts = Counter(finding.verdict for finding in self.findings)
        return ", ".join(f"{counts[verdict]} {verdict}" for verdict in (PASSED, FAILED, UNTESTED))

    def __repr__(self) -> str:
        lines = []
        for finding in self.findings:
            lines.append(f"{finding.verdict:<16}{finding.rule}")
            if finding.verdict != PASSED:
                lines.append(f"{'':<18}{finding.reason}")
        # A page's text could otherwise send escape codes to the terminal.
        lines = ["".join(filter(str.isprintable, line)) for line in lines]
        return "\n".join([*lines, self.totals])

    def html(self, inline: bool = False) -> str:
        """With `inline`, a fragment for a notebook: no address, and pictures only of failures."""
        template = jinja2.Environment(autoescape=True).from_string(
            TEMPLATE.read_text(encoding="utf-8")
        )
        return template.render(
            report=self,
            inline=inline,
            url=self.spec.redact(self.site.url),
            base64=lambda data: base64.b64encode(data).decode(),
        )

    def _repr_html_(self) -> str:
        return self.html(inline=True)

    def tests(self) -> str:
        """The source of a pytest-playwright file that repeats these cases with no model."""
        rules = [(f.rule, f.reason if f.verdict == UNTESTED else "") for f in self.findings]
        outcomes = [outcome for finding in self.findings for outcome in finding.outcomes]
        plans = [outcome.plan for outcome in outcomes if outcome.verdict != UNTESTED]
        return export_tests(self.site, self.rehearsal, self.spec, rules, plans)

    def save(self, folder: Path) -> list[Path]:
        """Write the report and the tests, beside any earlier ones: those may have been edited."""
        prepare_folder(folder)
        paths, number = [folder / "report.html", folder / "test_login.py"], 1
        while any(path.exists() for path in paths):
            number += 1
            paths = [folder / f"report_{number}.html", folder / f"test_login_{number}.py"]
        for path, text in zip(paths, (self.html(), self.tests()), strict=True):
            path.write_text(text, encoding="utf-8")
        return paths


def prepare_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise CourseError(f"Cannot write to the folder {folder}: {error.strerror}.") from None
