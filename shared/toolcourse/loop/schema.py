"""Check a value against a JSON schema, converting it only where nothing is lost."""

import operator
import re
from contextlib import suppress
from functools import reduce
from typing import Any

from pydantic_core import SchemaError, SchemaValidator, core_schema

from .arguments import Json, strict_json, to_json


def _matches(text: str, pattern: str) -> bool:
    try:  # Pydantic's engine knows \p{L} and takes linear time, but has no look-around.
        return SchemaValidator(core_schema.str_schema(pattern=pattern)).isinstance_python(text)
    except SchemaError:
        return bool(re.search(pattern, text))


# The second row is not JSON Schema, but hand-written schemas use it.
TYPES = {"string": str, "integer": int, "number": float, "boolean": bool, "null": type(None)}
TYPES |= {"array": list, "object": dict, "dict": dict, "float": float, "tuple": list}
NUMBER = (int, float)
BOUNDS: dict[str, tuple[tuple[type, ...], Any]] = {
    "minimum": (NUMBER, operator.ge),
    "maximum": (NUMBER, operator.le),
    "exclusiveMinimum": (NUMBER, operator.gt),
    "exclusiveMaximum": (NUMBER, operator.lt),
    "multipleOf": (NUMBER, lambda value, step: round(value / step, 6).is_integer()),
    "minLength": ((str,), lambda value, size: len(value) >= size),
    "maxLength": ((str,), lambda value, size: len(value) <= size),
    "pattern": ((str,), _matches),
    "minItems": ((list,), lambda value, size: len(value) >= size),
    "maxItems": ((list,), lambda value, size: len(value) <= size),
    "minProperties": ((dict,), lambda value, size: len(value) >= size),
    "maxProperties": ((dict,), lambda value, size: len(value) <= size),
    "uniqueItems": ((list,), lambda value, on: not on or len({*map(repr, value)}) == len(value)),
}


def conform(value: Any, schema: Any, root: Json, where: str = "arguments") -> Any:
    """Return the value as the schema wants it, or raise a ValueError that a model can act on."""
    if schema is False:
        raise ValueError(f"{where} is not allowed")
    if schema is True:
        return value
    if "$ref" in schema:
        target = reduce(operator.getitem, schema["$ref"].split("/")[1:], root)
        return conform(
            value, target | {k: x for k, x in schema.items() if k != "$ref"}, root, where
        )
    # A branch that describes only a part of an object must not refuse the keys of the rest.
    shared = {"partial": "properties" in schema or len(schema.get("allOf", [])) > 1}
    for part in schema.get("allOf", []):
        value = conform(value, part | shared, root, where)
    if options := schema.get("anyOf") or schema.get("oneOf"):
        value = _one_of(value, [option | shared for option in options], root, where)
    if "type" in schema:
        value = _as_type(value, schema["type"], where)
    allowed = [schema["const"]] if "const" in schema else schema.get("enum")
    if allowed and not any(
        value == x and (type(value) is bool) == (type(x) is bool) for x in allowed
    ):
        raise ValueError(f"{where} must be one of {to_json(allowed)}, not {to_json(value):.60}")
    for word in sorted(BOUNDS.keys() & schema.keys()):
        types, holds = BOUNDS[word]
        if type(value) in types and not holds(value, schema[word]):
            raise ValueError(f"{where} must meet {word} {schema[word]}; got {to_json(value):.60}")
    if isinstance(value, list):
        first, rest = schema.get("prefixItems", []), schema.get("items", True)
        return [
            conform(item, first[i] if i < len(first) else rest, root, f"{where}[{i}]")
            for i, item in enumerate(value)
        ]
    return _as_object(value, schema, root, where) if isinstance(value, dict) else value


def _one_of(value: Any, options: list[Any], root: Json, where: str) -> Any:
    fits, faults = [], []
    for option in options:
        try:
            fits.append(conform(value, option, root, where))
        except ValueError as fault:
            faults.append(str(fault))
    if not fits:
        raise ValueError(", or ".join(faults))
    return fits[fits.index(value)] if value in fits else fits[0]  # Convert only if we must.


def _as_type(value: Any, names: str | list[str], where: str) -> Any:
    names = [names] if isinstance(names, str) else names
    wanted = [TYPES.get(name, type(value)) for name in names]
    meant = value
    if isinstance(value, str) and str not in wanted:
        with suppress(ValueError):
            meant = strict_json(value)  # A quoted number, truth value, list or object.
    if type(meant) in wanted or (type(meant) is int and float in wanted):
        return meant
    if type(meant) is float and int in wanted and meant.is_integer() and abs(meant) < 2**53:
        return int(meant)
    raise ValueError(f"{where} must be of type {' or '.join(names)}, not {to_json(value):.60}")


def _as_object(value: Json, schema: Json, root: Json, where: str) -> Json:
    known, required = schema.get("properties", {}), schema.get("required", [])
    # Stricter than the standard, which would let a misspelt optional argument pass unnoticed.
    listed = "properties" in schema if where == "arguments" else bool(known)
    other = schema.get("additionalProperties", schema.get("partial") or not listed)
    faults = [f"{key} is required" for key in required if key not in value]
    result = {}
    for key, item in value.items():
        if key not in known and key not in required and other is False:
            faults.append(f"{key} is unknown (expected: {', '.join(known) or 'nothing'})")
            continue
        try:
            path = f"{where}.{key}".removeprefix("arguments.")
            result[key] = conform(item, known.get(key, other or True), root, path)
        except ValueError as fault:
            if item is not None or key in required:  # An optional null means "left out".
                faults.append(str(fault))
    if faults:
        raise ValueError(("" if where == "arguments" else f"in {where}, ") + "; ".join(faults))
    return result
