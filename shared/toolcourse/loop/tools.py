"""A tool: what the model is told, and the function behind it."""

import inspect
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema

from .arguments import Json
from .schema import conform


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False  # A title only repeats the name, and is paid for in every request.


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Json
    function: Callable[..., Any]
    irreversible: bool = False
    model: type[BaseModel] | None = None  # Builds dates, enums and nested models from the JSON.

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_-]{2,63}", self.name):
            raise ValueError(
                f"Some providers refuse the tool name {self.name!r}. Use 3 to 64 ASCII letters, "
                "digits, underscores or hyphens, starting with a letter or underscore."
            )

    @classmethod
    def from_function(
        cls,
        function: Callable[..., Any],
        *,
        irreversible: bool = False,
        name: str | None = None,
        description: str | None = None,
    ) -> "Tool":
        """Describe a typed function. What a `partial` has fixed is out of the model's reach."""
        inner = function.func if isinstance(function, partial) else function
        name = name or getattr(inner, "__name__", type(inner).__name__)
        fields: Json = {}
        for key, p in inspect.signature(function, eval_str=True).parameters.items():
            if p.kind is p.POSITIONAL_ONLY:
                raise ValueError(f"{name}: a model names its arguments, so remove the '/'.")
            if p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) or key in getattr(
                function, "keywords", ()
            ):
                continue
            kind = Any if p.annotation is p.empty else p.annotation
            # Pydantic reserves names such as `json` and `_id`, so each goes in as an alias.
            fields[f"arg_{key}"] = (kind, ... if p.default is p.empty else p.default)
        config = ConfigDict(alias_generator=lambda field: field.removeprefix("arg_"))
        model = create_model(name, __config__=config, **fields)
        schema = model.model_json_schema(schema_generator=_Untitled)
        del schema["title"]
        description = description or inspect.getdoc(inner) or ""
        return cls(name, description, schema, function, irreversible, model)

    @property
    def spec(self) -> Json:
        about = {"name": self.name, "description": self.description, "parameters": self.parameters}
        return {"type": "function", "function": about}

    def validate(self, arguments: Json) -> Json:
        """Return the function's keyword arguments, or raise a ValueError saying what is wrong."""
        checked: Json = conform(arguments, self.parameters, self.parameters)
        if self.model is None:
            return checked
        try:
            return {key.removeprefix("arg_"): x for key, x in self.model.model_validate(checked)}
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            raise ValueError("; ".join(faults)) from None


Tools = Iterable[Tool | Callable[..., Any]]


def by_name(tools: Tools) -> dict[str, Tool]:
    named: dict[str, Tool] = {}
    for given in tools:
        if not isinstance(given, Tool) and not callable(given):
            raise TypeError(f"A tool is a typed function or a Tool, not {given!r:.80}.")
        tool = given if isinstance(given, Tool) else Tool.from_function(given)
        if named.setdefault(tool.name, tool) is not tool:
            raise ValueError(f"Two tools are named {tool.name!r}.")
    return named
