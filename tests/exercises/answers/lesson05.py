import json
from collections import defaultdict
from functools import partial

from pydantic_core import from_json

from tests.exercises.registry import right, wrong


@right("05.1")
def adds_up(stream):
    text = ""
    for chunk in stream:
        if chunk.choices and chunk.choices[0].delta.content:
            text += chunk.choices[0].delta.content
    return text


@wrong("05.1", "no choices")
def takes_the_first_choice(stream):
    return "".join(chunk.choices[0].delta.content or "" for chunk in stream)


@wrong("05.1", "content is None")
def prints_none(stream):
    return "".join(str(chunk.choices[0].delta.content) for chunk in stream if chunk.choices)


def assembler(fragments, continues=lambda call, part: call["index"] == part.index):
    calls = []
    for part in fragments:
        if part.id and all(call["id"] != part.id for call in calls):
            calls.append(
                {"id": part.id, "name": part.function.name, "arguments": "", "index": part.index}
            )
        [call for call in calls if continues(call, part)][-1]["arguments"] += (
            part.function.arguments or ""
        )
    return [{key: call[key] for key in ("id", "name", "arguments")} for call in calls]


right("05.2")(assembler)
wrong("05.2", "interleaves")(partial(assembler, continues=lambda call, part: True))


@wrong("05.2", "index 0")
def trusts_the_index(fragments):
    calls = {}
    for part in fragments:
        opened = {"id": part.id, "name": part.function.name, "arguments": ""}
        calls.setdefault(part.index, opened)["arguments"] += part.function.arguments or ""
    return list(calls.values())


@wrong("05.2", "only their ids differ")
def opens_when_the_name_changes(fragments):
    calls, open_at = [], {}
    for part in fragments:
        if part.function.name not in (None, open_at.get(part.index, {}).get("name")):
            open_at[part.index] = {"id": part.id, "name": part.function.name, "arguments": ""}
            calls.append(open_at[part.index])
        open_at[part.index]["arguments"] += part.function.arguments or ""
    return calls


def runner(stream, functions, parse=json.loads, cut=slice(-1, None)):
    choices, groups = [choice for chunk in stream for choice in chunk.choices], defaultdict(list)
    for part in (part for choice in choices for part in choice.delta.tool_calls or []):
        groups[part.index].append(part)
    refused = list(groups)[cut] if choices[-1].finish_reason == "length" else []

    def result(index, parts):
        text = "".join(part.function.arguments or "" for part in parts) or "{}"
        try:
            return "Error" if index in refused else functions[parts[0].function.name](**parse(text))
        except ValueError:
            return "Error: incomplete"

    return [
        {"role": "tool", "tool_call_id": parts[0].id, "content": result(index, parts)}
        for index, parts in groups.items()
    ]


right("05.3")(runner)
wrong("05.3", "hides it")(partial(runner, parse=partial(from_json, allow_partial=True)))
wrong("05.3", "parses, but")(partial(runner, cut=slice(0)))
wrong("05.3", "you ran [], not [7]")(partial(runner, cut=slice(None)))


@wrong("05.3", "after a broken one")
def gives_up_at_a_broken_call(stream, functions):
    broken = []

    def parse(text):
        broken.append(not text.endswith("}"))
        return json.loads("" if any(broken) else text)

    return runner(stream, functions, parse)
