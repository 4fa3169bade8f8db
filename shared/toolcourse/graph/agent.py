"""The graph: model -> approve -> tools -> model. Every rule is the loop's."""

import inspect
import time
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from typing import Any, NotRequired

from langchain_core.messages import AnyMessage, BaseMessage
from langchain_core.runnables import Runnable, RunnableBinding, RunnableLambda
from langchain_core.tools import BaseTool
from langchain_openai.chat_models.base import BaseChatOpenAI
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer

from ..loop import Call, Json, Tool, ask_later, trim
from ..loop.agent import give_up
from ..loop.calls import UNKNOWN, Approve, Past, decide, validate
from ..loop.compat.asking import OnText, ToolChoice, ask_model, demanded_tools
from ..loop.compat.reply import Reply
from ..loop.history import begin, close_unfinished, past_calls
from ..loop.support.running import Limits, OnCall, run_calls
from ..loop.support.threads import awaitable
from ..loop.tools import by_name
from . import private
from .approval import ask_person
from .claims import claim, load_result, save_result
from .messages import calls_of, restore, rounds_of, to_tool_message
from .model import CarefulModel
from .tools import from_langchain


class State(MessagesState):
    unstarted: NotRequired[list[str]]  # Ids of calls that have not yet passed the approve node.
    verdicts: NotRequired[dict[str, bool | None]]  # For the latest reply. None is "ask again".


class AgentStopped(Exception):
    """The agent gave up. Raised, so that the last message is never mistaken for an answer."""

    def __init__(self, stop_reason: str, messages: list[AnyMessage]) -> None:
        super().__init__(stop_reason, messages)
        self.stop_reason, self.messages = stop_reason, messages

    def __str__(self) -> str:
        return f"The agent stopped without an answer: {self.stop_reason}."

    def __repr__(self) -> str:
        return f"AgentStopped({self.stop_reason!r})"

    def _render_traceback_(self) -> list[str]:
        return [str(self)]  # What a notebook shows in place of the traceback.


def build_agent(
    llm: Runnable[Any, Any],
    tools: Iterable[Tool | BaseTool | Callable[..., Any]] = (),
    *,
    checkpointer: Checkpointer = None,
    stream: bool = False,
    approve: Approve = None,
    system: str | None = None,
    system_prompt: str | None = None,
    tool_choice: ToolChoice = None,
    constrain: bool = False,
    on_text: OnText = None,
    on_call: OnCall = None,
    max_rounds: int = Limits.max_rounds,
    max_parallel: int = Limits.max_parallel,
    tool_timeout: float | None = Limits.tool_timeout,
    max_result_chars: int | None = Limits.max_result_chars,
    history_budget: int | None = Limits.history_budget,
) -> CompiledStateGraph[Any, Any, Any, Any]:
    """Return a graph over {"messages": [...]} that has the rules and options of `run_agent`.

    With a checkpointer and no `approve`, an irreversible call pauses the graph until
    `Command(resume={"id": call_id, "approved": True})`. `system_prompt` is LangChain's name for
    `system`.
    """
    bound: Json = dict(llm.kwargs) if isinstance(llm, RunnableBinding) else {}
    llm = llm.bound if isinstance(llm, RunnableBinding) else llm
    if not isinstance(llm, BaseChatOpenAI):
        raise TypeError(f"build_agent needs a ChatOpenAI, not a {type(llm).__name__}.")
    settings = private.request_of(llm, [], bound)
    if "messages" not in settings:
        raise ValueError("build_agent needs a ChatOpenAI made with use_responses_api=False.")
    tool_choice = tool_choice or settings.get("tool_choice")
    usable = () if tool_choice == "none" else tools
    offered = by_name(from_langchain(t) if isinstance(t, BaseTool) else t for t in usable)
    demanded_tools(tool_choice, offered)  # Refuses a choice that no tool meets.
    nodes = Nodes(
        llm=llm,
        bound=bound,
        offered=offered,
        limits=Limits(max_rounds, max_parallel, tool_timeout, max_result_chars, history_budget),
        stream=stream,
        approver=approve or (ask_later if checkpointer else None),
        system=system or system_prompt,
        tool_choice=tool_choice,
        constrain=constrain,
        on_text=on_text,
        on_call=on_call,
    )
    graph = StateGraph(State, input_schema=MessagesState, output_schema=MessagesState)
    graph.add_node("model", RunnableLambda(nodes.model, nodes.model_async))
    graph.add_node("approve", RunnableLambda(nodes.approve, awaitable(nodes.approve)))
    graph.add_node("tools", RunnableLambda(nodes.tools, awaitable(nodes.tools)))
    graph.add_edge(START, "model")
    graph.add_conditional_edges("model", _after_model, ["approve", END])
    graph.add_conditional_edges("approve", _after_approve, ["approve", "tools"])
    graph.add_edge("tools", "model")
    return graph.compile(checkpointer=checkpointer)


def _after_model(state: State) -> str:
    return "approve" if calls_of(state["messages"][-1]) else END


def _after_approve(state: State) -> str:
    undecided = calls_of(state["messages"][-1])[0].id in state.get("unstarted", [])
    return "approve" if undecided else "tools"


async def _in_order(pending: list[Awaitable[object]]) -> None:
    for work in pending:
        await work


@dataclass(frozen=True)
class Nodes:
    """The nodes keep nothing but the state, so a run can resume in any process."""

    llm: BaseChatOpenAI
    bound: Json
    offered: dict[str, Tool]
    limits: Limits
    stream: bool
    approver: Approve
    system: str | None
    tool_choice: ToolChoice
    constrain: bool
    on_text: OnText
    on_call: OnCall

    def model(self, state: State) -> Json:
        return self._take_reply(state, self._asker(state).invoke(state["messages"]))

    async def model_async(self, state: State) -> Json:
        asker = await awaitable(self._asker)(state)  # It may have to wait for the checkpointer.
        return self._take_reply(state, await asker.ainvoke(state["messages"]))

    def approve(self, state: State) -> Json:
        """Pauses at most once a visit, so that each answer goes with one checkpoint."""
        verdicts = dict(state.get("verdicts", {}))

        def verdict_on(call: Call) -> object:
            if call.id in verdicts:
                return ask_later(call) if verdicts[call.id] is None else verdicts[call.id]
            return self.approver(call) if self.approver else False

        calls, past = self._latest_calls(state)
        decide(calls, self.offered, past, verdict_on)
        risky = [call for call in calls if call.irreversible]
        verdicts |= {
            c.id: c.status == "pending" for c in risky if c.status in ("pending", "denied")
        }
        waiting = [call for call in risky if call.status == "waiting"]
        if waiting:
            call = waiting[0]
            verdicts[call.id] = ask_person(call, self._is_first(call, state), call.id in verdicts)
            if verdicts[call.id] is not None:
                if not claim(f"decide {state['messages'][-1].id} {call.id}"):
                    raise AgentStopped("already_decided", state["messages"])
                waiting.remove(call)
        passed = set() if waiting else {call.id for call in calls}
        unstarted = [call_id for call_id in state.get("unstarted", []) if call_id not in passed]
        return {"verdicts": verdicts, "unstarted": unstarted}

    def tools(self, state: State) -> Json:
        calls, past = self._latest_calls(state)
        decide(calls, self.offered, past, lambda call: state.get("verdicts", {}).get(call.id))
        # LangGraph repeats a node that failed. A call with no saved result may have begun then.
        reply = state["messages"][-1]
        left = [call for call in calls if not load_result(reply, call)]
        risky = [call for call in left if call.irreversible and call.status == "pending"]
        if risky and not claim(f"run {reply.id}"):
            for call in risky:
                call.fail("unknown", UNKNOWN)
        save, began = partial(save_result, reply), time.perf_counter()
        try:
            run_calls(left, self.offered, past, self.limits, self.on_call, began, save)
        except BaseException:
            close_unfinished(left)
            for call in left:
                save(call)
            raise
        return {"messages": [to_tool_message(call) for call in calls]}

    def _is_first(self, call: Call, state: State) -> bool:
        """Is this the only thing that the thread has asked anyone to approve so far?"""
        made = (earlier for message in state["messages"] for earlier in calls_of(message))
        for earlier in takewhile(lambda other: other.id != call.id, made):
            validate(earlier, self.offered)
            if earlier.irreversible and earlier.status == "pending" and not earlier.same_as(call):
                return False
        return True

    def _request(self, state: State, messages: list[AnyMessage]) -> Json:
        request = private.request_of(self.llm, messages, self.bound)
        history = restore(request["messages"], messages, state.get("unstarted", []))
        return request | {"messages": begin(history, self.system)}

    def _asker(self, state: State) -> CarefulModel:
        rounds = rounds_of(state["messages"], self.offered)
        if stop_reason := give_up(rounds, self.limits.max_rounds):
            raise AgentStopped(stop_reason, state["messages"])
        request = self._request(state, state["messages"])
        history, choice = request["messages"], None if rounds else self.tool_choice
        request["messages"] = trim(history, self.limits.history_budget)

        def ask(client: Any, stream: bool, emit: OnText) -> Reply:
            def on_text(text: str) -> object:
                outcomes = [tell(text) for tell in (emit, self.on_text) if tell]
                pending = [outcome for outcome in outcomes if inspect.isawaitable(outcome)]
                return _in_order(pending) if pending else None

            asked = request | {"stream": stream or self.stream}
            return ask_model(client, asked, self.offered, history, choice, self.constrain, on_text)

        return CarefulModel.like(self.llm, ask, has_tools=bool(self.offered))

    def _take_reply(self, state: State, message: BaseMessage) -> Json:
        stop_reason = message.response_metadata["stop_reason"]
        if stop_reason not in (None, "answered") and not (stop_reason == "length" and message.text):
            raise AgentStopped(stop_reason, state["messages"])
        unstarted = state.get("unstarted", []) + [call.id for call in calls_of(message)]
        return {"messages": [message], "unstarted": unstarted, "verdicts": {}}

    def _latest_calls(self, state: State) -> tuple[list[Call], Past]:
        *earlier, last = state["messages"]
        if not any(tool.irreversible for tool in self.offered.values()):
            return calls_of(last), [[]]
        return calls_of(last), past_calls(self._request(state, earlier)["messages"], self.offered)
