"""A class on JupyterHub: every seat signs in at once, then every seat runs lesson 04 at once.

    uv run --group hub python -m tests.benchmarks.classroom [SEATS]

It uses docs/jupyterhub_config.py on loopback, with free ports, and with a folder for each seat in
place of an account. Seats use the same HTTP and WebSocket API as a browser. It needs Linux,
and JupyterHub's proxy: `npm install -g configurable-http-proxy`.
"""

import asyncio
import json
import os
import re
import secrets
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2
import psutil
from tornado.httpclient import HTTPRequest
from tornado.websocket import websocket_connect

from toolcourse.paths import bundled_course, notebooks
from toolcourse.pytest_plugin import TIMINGS

PATIENCE = 600  # Seconds.
OVERRIDES = """
c.JupyterHub.bind_url = "http://127.0.0.1:{ports[0]}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{ports[1]}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[2]}"
c.JupyterHub.authenticator_class = "null"
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = "{folder}/{{username}}"
c.Spawner.args += ["--allow-root"]
c.JupyterHub.services = [{{"name": "benchmark", "api_token": "{token}"}}]
scopes = ["admin:users", "admin:servers", "access:servers"]
c.JupyterHub.load_roles = [{{"name": "benchmark", "services": ["benchmark"], "scopes": scopes}}]
"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running_hub(folder):
    ports, token = [free_port() for _ in range(3)], secrets.token_hex(16)
    config = (bundled_course() / "docs" / "jupyterhub_config.py").read_text(encoding="utf-8")
    config += OVERRIDES.format(ports=ports, token=token, folder=folder)
    (folder / "jupyterhub_config.py").write_text(config, encoding="utf-8")
    with (folder / "hub.log").open("wb") as log:
        command = [sys.executable, "-m", "jupyterhub"]
        hub = psutil.Popen(command, cwd=folder, stdout=log, stderr=subprocess.STDOUT)
    try:
        yield hub, f"http://127.0.0.1:{ports[0]}", token
    except Exception:
        print((folder / "hub.log").read_text(encoding="utf-8")[-4000:], file=sys.stderr)
        raise
    finally:
        for process in (family := [*hub.children(recursive=True), hub])[::-1]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(family, timeout=10)


async def ask(http, method, path, body=None):
    response = (await http.request(method, path, json=body)).raise_for_status()
    return response.json() if response.content else None


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while True:
            with suppress(httpx2.HTTPError):
                if await condition():
                    return
            await asyncio.sleep(0.5)


async def sign_in(http, seat):
    async def ready():
        return (await ask(http, "GET", f"/hub/api/users/{seat}"))["server"]

    await ask(http, "POST", f"/hub/api/users/{seat}")
    await ask(http, "POST", f"/hub/api/users/{seat}/server")
    await until(ready)


async def take_lesson(http, seat, lesson):
    """Open the lesson, run all and save. Returns the cells that failed or printed something new."""
    api, path = f"/user/{seat}/api", f"toolcourse/lessons/{lesson}"
    file = await ask(http, "GET", f"{api}/contents/{path}")
    session = {"path": path, "type": "notebook", "kernel": {"name": "python3"}}
    kernel = (await ask(http, "POST", f"{api}/sessions", session))["kernel"]["id"]
    url = f"ws://{http.base_url.netloc.decode()}{api}/kernels/{kernel}/channels"
    headers = {"Authorization": http.headers["Authorization"]}
    channel = await websocket_connect(HTTPRequest(url, headers=headers, request_timeout=PATIENCE))
    odd = []
    for cell in (cell for cell in file["content"]["cells"] if cell["cell_type"] == "code"):
        printed = await run_cell(channel, cell["source"])
        stored = "".join(output.get("text", "") for output in cell["outputs"])
        if without_times(printed) != without_times(stored):
            odd.append(f"{seat}, cell {cell['execution_count']}: {printed:.300}")
    channel.close()
    await ask(
        http, "PUT", f"{api}/contents/{path}", {"type": "notebook", "content": file["content"]}
    )
    return odd


async def run_cell(channel, source):
    header = {"msg_id": uuid.uuid4().hex, "msg_type": "execute_request", "version": "5.3"}
    request = {"header": header | {"session": "seat"}, "parent_header": {}, "metadata": {}}
    request |= {"channel": "shell", "content": {"code": source, "silent": False}}
    await channel.write_message(json.dumps(request))
    printed = ""
    while True:
        message = json.loads(await asyncio.wait_for(channel.read_message(), PATIENCE))
        content = message["content"]
        if message["parent_header"].get("msg_id") != header["msg_id"]:
            continue
        if message["msg_type"] in ("stream", "error"):
            printed += content.get("text") or f"{content['ename']}: {content['evalue']}"
        if content.get("execution_state") == "idle":
            return printed


def without_times(text):
    for pattern, word in TIMINGS.items():
        text = re.sub(pattern, word, text)
    return text


async def at_once(work):
    """Each one's result, and the seconds that each took."""
    start = time.perf_counter()

    async def timed(task):
        return await task, time.perf_counter() - start

    return zip(*await asyncio.gather(*map(timed, work)), strict=True)


def megabytes(processes):
    # The proportional set size divides the libraries that processes share among them.
    return sum(process.memory_full_info().pss for process in processes) / 2**20


def cpu_seconds(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


async def measure(seats, folder):
    lesson = notebooks(bundled_course() / "lessons", "04")[0].name
    names = [f"seat{number}" for number in range(seats)]
    with running_hub(folder) as (hub, url, token):
        options = {"timeout": PATIENCE, "trust_env": False, "limits": httpx2.Limits()}
        headers = {"Authorization": f"token {token}"}
        async with httpx2.AsyncClient(base_url=url, headers=headers, **options) as http:
            await until(lambda: ask(http, "GET", "/hub/api/"))
            own = [hub, *hub.children(recursive=True)]
            _, signing_in = await at_once(sign_in(http, name) for name in names)
            servers = [process for process in hub.children() if process not in own]
            odd, running = await at_once(take_lesson(http, name, lesson) for name in names)
        kernels = [kernel for server in servers for kernel in server.children(recursive=True)]
        odd_cells = [cell for cells in odd for cell in cells]
        print(*odd_cells, sep="\n", file=sys.stderr)
        return {
            "Signing in, median and slowest": median_and_slowest(signing_in),
            "Lesson 04 from opening to saving, median and slowest": median_and_slowest(running),
            "Memory a seat": f"{megabytes(servers + kernels) / seats:.0f} MB",
            "Of that, the lesson's kernel": f"{megabytes(kernels) / seats:.0f} MB",
            "Memory of the hub and its proxy": f"{megabytes(own):.0f} MB",
            "Processor time a seat, server and kernel": (
                f"{cpu_seconds(servers) / seats:.1f} s and {cpu_seconds(kernels) / seats:.1f} s"
            ),
            "Cells that failed or printed something else": len(odd_cells),
        }


def median_and_slowest(seconds):
    return f"{statistics.median(seconds):.0f} s and {max(seconds):.0f} s"


def main(seats=30):
    load = os.getloadavg()[0]
    with tempfile.TemporaryDirectory() as folder:
        figures = asyncio.run(measure(seats, Path(folder)))
    print(f"| {seats} seats at once on {os.cpu_count()} cores (load beforehand {load:.1f}) | |")
    print("|---|---|")
    for what, figure in figures.items():
        print(f"| {what} | {figure} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
