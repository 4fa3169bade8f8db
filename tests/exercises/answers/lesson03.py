from enum import StrEnum
from typing import Annotated, Literal

from pydantic import BaseModel, Field, PositiveFloat

from tests.exercises.registry import right, wrong


class Reason(StrEnum):
    DAMAGED = "damaged"
    LATE = "late"
    OTHER = "other"


@right("03.1")
class WithEnum(BaseModel):
    order_id: Annotated[str, Field(description="For example B-77.")]
    amount: Annotated[PositiveFloat, Field(description="The sum.")]
    reason: Reason | None = None


@wrong("03.1", "Some servers drop `examples`")
class ExampleKeyword(WithEnum):
    order_id: str = Field(description="The id.", examples=["A-1234"])


@wrong("03.1", "0 is not above zero")
class AllowsZero(WithEnum):
    amount: float = Field(ge=0, description="The sum.")


@wrong("03.1", "has a default")
class NullableButRequired(WithEnum):
    reason: Literal["damaged", "late", "other"] | None


def pair(
    name="where-is-it", kind="string", required=("order_id",), about="Not money: see refunds."
):
    parameters = {
        "type": "object",
        "properties": {"order_id": {"type": kind}},
        "required": list(required),
    }
    return [
        {"name": name, "description": about, "parameters": parameters},
        {"name": "refunds", "description": f"Not parcels: see {name}.", "parameters": parameters},
    ]


right("03.2")([{"type": "function", "function": tool} for tool in pair()])
wrong("03.2", "refuse the name")(pair(name="parcel.track"))
wrong("03.2", "calls text")(pair(kind="str"))
wrong("03.2", "may leave out")(pair(required=()))
wrong("03.2", "when to use refunds")(pair(about="Find a parcel."))
wrong("03.2", "what where-is-it is for")(pair(about="refunds"))
wrong("03.2", "every request")(pair(about="Not for refunds. " * 30))


@right("03.3")
def merge(name, functions):
    names = [f.__name__ for f in functions]
    parameters = {
        "type": "object",
        "properties": {"city": {"type": "string"}, "operation": {"enum": sorted(names)}},
        "required": ["city", "operation"],
    }

    def run(operation, city):
        for f in functions:
            if f.__name__ == operation:
                return f(city=city)
        return f"Try one of {names}"

    about = "\n".join(f"{f.__name__}: {f.__doc__}" for f in functions)
    function = {"name": name, "description": about, "parameters": parameters}
    return {"type": "function", "function": function}, run


@wrong("03.3", "must guess what it does")
def loses_the_docstrings(name, functions):
    tool, run = merge(name, functions)
    tool["function"]["description"] = "Does several things."
    return tool, run


@wrong("03.3", "can ignore an enum")
def trusts_the_enum(name, functions):
    by_name = {f.__name__: f for f in functions}
    return merge(name, functions)[0], lambda operation, city: by_name[operation](city)


@wrong("03.3", "city has 'str'")
def python_type(name, functions):
    tool, run = merge(name, functions)
    tool["function"]["parameters"]["properties"]["city"]["type"] = "str"
    return tool, run
