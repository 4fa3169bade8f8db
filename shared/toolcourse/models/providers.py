"""Where each provider listens, and what it needs in a request for a plain cell to work."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Body = dict[str, Any]

REFERENCE_MODEL = "smollm3"


def _as_given(body: Body) -> Body:
    return body


def _without(body: Body, *names: str) -> Body:
    return {name: value for name, value in body.items() if name not in names}


def _rename(body: Body, old: str, new: str) -> Body:
    return {new: body[old]} | _without(body, old) if old in body else body


def _max_tokens(body: Body) -> Body:
    # LangChain sends OpenAI's newer name, which most other servers silently ignore.
    return _rename(body, "max_completion_tokens", "max_tokens")


def _ollama(body: Body) -> Body:
    # Ollama's /v1 puts temperature 1 in place of the Modelfile's when a request names none.
    return {"temperature": 0} | _max_tokens(body)


@dataclass(frozen=True)
class Provider:
    """An OpenAI-compatible service. `adapt` rewrites a chat request on its way out."""

    name: str
    base_url: str = ""
    model: str = ""
    key_variable: str = ""
    other_hosts: tuple[str, ...] = ()
    adapt: Callable[[Body], Body] = _as_given


PROVIDERS = {
    provider.name: provider
    for provider in (
        Provider("ollama", "http://127.0.0.1:11434/v1", REFERENCE_MODEL, adapt=_ollama),
        Provider("custom"),
    )
}
