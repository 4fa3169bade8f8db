"""The tokens that each lesson uses live, added up from the usage figures in its recordings.

uv run python -m tests.benchmarks.tokens
"""

from toolcourse.models.recordings import files_in, load
from toolcourse.paths import bundled_course, notebooks


def usages(part):
    """Every usage figure in a reply or in the events of a stream, for either API."""
    if isinstance(part, list):
        return [usage for item in part for usage in usages(item)]
    if not isinstance(part, dict):
        return []
    return [part["usage"]] if part.get("usage") else usages(list(part.values()))


def main():
    lessons = bundled_course() / "lessons"
    rows = {}
    for number in (path.name[:2] for path in notebooks(lessons)):
        found = [usages(load(path)) for path in files_in(lessons / "recordings" / number)]
        counted = [figures[-1] for figures in found if figures]
        rows[number] = [
            len(found),
            sum(usage.get("prompt_tokens", usage.get("input_tokens")) for usage in counted),
            sum(usage.get("completion_tokens", usage.get("output_tokens")) for usage in counted),
            len(found) - len(counted),
        ]
    rows["All"] = [sum(column) for column in zip(*rows.values(), strict=True)]
    print("| Lesson | Requests | Tokens in | Tokens out | Requests with no count |")
    print("|---|---|---|---|---|")
    for name, figures in rows.items():
        print(f"| {name} | {' | '.join(f'{figure:,}' for figure in figures)} |")


if __name__ == "__main__":
    main()
