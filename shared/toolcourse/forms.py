"""The schema of a form that a model fills in through `response_format`."""

from typing import Any


def strict_object(**fields: dict[str, Any]) -> dict[str, Any]:
    """Strict mode wants every field required, and no others allowed."""
    closed = {"required": list(fields), "additionalProperties": False}
    return {"type": "object", "properties": fields} | closed
