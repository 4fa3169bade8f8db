from urllib.parse import urljoin, urlsplit

from tests.exercises.registry import right, wrong


@right("13.1")
def worst_of(verdicts):
    return min(verdicts, key=["failed", "could not test", "passed"].index, default="could not test")


@wrong("13.1", "all([]) is True")
def passes_nothing(verdicts):
    return worst_of(verdicts) if verdicts else "passed"


@wrong("13.1", "One failure fails the rule")
def doubt_beats_failure(verdicts):
    return "could not test" if "could not test" in verdicts else worst_of(verdicts)


@right("13.2")
def by_table(read, act, text):
    before, _, after = read(), act(), read()
    table = {(False, True): "passed", (True, True): "could not test"}
    return table.get((text in before, text in after), "failed")


@wrong("13.2", "proves nothing")
def blames_the_site(read, act, text):
    return "passed" if by_table(read, act, text) == "passed" else "failed"


@wrong("13.2", "the text was there before")
def any_change_will_do(read, act, text):
    before, _, after = read(), act(), read()
    if text not in after:
        return "failed"
    return "could not test" if before == after else "passed"


def vetted(steps, password, stays):
    for step in steps:
        secret = "$PASSWORD" in step.get("text", "") and step["target"] != "Password"
        leaves = step["action"] == "goto" and not stays(step["target"])
        if len(steps) > 10 or secret or leaves or step["action"] not in {"goto", "fill", "click"}:
            raise ValueError("Refused.")
    return [{k: v.replace("$PASSWORD", password) for k, v in step.items()} for step in steps]


@right("13.3")
def by_prefix_with_slash(steps, site, password):
    return vetted(steps, password, lambda to: urljoin(site, to).startswith(urljoin(site, "/")))


@wrong("13.3", "Two slashes")
def trusts_a_slash(steps, site, password):
    return vetted(steps, password, lambda to: "://" not in to or to.startswith(urljoin(site, "/")))


@wrong("13.3", "only starts like")
def by_prefix(steps, site, password):
    root = f"http://{urlsplit(site).netloc}"
    return vetted(steps, password, lambda to: urljoin(site, to).startswith(root))


@wrong("13.3", "changed the steps")
def in_place(steps, site, password):
    steps[:] = by_prefix_with_slash(steps, site, password)
    return steps


@wrong("13.3", 'exactly "Password"')
def any_field_about_passwords(steps, site, password):
    named = [s | {"target": "Password"} if "Password" in s["target"] else s for s in steps]
    return by_prefix_with_slash(named, site, password)
