"""Turn the `arguments` of a call into a dict, repairing only what has one possible meaning."""

import json
import re
from typing import Any

Json = dict[str, Any]


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)  # Escaped Chinese costs several times the tokens.


def _no_repeats(pairs: list[tuple[str, Any]]) -> Json:
    value = dict(pairs)
    if len(value) < len(pairs):
        raise ValueError("a key is given twice")
    return value


def strict_json(text: str) -> Any:
    """Like json.loads, but refuse repeated keys, NaN, infinity and broken characters."""
    try:
        value = json.loads(text, object_pairs_hook=_no_repeats, strict=False)
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    return value


def parse_arguments(raw: Any) -> Json:
    text = raw.strip() if isinstance(raw, str) else to_json(raw)  # Some servers decode it for us.
    if text.startswith("```") and text.endswith("```"):
        text = text[3:-3].removeprefix("json")
    text = re.sub(r"^\{\}\s*(?=\{)", "", text)  # A relay's placeholder, then the real arguments.
    value = strict_json(text or "null")
    if isinstance(value, str):  # Encoded twice.
        value = strict_json(value or "null")
    if value is None or value == []:  # Ways of saying "no arguments".
        return {}
    if not isinstance(value, dict):
        raise ValueError(f"got a {type(value).__name__}")
    return value


def is_whole(text: str) -> bool:
    try:
        parse_arguments(text)
    except ValueError:
        return False
    return bool(text.strip())
