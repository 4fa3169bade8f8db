from functools import partial
from typing import TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, StateGraph
from langgraph.types import Command, interrupt

from tests.exercises.registry import right, wrong


def wired(edges, state_type, nodes):
    builder = StateGraph(state_type)
    for name, function in nodes.items():
        builder.add_node(name, function)
    for edge in edges:
        builder.add_edge(*edge)
    return builder.compile()


BRANCHES = [(START, "price"), (START, "stock"), ("stock", "delivery")]
IN_A_ROW = [(START, "price"), ("price", "stock"), ("stock", "delivery"), ("delivery", "quote")]
right("10.1")(partial(wired, [*BRANCHES, (["price", "stock", "delivery"], "quote")]))
wrong("10.1", "2 times")(partial(wired, [*BRANCHES, ("price", "quote"), ("delivery", "quote")]))
wrong("10.1", "before all three")(partial(wired, [*BRANCHES, (["price", "stock"], "quote")]))
wrong("10.1", "same step")(partial(wired, IN_A_ROW))


class State(TypedDict):
    order_id: str
    question: str
    answer: str
    tried: list[str]


def two_nodes(is_yes, notify, cancel, checkpointer):
    def decide(state):
        if is_yes(interrupt(state["order_id"])):
            cancel(state["order_id"])

    nodes = [("notify", lambda state: notify(state["order_id"])), decide]
    return StateGraph(State).add_sequence(nodes).add_edge(START, "notify").compile(checkpointer)


right("10.2")(partial(two_nodes, "yes".__eq__))
wrong("10.2", "Resumed with 'no'")(partial(two_nodes, bool))


@wrong("10.2", "passed in")
def own_checkpointer(notify, cancel, checkpointer):
    return two_nodes("yes".__eq__, notify, cancel, InMemorySaver())


@wrong("10.2", "notified twice")
def remembered_in_a_variable(notify, cancel, checkpointer):
    told = set()

    def handle(state):
        if state["order_id"] not in told:
            told.add(state["order_id"])
            notify(state["order_id"])
        if interrupt("Cancel?") == "yes":
            cancel(state["order_id"])

    return StateGraph(State).add_node(handle).add_edge(START, "handle").compile(checkpointer)


@right("10.3")
def by_commands(helpers, caught=TimeoutError, remember=True, shared=False):
    every_name = []

    def rung(name, following, state):
        try:
            answer = helpers[name](state["question"])
        except caught:
            answer = None
        tried = [*state.get("tried", []), name] if remember else [name]
        every_name.append(name)
        tried = every_name if shared else tried
        update = {"answer": answer or "Passed to a person.", "tried": tried}
        return Command(update=update, goto=END if answer else following)

    names, builder = [*helpers, END], StateGraph(State)
    for n, name in enumerate(helpers):
        builder.add_node(name, partial(rung, name, names[n + 1]))
    return builder.add_edge(START, names[0]).compile()


wrong("10.3", "swallowed")(partial(by_commands, caught=Exception))
wrong("10.3", "TimeoutError ended")(partial(by_commands, caught=()))
wrong("10.3", "second question")(partial(by_commands, shared=True))
wrong("10.3", "tried is")(partial(by_commands, remember=False))
