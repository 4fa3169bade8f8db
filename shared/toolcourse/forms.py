"""Structured output: have a model fill in a form, and check what it wrote."""

from collections.abc import Iterable
from typing import Any

from openai import OpenAI

from toolcourse.loop import Json, run_agent, to_json
from toolcourse.loop.compat.arguments import parse_arguments
from toolcourse.loop.compat.constrained import response_format
from toolcourse.loop.support.schemas import Schema


def strict_object(**fields: Json) -> Json:
    """Strict mode wants every field required, and no others allowed."""
    closed = {"required": list(fields), "additionalProperties": False}
    return {"type": "object", "properties": fields} | closed


def fill_form(
    client: OpenAI,
    model: str,
    schema: Json,
    question: str,
    *,
    system: str | None = None,
    examples: Iterable[tuple[str, Json]] = (),
) -> Json | None:
    """The model's reply if it fits the schema, which not every server enforces."""
    messages: list[Any] = []
    for text, reply in examples:
        messages.append({"role": "user", "content": text})
        messages.append({"role": "assistant", "content": to_json(reply)})
    messages.append({"role": "user", "content": question})
    form = response_format("form", schema, strict=True)
    run = run_agent(client, model, messages, system=system, response_format=form)
    try:
        return Schema(schema).conform(parse_arguments(run.answer or ""))
    except ValueError:
        return None
