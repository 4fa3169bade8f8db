"""The graph: model -> approve -> tools -> model. Every rule is the loop's."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import fields
from typing import Any, NotRequired
from uuid import uuid4

from langchain_core.messages import AnyMessage, BaseMessage
from langchain_core.runnables import Runnable, RunnableBinding, RunnableLambda
from langchain_core.tools import BaseTool
from langchain_openai.chat_models.base import BaseChatOpenAI
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer, interrupt

from toolcourse.errors import CourseError
from toolcourse.graph.messages import calls_of, from_langchain, restore, rounds_of, to_tool_message
from toolcourse.graph.model import CarefulModel
from toolcourse.loop import Call, Tool
from toolcourse.loop.agent import Approve, Turn
from toolcourse.loop.arguments import Json
from toolcourse.loop.calls import UNKNOWN, Limits, decide
from toolcourse.loop.threads import wait
from toolcourse.loop.tools import by_name


class State(MessagesState):
    unstarted: NotRequired[list[str]]  # Ids of calls that have not yet passed the approve node.
    approved: NotRequired[list[str]]
    ticket: NotRequired[str]


class AgentStopped(CourseError):
    """The agent gave up. Raised, so that the last message is never mistaken for an answer."""

    def __init__(self, stop_reason: str, messages: list[AnyMessage]) -> None:
        super().__init__(stop_reason, messages)
        self.stop_reason, self.messages = stop_reason, messages

    def __str__(self) -> str:
        return f"The agent stopped without an answer: {self.stop_reason}."

    def __repr__(self) -> str:
        return f"AgentStopped({self.stop_reason!r})"


def build_agent(
    llm: Runnable[Any, Any],
    tools: Iterable[Tool | BaseTool | Callable[..., Any]] = (),
    *,
    system_prompt: str | None = None,
    checkpointer: Checkpointer = None,
    approve: Approve = None,
    **limits: Any,
) -> CompiledStateGraph[Any, Any, Any, Any]:
    """Return a graph over {"messages": [...]} that keeps the rules and limits of `run_agent`.

    An irreversible tool runs only if `approve(call)` returns True. With a checkpointer and no
    `approve`, the graph pauses instead, until `Command(resume=True)` or `Command(resume=False)`.
    """
    if unknown := limits.keys() - {field.name for field in fields(Limits)}:
        raise TypeError(f"build_agent has no option {min(unknown)!r}.")
    Limits(**limits)
    named = by_name(from_langchain(t) if isinstance(t, BaseTool) else t for t in tools)
    approve = approve or (_ask_by_interrupt if checkpointer else None)
    nodes = Nodes(llm, list(named.values()), approve, {"system": system_prompt, **limits})

    graph = StateGraph(State, input_schema=MessagesState, output_schema=MessagesState)
    graph.add_node("model", RunnableLambda(nodes.model, nodes.model_async))
    graph.add_node("approve", RunnableLambda(nodes.approve, nodes.approve_async))
    graph.add_node("tools", RunnableLambda(nodes.tools, nodes.tools_async))
    graph.add_edge(START, "model")
    graph.add_conditional_edges("model", _route, ["approve", END])
    graph.add_edge("approve", "tools")
    graph.add_edge("tools", "model")
    return graph.compile(checkpointer=checkpointer)


def _route(state: State) -> str:
    return "approve" if calls_of(state["messages"][-1]) else END


def _ask_by_interrupt(call: Call) -> Any:
    return interrupt({"id": call.id, "name": call.name, "arguments": call.arguments})


class Nodes:
    """Each node rebuilds the loop's `Turn` from the state, so a run can resume in any process."""

    def __init__(self, llm: Any, tools: list[Tool], approve: Approve, options: Json) -> None:
        self.bound: Json = dict(llm.kwargs) if isinstance(llm, RunnableBinding) else {}
        llm = llm.bound if isinstance(llm, RunnableBinding) else llm
        if not isinstance(llm, BaseChatOpenAI):
            raise CourseError(f"build_agent needs a ChatOpenAI, not a {type(llm).__name__}.")
        self.llm = llm
        if "messages" not in self.llm._get_request_payload([], **self.bound):
            raise CourseError("build_agent needs a ChatOpenAI made with use_responses_api=False.")
        self.offered, self.approver, self.options = tools, approve, options
        # A ticket is good for one visit to the tools node, in this process. LangGraph repeats a
        # node that crashed, and the second visit cannot know how far the first one got.
        self.tickets: set[str] = set()

    def model(self, state: State) -> Json:
        turn = self._before_model(state)
        while not (turn.calls or turn.run.stop_reason):
            message = CarefulModel.next_of(self.llm, turn).invoke(state["messages"])
        return self._after_model(state, turn, message)

    async def model_async(self, state: State) -> Json:
        turn = self._before_model(state)
        while not (turn.calls or turn.run.stop_reason):
            message = await CarefulModel.next_of(self.llm, turn).ainvoke(state["messages"])
        return self._after_model(state, turn, message)

    def approve(self, state: State) -> Json:
        turn = self._with_calls(state)
        for call in turn.to_approve():
            verdict = self.approver and self.approver(call)
            decide(call, wait(verdict) if inspect.isawaitable(verdict) else verdict)
        return self._after_approval(state, turn)

    async def approve_async(self, state: State) -> Json:
        turn = self._with_calls(state)
        for call in turn.to_approve():
            verdict = self.approver and self.approver(call)
            decide(call, await verdict if inspect.isawaitable(verdict) else verdict)
        return self._after_approval(state, turn)

    def tools(self, state: State) -> Json:
        turn = self._before_tools(state)
        turn.record(wait(turn.execute()))
        return {"messages": [to_tool_message(call) for call in turn.run.calls]}

    async def tools_async(self, state: State) -> Json:
        turn = self._before_tools(state)
        turn.record(await turn.execute())
        return {"messages": [to_tool_message(call) for call in turn.run.calls]}

    def _turn(self, messages: list[AnyMessage], unstarted: list[str]) -> Turn:
        request = self.llm._get_request_payload(messages, **self.bound)
        history = restore(request.pop("messages"), messages, unstarted)
        request.pop("tools", None)
        request.pop("stream", None)
        return Turn(history, self.offered, **self.options, **request)

    def _before_model(self, state: State) -> Turn:
        turn = self._turn(state["messages"], state.get("unstarted", []))
        for calls in rounds_of(state["messages"]):
            turn.count(calls)
        if turn.run.stop_reason:
            raise AgentStopped(turn.run.stop_reason, state["messages"])
        return turn

    def _after_model(self, state: State, turn: Turn, message: BaseMessage) -> Json:
        if not turn.calls and turn.run.answer is None:
            raise AgentStopped(turn.run.stop_reason, state["messages"])
        unstarted = state.get("unstarted", []) + [call.id for call in turn.calls]
        return {"messages": [message], "unstarted": unstarted}

    def _with_calls(self, state: State) -> Turn:
        *earlier, last = state["messages"]
        calls = calls_of(last)
        # The history matters here only for telling whether an irreversible call is a repeat.
        risky = {tool.name for tool in self.offered if tool.irreversible}
        earlier = earlier if any(call.name in risky for call in calls) else []
        turn = self._turn(earlier, state.get("unstarted", []))
        turn.calls = calls
        return turn

    def _after_approval(self, state: State, turn: Turn) -> Json:
        approved = [call.id for call in turn.calls if call.status == "pending"]
        self.tickets.add(ticket := str(uuid4()))
        passed = {call.id for call in turn.calls}
        unstarted = [call_id for call_id in state.get("unstarted", []) if call_id not in passed]
        return {"approved": approved, "ticket": ticket, "unstarted": unstarted}

    def _before_tools(self, state: State) -> Turn:
        turn, first_visit = self._with_calls(state), True
        try:
            self.tickets.remove(state.get("ticket", ""))
        except KeyError:
            first_visit = False
        for call in turn.to_approve():
            decide(call, call.id in state.get("approved", []))
            if call.status == "pending" and not first_visit:
                call.fail("unknown", UNKNOWN)
        return turn
