"""Time that each agent loop adds to bare SDK calls, against a local server that answers at once.

    uv run --group peers python -m tests.benchmarks.loop_cost

The model's name tells the server what to play, such as "10x16" for 10 rounds of 16 calls. Every
agent is built and warmed up before it is timed, and every run is checked to have made its calls.
"""

import argparse
import asyncio
import json
import multiprocessing
import time
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
from openai import AsyncOpenAI, OpenAI

from toolcourse.loop import Tool, run_agent

SHAPES = [(1, 1), (10, 1), (100, 1), (1, 16), (10, 16), (1, 128), (10, 128)]
LARGE_SHAPES = [(100, 16), (100, 128)]
QUESTION = {"role": "user", "content": "Go."}
ANSWER = "Done."
PIECE = 64  # Characters of a streamed argument in each chunk.
made = []


def echo(text: str) -> str:
    """Say how long a text is."""
    made.append(len(text))
    return str(len(text))


def entry(call_id, arguments):
    return {"id": call_id, "type": "function", "function": {"name": "echo", "arguments": arguments}}


def envelope(kind, **choice):
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    head = {"id": "1", "object": kind, "created": 1, "model": "instant", "usage": usage}
    return json.dumps(head | {"choices": [{"index": 0} | choice]})


@cache
def whole_reply(done, rounds, width):
    message, finish = {"role": "assistant", "content": ANSWER}, "stop"
    if done < rounds:
        calls = [entry(f"c{done}_{n}", f'{{"text": "{done} {n}"}}') for n in range(width)]
        message, finish = {"role": "assistant", "tool_calls": calls}, "tool_calls"
    return envelope("chat.completion", message=message, finish_reason=finish).encode()


@cache
def streamed_reply(done, size):
    deltas, finish = [{"content": ANSWER}], "stop"
    if not done:
        text, finish = json.dumps({"text": "x" * size}), "tool_calls"
        parts = [
            {"function": {"arguments": text[i : i + PIECE]}} for i in range(0, len(text), PIECE)
        ]
        deltas = [{"tool_calls": [{"index": 0} | part]} for part in [entry("c", ""), *parts]]
    events = [envelope("chat.completion.chunk", delta=delta) for delta in deltas]
    events += [envelope("chat.completion.chunk", delta={}, finish_reason=finish), "[DONE]"]
    return "".join(f"data: {event}\n\n" for event in events).encode()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        rounds, width = map(int, request["model"].split("x"))
        done = sum(bool(message.get("tool_calls")) for message in request["messages"])
        stream = request.get("stream")
        body = streamed_reply(done, width) if stream else whole_reply(done, rounds, width)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if stream else "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def serve(ports):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    ports.put(server.server_port)
    server.serve_forever()


@contextmanager
def instant_server():
    """In a process of its own, so that it shares no interpreter lock with what is timed."""
    ports = multiprocessing.Queue()
    process = multiprocessing.Process(target=serve, args=(ports,), daemon=True)
    process.start()
    try:
        yield f"http://127.0.0.1:{ports.get(timeout=120)}/v1"
    finally:
        process.terminate()


def sync_client(url):
    return OpenAI(base_url=url, api_key="x", http_client=httpx2.Client(trust_env=False))


def async_client(url):
    return AsyncOpenAI(base_url=url, api_key="x", http_client=httpx2.AsyncClient(trust_env=False))


def bare_sdk(url, model, _):
    client, specs = sync_client(url), [Tool.from_function(echo).spec]

    def run():
        messages = [QUESTION]
        while True:
            response = client.chat.completions.create(model=model, messages=messages, tools=specs)
            reply = response.choices[0].message
            if not reply.tool_calls:
                return reply.content
            messages.append(reply.to_dict())
            for call in reply.tool_calls:
                result = echo(**json.loads(call.function.arguments))
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result})

    return run


def ours(url, model, _, messages=(QUESTION,), stream=False):
    client, tools = sync_client(url), [Tool.from_function(echo)]
    return lambda: run_agent(client, model, messages, tools, stream, max_rounds=1000).answer


def our_graph(url, model, _):
    from toolcourse.graph import build_agent

    return run_graph(build_agent(chat_openai(url, model), [echo], max_rounds=1000))


def langchain(url, model, _):
    from langchain.agents import create_agent

    return run_graph(create_agent(chat_openai(url, model), [echo]))


def chat_openai(url, model):
    from langchain_openai import ChatOpenAI

    return ChatOpenAI(
        base_url=url, api_key="x", model=model, http_client=httpx2.Client(trust_env=False)
    )


def run_graph(graph):
    return lambda: graph.invoke({"messages": [QUESTION]})["messages"][-1].text


def pydantic_ai(url, model, runner):
    from pydantic_ai import Agent, UsageLimits
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    provider = OpenAIProvider(openai_client=async_client(url))
    agent = Agent(OpenAIChatModel(model, provider=provider), tools=[echo])
    return lambda: runner.run(agent.run("Go.", usage_limits=UsageLimits(request_limit=None))).output


def openai_agents(url, model, runner):
    import agents

    agents.set_tracing_disabled(True)
    chat = agents.OpenAIChatCompletionsModel(model, async_client(url))
    agent = agents.Agent("agent", model=chat, tools=[agents.function_tool(echo)])
    return lambda: runner.run(agents.Runner.run(agent, "Go.", max_turns=1000)).final_output


PEERS = {"`create_agent`": langchain, "Pydantic AI": pydantic_ai, "Agents SDK": openai_agents}
AGENTS = {"bare": bare_sdk, "`run_agent`": ours, "`build_agent`": our_graph} | PEERS


def fastest(runs, calls, clock, budget):
    """Each run's best time in milliseconds. They take turns, so a busy spell hits all alike."""
    best, deadline = dict.fromkeys(runs, float("inf")), time.monotonic() + budget
    for _ in range(25):
        for name, run in runs.items():
            made.clear()
            began = clock()
            answer = run()
            best[name] = min(best[name], 1000 * (clock() - began))
            if (answer, len(made)) != (ANSWER, calls):
                raise RuntimeError(f"{name} made {len(made)} of {calls} calls and said {answer!r}.")
        if time.monotonic() > deadline:
            break
    return best


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(*cells):
    print_row(*cells)
    print_row(*["---"] * len(cells))


def compare(url, shapes, clock):
    names = list(AGENTS)[1:]
    print("Milliseconds added to the bare SDK loop. The target is at most half the best peer's.\n")
    print_head("Rounds", "Calls a reply", "Bare SDK, total", *names, "`run_agent` on target")
    with asyncio.Runner() as runner:
        fastest({name: make(url, "1x1", runner) for name, make in AGENTS.items()}, 1, clock, 0)
        for rounds, width in shapes:
            runs = {name: make(url, f"{rounds}x{width}", runner) for name, make in AGENTS.items()}
            best = fastest(runs, rounds * width, clock, budget=6)
            added = {name: best[name] - best["bare"] for name in names}
            met = added["`run_agent`"] <= min(added[name] for name in PEERS) / 2
            figures = [f"{added[name]:+.1f}" for name in names]
            print_row(rounds, width, f"{best['bare']:.1f}", *figures, "yes" if met else "no")


def scale(url, clock):
    print("\nHow `run_agent` grows with its input. The target is a ratio of about 10 or less.\n")
    print_head("Input", "A tenth of it, ms", "All of it, ms", "Ratio")
    said = [QUESTION, {"role": "assistant", "content": "word " * 40}]
    inputs = {
        "A 1 MB streamed argument": lambda n: ours(url, f"1x{n * 1000}", None, stream=True),
        "A 1,000-message history": lambda n: ours(url, "1x1", None, [*said * (n // 2), QUESTION]),
    }
    for name, make in inputs.items():
        small, large = fastest({n: make(n) for n in (100, 1000)}, 1, clock, budget=4).values()
        print_row(name, f"{small:.1f}", f"{large:.1f}", f"{large / small:.1f}")


def main(large=False, cpu=False):
    clock = time.process_time if cpu else time.perf_counter
    with instant_server() as url:
        compare(url, SHAPES + LARGE_SHAPES * large, clock)
        scale(url, clock)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--large", action="store_true", help="add 100 rounds of 16 and 128 calls")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, on a busy machine")
    main(**vars(parser.parse_args()))
