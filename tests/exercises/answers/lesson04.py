import json
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from tests.exercises.registry import right, wrong


def run(call, functions):
    return functions[call.function.name](**json.loads(call.function.arguments))


def message(call_id, content):
    return {"role": "tool", "tool_call_id": call_id, "content": content}


def guarded(call, functions, caught=Exception):
    try:
        return message(call.id, json.dumps(run(call, functions)))
    except caught as error:
        return message(call.id, repr(error))


@right("04.1")
def as_json(calls, functions):
    return [guarded(call, functions) for call in calls]


@wrong("04.1", "must be a string")
def raw_result(calls, functions):
    return [message(call.id, run(call, functions)) for call in calls]


@wrong("04.1", "own id")
def name_for_id(calls, functions):
    return [message(call.function.name, str(run(call, functions))) for call in calls]


@wrong("04.1", "you returned 1")
def last_only(calls, functions):
    return [guarded(calls[-1], functions)]


def loop(results_of, send, messages, functions, max_rounds):
    for _ in range(max_rounds):
        reply = send(messages)
        if not reply.tool_calls:
            return reply.content
        try:
            messages = [*messages, reply.to_dict(), *results_of(reply.tool_calls, functions)]
        except Exception as error:
            return str(error)
    return None


def vague(calls, functions):
    results = as_json(calls, functions)
    return [r | {"content": "Failed."} if "Error" in r["content"] else r for r in results]


def unguarded(calls, functions):
    return [message(call.id, str(run(call, functions))) for call in calls]


right("04.2")(partial(loop, as_json))
wrong("04.2", "refused your history")(partial(loop, last_only))
wrong("04.2", "never got to answer")(partial(loop, unguarded))
wrong("04.2", "error's text")(partial(loop, vague))


@wrong("04.2", "any exception")
def catches_one_kind(send, messages, functions, max_rounds):
    while (reply := send(messages)).tool_calls:
        messages += [reply, *(guarded(call, functions, ValueError) for call in reply.tool_calls)]
    return reply.content


@wrong("04.2", "after max_rounds")
def never_gives_up(send, messages, functions, max_rounds):
    return loop(as_json, send, messages, functions, 10**9)


@right("04.3")
def writes_on_this_thread(calls, functions, writes, workers=4):
    with ThreadPoolExecutor(workers) as pool:
        reads = {
            c.id: pool.submit(guarded, c, functions) for c in calls if c.function.name not in writes
        }
        written = {c.id: guarded(c, functions) for c in calls if c.function.name in writes}
    return [written.get(c.id) or reads[c.id].result() for c in calls]


@wrong("04.3", "same time")
def all_in_turn(calls, functions, writes):
    return as_json(calls, functions)


@wrong("04.3", "one at a time")
def writes_backwards(calls, functions, writes):
    return writes_on_this_thread(calls[::-1], functions, writes)[::-1]


@wrong("04.3", "order of the calls")
def reads_listed_first(calls, functions, writes):
    ordered = sorted(calls, key=lambda call: call.function.name in writes)
    return writes_on_this_thread(ordered, functions, writes)


wrong("04.3", "same time")(partial(writes_on_this_thread, workers=3))


@right("04.3")
def writes_between_starting_the_reads(calls, functions, writes):
    with ThreadPoolExecutor(4) as pool:
        started = [
            guarded(c, functions)
            if c.function.name in writes
            else pool.submit(guarded, c, functions)
            for c in calls
        ]
    return [each if isinstance(each, dict) else each.result() for each in started]


@wrong("04.3", "lock does not keep their order")
def only_a_lock(calls, functions, writes):
    lock = threading.Lock()

    def one(call):
        with lock if call.function.name in writes else threading.Lock():
            return guarded(call, functions)

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(one, calls))
