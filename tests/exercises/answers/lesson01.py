import ast
import json
import re
from contextlib import suppress

from tests.exercises.registry import right, wrong


@right("01.1")
def by_splitting(reply):
    ids = re.findall(r"^[A-Z]-[0-9]+", reply.partition("ORDER:")[2].lstrip())
    return ids[0] if ids else None


@wrong("01.1", "hyphen included")
def first_word(reply):
    match = re.search(r"ORDER:\s*(\w+)", reply)
    return match and match[1]


@wrong("01.1", "Only the id after the marker")
def any_id(reply):
    match = re.search(r"[A-Z]-\d+", reply)
    return match and match[0]


def between_braces(reply):
    return reply[reply.find("{") : reply.rfind("}") + 1]


@right("01.2")
def python_first(reply):
    for parse in (ast.literal_eval, json.loads):
        with suppress(Exception):
            return {**parse(re.search(r"\{.*\}", reply, re.DOTALL)[0])}


@wrong("01.2", "as a set")
def any_literal(reply):
    for parse in (json.loads, ast.literal_eval):
        with suppress(Exception):
            return parse(between_braces(reply))


@wrong("01.2", "json.loads too")
def only_python(reply):
    return ast.literal_eval(between_braces(reply))


@wrong("01.2", "eval runs whatever")
def with_eval(reply):
    with suppress(Exception):
        return {**eval(between_braces(reply), {"true": True, "null": None})}


def ask(client, model, question, required=("order_id",)):
    properties = {"order_id": {"type": "string", "description": "Such as A-1003"}}
    parameters = {"type": "object", "properties": properties, "required": required}
    function = {"name": "get_order", "description": "Find an order.", "parameters": parameters}
    messages = [{"role": "system", "content": "Help."}, {"role": "user", "content": question}]
    tools = [{"type": "function", "function": function}]
    return client.chat.completions.create(model=model, messages=messages, tools=tools).choices[0]


@right("01.3")
def with_a_loop(client, model, question):
    for call in ask(client, model, question).message.tool_calls or []:
        return json.loads(call.function.arguments).get("order_id")


@wrong("01.3", "arguments are JSON text")
def unparsed(client, model, question):
    return ask(client, model, question).message.tool_calls[0].function.arguments


@wrong("01.3", "may make no call")
def assumes_a_call(client, model, question):
    return json.loads(unparsed(client, model, question))["order_id"]


@wrong("01.3", "may leave out")
def nothing_required(client, model, question):
    return ask(client, model, question, required=[])


@wrong("01.3", "`model` passed in")
def names_a_model(client, model, question):
    return with_a_loop(client, "qwen3", question)
