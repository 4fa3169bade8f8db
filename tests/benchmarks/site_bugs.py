"""How many of the demo shop's bugs the test agent finds, beside a free-running agent.

    python -m tests.benchmarks.site_bugs [graph] [free] [wordings]

Replies are replayed; any that are missing are recorded if a model is configured.
"""

import json
import sys
from collections import Counter
from pathlib import Path

import yaml

from toolcourse import Tool, connect, run_agent
from toolcourse.graph import chat_model
from toolcourse.webtest.agent import SiteTester
from toolcourse.webtest.controls import Control, Form
from toolcourse.webtest.shop import BUGS, PASSWORDS, SPEC, STYLES, Shop
from toolcourse.webtest.spec import Spec, load_spec
from toolcourse.webtest.tools import BrowserTools

HERE = Path(__file__).parent
RECORDINGS = HERE / "recordings" / "site_bugs"
PARTS = ("graph", "free", "wordings")
SHOP_SPEC = load_spec(SPEC, PASSWORDS)
# A bug counts as found only if the rule that it is aimed at fails. Rules are numbered from 1.
RULE_BROKEN_BY = dict(zip(BUGS, [2, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12], strict=True))
SHOPS = [(None, "plain"), *((bug, "plain") for bug in BUGS)]
SHOPS += [(None, style) for style in STYLES if style != "plain"]


def by_graph():
    """For each shop, the verdict on each rule."""
    # The model sees only the rules, so lesson 13's twelve replies serve every shop.
    llm = chat_model(HERE.parents[1] / "lessons" / "recordings" / "13", mode="record", quiet=True)
    with SiteTester(llm, SHOP_SPEC) as tester:
        for bug, style in SHOPS:
            with Shop(bug, style) as shop:
                verdicts = [finding.verdict for finding in tester.test(shop.url).findings]
                yield bug, style, verdicts, len(shop.attempts)


def by_free_agent():
    """The same from a model with the four tools and the whole spec, asked at the end to judge."""
    client, model = connect(RECORDINGS, mode="record", quiet=True)
    accounts = [f"{a.username} ({a.note}), password ${a.password_env}" for a in SHOP_SPEC.accounts]
    rules = [f"{number}. {rule}" for number, rule in enumerate(SHOP_SPEC.rules, 1)]
    system = f"You test login pages with the browser tools. Accounts: {'; '.join(accounts)}."
    task = "\n".join(["Test the page at /login against these rules:", *rules])
    question = {"role": "user", "content": "Which rules does the page break? Give their numbers."}
    broken = {"type": "array", "items": {"type": "integer"}, "maxItems": len(rules)}
    schema = {"type": "object", "properties": {"broken": broken}, "required": ["broken"]}
    form = {"type": "json_schema", "json_schema": {"name": "verdict", "schema": schema}}
    for bug, style in SHOPS[: 1 + len(BUGS)]:
        with Shop(bug, style) as shop, BrowserTools(shop.url, SHOP_SPEC) as browser:
            run = run_agent(
                client, model, task, browser.tools, system=system, max_parallel=1, max_tokens=400
            )
        reply = client.chat.completions.create(
            model=model,
            messages=[*run.messages, question],
            tools=[Tool.from_function(tool).spec for tool in browser.tools],
            response_format=form,
        )
        named = json.loads(reply.choices[0].message.content)["broken"]
        verdicts = ["failed" if n in named else "passed" for n in range(1, len(rules) + 1)]
        yield bug, style, verdicts, len(shop.attempts)


def score(name, runs):
    failed, attempts, untested = {}, 0, 0
    for bug, style, verdicts, tried in runs:
        failed[bug, style] = {n for n, verdict in enumerate(verdicts, 1) if verdict == "failed"}
        attempts, untested = attempts + tried, untested + verdicts.count("could not test")
        counts = dict(Counter(verdicts))
        print(name, bug, style, sorted(failed[bug, style]), counts, file=sys.stderr, flush=True)
    # Failing a rule on the sound shop as well is not finding its bug.
    found = sum(
        rule in failed[bug, "plain"] - failed[None, "plain"] for bug, rule in RULE_BROKEN_BY.items()
    )
    sound = [rules for (bug, _), rules in failed.items() if bug is None]
    alarms = f"{sum(map(len, sound))} in {len(sound) * len(SHOP_SPEC.rules)} verdicts"
    return f"| {name} | {found} of {len(BUGS)} | {alarms} | {untested} | {attempts} |"


def wordings():
    """How the model and the validator together read rules that are worded otherwise."""
    labels = yaml.safe_load((HERE / "site_wordings.yaml").read_text(encoding="utf-8"))["held_out"]
    llm = chat_model(RECORDINGS, mode="record", quiet=True)
    tester = SiteTester(llm, Spec(tuple(labels), SHOP_SPEC.accounts))
    box = Control("textbox", "", "text", "", 0, True, [])
    state = {"controls": [], "form": Form(box, box, None, [])}
    while "readings" not in state or tester.next_step(state) == "write_cases":
        state |= tester.write_cases(state)
        state |= tester.validate(state)
    counts = Counter()
    for reading, label in zip(state["readings"], labels.values(), strict=True):
        tests = {case.test for case in reading.cases}
        tests |= {f"{case.test}+" for case in reading.cases if case.expect == "signed_in"}
        declined = bool(reading.gap)
        result = "declined" if declined else "right" if set(label.split()) <= tests else "wrong"
        counts[label != "none", result] += 1
        print(result, reading.rule, sorted(tests), reading.gap, file=sys.stderr)
    print("| Held-out wordings | Read rightly | Could not test | Misread |\n|---|---|---|---|")
    for testable, name in ((True, "Rules that a test covers"), (False, "Rules that none covers")):
        row = [counts[testable, result] for result in ("right", "declined", "wrong")]
        print(f"| {name} ({sum(row)}) | {' | '.join(map(str, row))} |")


def main(parts=PARTS):
    agents = {"graph": ("The graph", by_graph), "free": ("Free-running agent", by_free_agent)}
    if rows := [score(name, runs()) for part, (name, runs) in agents.items() if part in parts]:
        print(
            "| Agent | Bugs found | False alarms on sound shops | Could not test | Sign-ins tried |"
        )
        print("|---|---|---|---|---|", *rows, "", sep="\n")
    if "wordings" in parts:
        wordings()


if __name__ == "__main__":
    main(sys.argv[1:] or PARTS)
