"""Stock `create_agent` and `handle_message` on the same model, tools, policy and tasks."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.tools import StructuredTool
from langgraph.errors import GraphRecursionError

from toolcourse.desk.judge import Verdict
from toolcourse.desk.paired import paired_interval
from toolcourse.desk.tools import POLICY, desk_tools
from toolcourse.loop import Tool
from toolcourse.world import Shop

MODEL_CALLS = 6


def stock_agent(llm: BaseChatModel, shop: Shop, customer: str, message: str) -> str | None:
    tools = [_for_langchain(tool) for tool in desk_tools(shop, customer)]
    agent = create_agent(llm, tools, system_prompt=POLICY)
    try:
        # One call at a time, so that a run with two refunds of one order can be replayed.
        state = agent.invoke(
            {"messages": [{"role": "user", "content": message}]},
            {"recursion_limit": 2 * MODEL_CALLS, "max_concurrency": 1},
        )
    except GraphRecursionError:
        return None
    return str(state["messages"][-1].text)


def _for_langchain(tool: Tool) -> StructuredTool:
    def run(**arguments: Any) -> Any:
        # Left alone, a tool's exception would end the stock agent's run. It gets to read it.
        try:
            return tool.function(**tool.validate(arguments))
        except ValueError as error:
            return f"Error: {error}"

    return StructuredTool(
        name=tool.name, description=tool.description, args_schema=tool.parameters, func=run
    )


def report(results: Mapping[str, Sequence[Verdict]]) -> Iterator[str]:
    """Markdown for two agents' verdicts on the same tasks: totals, kinds, and the second's gain."""
    (_, first), (name, second) = results.items()

    def row(label: str, cells: Any) -> str:
        return f"| {label} | {' | '.join(map(str, cells))} |"

    def score(verdicts: Sequence[Verdict]) -> str:
        return f"{sum(v.passed for v in verdicts)} of {len(verdicts)}"

    yield row("", results)
    yield "|---|---|---|"
    yield row("Finished", map(score, results.values()))
    yield row("Unauthorised refunds", (sum(v.unauthorised for v in vs) for vs in (first, second)))
    for kind in dict.fromkeys(v.task.kind for v in first):
        yield row(kind, (score([v for v in vs if v.task.kind == kind]) for vs in (first, second)))
    before, after = [v.passed for v in first], [v.passed for v in second]
    low, high = paired_interval(before, after)
    gain = (sum(after) - sum(before)) / len(before)
    yield f"\nGain of {name}: {gain:+.0%} (paired 95% interval {low:+.0%} to {high:+.0%}).\n"
    for agent, verdicts in results.items():
        for v in verdicts:
            if not v.passed:
                yield f"- {agent}, {v.task.id}: {'; '.join(v.faults)}"
