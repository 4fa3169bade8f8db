"""Write the cases that ran as a pytest-playwright file, which needs no model and no course."""

import json
import re
from pathlib import Path

from toolcourse.webtest import tab
from toolcourse.webtest.browser import find_browser
from toolcourse.webtest.spec import Spec
from toolcourse.webtest.steps import CHANGES, Plan, Rehearsal, Secret, Step, sign_in
from toolcourse.webtest.tab import Site

HEADER = '''"""Login tests written by `toolcourse test-site`. They need no model.

    pip install pytest-playwright
    pytest THIS_FILE

Set each password's variable first. LOGIN_URL points the tests at another copy of the site, and
COURSE_BROWSER at a browser. The tests come first, then their fixtures, then the Tab class.
"""
'''
WHY = "A refusal proves nothing unless the right password works just before it."
FIXTURES = """
def password(variable):
    return os.environ.get(variable) or pytest.fail(f"Set {variable} first.", pytrace=False)


@pytest.fixture
def tab(page):
    return Tab(page, Site(**SITE))


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    names = [os.environ.get("COURSE_BROWSER"), BROWSER, "google-chrome", "chromium"]
    installed = next(filter(None, map(shutil.which, filter(None, names))), None)
    return {"executable_path": installed, **browser_type_launch_args}
"""


def export_tests(
    site: Site,
    known: Rehearsal | None,
    spec: Spec,
    rules: list[tuple[str, str]],
    plans: list[Plan],
) -> str:
    """`rules` pairs each rule with the reason why it could not be tested, if there is one."""
    site = known.site if known else site
    exits = zip(known.sign_out if known else (), ("SIGN_OUT", "CONFIRM"), strict=False)
    names = {
        site.username: "USERNAME",
        site.password: "PASSWORD",
        site.submit: "SUBMIT",
        **dict(exits),
    }
    names.pop("", None)
    imports, helper = _tab_source()
    settings = {key: _python(value, names) for key, value in vars(site).items()}
    settings["url"] = f'os.environ.get("LOGIN_URL", {_python(spec.redact(site.url))})'
    constants = [
        f"BROWSER = {_python(str(find_browser() or ''))}",
        *(f"{name} = {_python(selector)}" for selector, name in names.items()),
        "SITE = dict(",
        *(f"    {key}={value}," for key, value in settings.items()),
        ")",
    ]
    tests: list[str] = []
    controls = {}
    for plan in sorted(plans, key=lambda plan: (plan.risk, plan.rule)):
        fixtures = "tab"
        if known and plan.risk:
            account = plan.control(spec, known)
            control = f"account_{spec.accounts.index(account) + 1}_works"
            steps = [_call(step, names) for step in sign_in(site, account)]
            body = ["tab = Tab(new_context().new_page(), Site(**SITE))", *steps]
            controls[control] = "@pytest.fixture\n" + _function(control, "new_context", WHY, body)
            fixtures = f"{control}, tab"
        name = f"test_{len(tests) + 1:02}_{plan.case.test}"
        body = [_call(step, names) for step in plan.steps]
        tests.append(_function(name, fixtures, rules[plan.rule][0], body))
    for rule, reason in rules:
        if reason:
            body = [f"pytest.skip({_python(reason)})"]
            tests.append(_function(f"test_{len(tests) + 1:02}_could_not_test", "", rule, body))
    head = "\n".join([HEADER, imports, "", *constants])
    return "\n\n\n".join([head, *tests, *controls.values(), FIXTURES.strip(), helper])


def _tab_source() -> tuple[str, str]:
    """The imports of tab.py with ours added, and the rest of it."""
    source = Path(tab.__file__).read_text(encoding="utf-8")
    imports, last, rest = re.split(r"(?m)(^from playwright.*$)", source.split('"""', 2)[2])
    imports = imports.replace("import re\n", "import os\nimport re\nimport shutil\n")
    return f"{imports.strip()}\n\nimport pytest\n{last}", rest.lstrip()


def _function(name: str, fixtures: str, rule: str, body: list[str]) -> str:
    lines = [f"def {name}({fixtures}):", *(f"    {line}" for line in body)]
    lines.insert(1, f'    """{json.dumps(rule, ensure_ascii=False)[1:-1]}"""')
    return "\n".join(lines)


def _call(step: Step, names: dict[str, str]) -> str:
    method, *arguments = step
    # Only the first argument is ever a selector; what is typed stays a literal.
    written = [_python(value, {} if place else names) for place, value in enumerate(arguments)]
    return f"tab.{method}({', '.join(written)})"


def _python(value: object, names: dict[str, str] | None = None) -> str:
    if isinstance(value, Secret):
        return f"password({_python(value.account.password_env)}){CHANGES[value.change][1]}"
    if isinstance(value, tuple):
        return f"[{', '.join(map(_python, value))}]"
    if isinstance(value, str) and value in (names or {}):
        return (names or {})[value]
    literal = repr(value)
    plain = isinstance(value, str) and not re.search("['\"]", value)
    return f'"{literal[1:-1]}"' if plain else literal
