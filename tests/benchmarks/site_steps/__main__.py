"""How often a step in plain words finds its control, on apps that we did not write.

    python -m tests.benchmarks.site_steps [development]

Each app is walked once, always by the right control, so that one miss does not cause others.
Each chooser then picks among the controls that the agent listed for each step.
The recordings quote the apps, so they stay in the cache. Pages vary, so it needs the model.
"""

import sys
from pathlib import Path

import yaml

from tests.benchmarks.site_matcher import match_words
from tests.benchmarks.site_steps import development_apps, held_out_apps
from tests.benchmarks.site_steps.serving import CACHE
from tests.benchmarks.site_steps.walking import walk
from toolcourse import connect
from toolcourse.webtest import model_chooser

SETS = {"held_out": held_out_apps.APPS, "development": development_apps.APPS}


def score(name, choose, cases):
    right = 0
    for case in cases:
        choice = choose(case.step, case.offered) if case.offered else None
        if choice in case.right:
            right += 1
        else:
            print(f"{name} missed: {case.step.text} → {choice}", file=sys.stderr)
    return right


def take_first(step, controls):
    return controls[0]


def main(name):
    flows = yaml.safe_load(Path(__file__).with_name(f"{name}.yaml").read_text(encoding="utf-8"))
    by_model = model_chooser(*connect(CACHE / "recordings", mode="record", quiet=True))
    choosers = {"Model": by_model, "Matcher": match_words, "First offered": take_first}
    rows = {}
    for app, flow in flows.items():
        cases = walk(SETS[name][app], flow)
        usable = sum(bool(case.right) for case in cases)
        scores = [score(*chooser, cases) for chooser in choosers.items()]
        rows[app] = (len(cases), usable, *scores)
    rows["All"] = tuple(map(sum, zip(*rows.values(), strict=True)))
    print(
        "| App | Steps | Within reach | Right with the model | With the matcher | First offered |"
    )
    print("|---|---|---|---|---|---|")
    for app, numbers in rows.items():
        print(f"| {app} | {' | '.join(map(str, numbers))} |")


for name in sys.argv[1:] or ["held_out"]:
    main(name)
