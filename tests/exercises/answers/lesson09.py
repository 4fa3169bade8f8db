from functools import partial

from langchain_core.messages import AIMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from tests.exercises.registry import right, wrong


@right("09.1")
def counts_calls(state):
    *_, last = state["messages"]
    return END if len(last.tool_calls + last.invalid_tool_calls) == 0 else "tools"


wrong("09.1", "invalid_tool_calls")(tools_condition)


@wrong("09.1", "text beside a call")
def goes_by_text(state):
    return END if state["messages"][-1].text else "tools"


def tools_node(functions, invalid=True, catch=Exception):
    def node(state):
        last, results = state["messages"][-1], []
        for asked in (last.invalid_tool_calls if invalid else []) + last.tool_calls:
            try:
                text = functions[asked["name"]](**asked["args"])
            except catch as error:
                text = f"Error {error!r}"
            results.append(ToolMessage(text, tool_call_id=asked["id"]))
        return {"messages": results}

    return node


right("09.2")(tools_node)
wrong("09.2", "invalid_tool_calls")(partial(tools_node, invalid=False))
wrong("09.2", "an unknown tool")(partial(tools_node, catch=ValueError))


class Counted(MessagesState):
    rounds: int


def desk(llm, tools, max_rounds, reset=True, decline=True, seen=list):
    def ask(state):
        fresh = reset and state["messages"][-1].type == "human"
        rounds = 1 if fresh else state.get("rounds", 0) + 1
        return {
            "messages": [llm.bind_tools(tools).invoke(seen(state["messages"]))],
            "rounds": rounds,
        }

    def give_up(state):
        calls = state["messages"][-1].tool_calls if decline else []
        declined = [ToolMessage("Not run.", tool_call_id=asked["id"]) for asked in calls]
        return {"messages": [*declined, AIMessage("Colleague needed.")]}

    def route(state):
        if not state["messages"][-1].tool_calls:
            return END
        return "tools" if state["rounds"] < max_rounds else "give_up"

    builder = StateGraph(Counted).add_node(ask).add_node(give_up).add_node(ToolNode(tools))
    builder.add_edge(START, "ask").add_edge("tools", "ask").add_conditional_edges("ask", route)
    return builder.compile(checkpointer=InMemorySaver())


right("09.3")(desk)
wrong("09.3", "Count from the latest HumanMessage")(partial(desk, reset=False))
wrong("09.3", "a call has no result")(partial(desk, decline=False))


def latest_question(messages):
    return messages[max(n for n, message in enumerate(messages) if message.type == "human") :]


wrong("09.3", "whole history")(partial(desk, seen=latest_question))


@wrong("09.3", "however many calls")
def counts_results(llm, tools, max_rounds):
    def ask(state):
        if sum(m.type == "tool" for m in latest_question(state["messages"])) >= max_rounds:
            return {"messages": [AIMessage("A colleague will write.")]}
        return {"messages": [llm.bind_tools(tools).invoke(state["messages"])]}

    builder = StateGraph(MessagesState).add_node(ask).add_node(ToolNode(tools))
    builder.add_edge(START, "ask").add_edge("tools", "ask")
    return builder.add_conditional_edges("ask", tools_condition).compile(InMemorySaver())
