"""Lessons survive re-running, and models that do not do what the recordings did."""

import copy
import os
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import nbformat
import pytest
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

from toolcourse.kernels import OwnKernel
from toolcourse.models import Script, call, say
from toolcourse.paths import bundled_course, notebooks

pytestmark = [pytest.mark.slow, pytest.mark.browser]
every_lesson = pytest.mark.parametrize(
    "path", notebooks(bundled_course() / "lessons"), ids=lambda path: path.stem
)


def run(notebook, folder, **settings):
    manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=OwnKernel())
    client = NotebookClient(
        notebook, km=manager, timeout=300, resources={"metadata": {"path": str(folder)}}
    )
    client.execute(env=os.environ | settings, cleanup_kc=True)


def never_calls(request):
    return say("I cannot help with that.")


def calls_the_wrong_tool(request):
    """The last tool on offer with arguments meant for another, or a tool that is not on offer."""
    offered = [tool["function"]["name"] for tool in request.get("tools") or []]
    return call(offered[-1] if len(offered) > 1 else "send_fax", number="555")


@contextmanager
def serving(script):
    transport = script.source().transport

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            request = httpx2.Request("POST", f"http://127.0.0.1{self.path}", content=body)
            response = transport.handle_request(request)
            self.send_response(response.status_code)
            self.send_header("Content-Type", response.headers["Content-Type"])
            self.end_headers()
            self.wfile.write(response.read())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()


@every_lesson
@pytest.mark.parametrize("behaviour", [never_calls, calls_the_wrong_tool])
def test_no_cell_fails_on_a_stubborn_model(path, behaviour):
    script = Script(behaviour, repeat=True)
    with serving(script) as url:
        run(
            nbformat.read(path, as_version=4),
            path.parent,
            COURSE_MODE="live",
            COURSE_PROVIDER="vllm",
            COURSE_MODEL="stubborn",
            COURSE_BASE_URL=url,
        )
    assert script.requests


@every_lesson
def test_any_cell_can_be_run_again(path):
    notebook = nbformat.read(path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    twice_each = [cell for cell in code for _ in range(2)]
    # Backwards, so that each cell meets whatever the later ones left behind.
    notebook.cells = [copy.deepcopy(cell) for cell in twice_each + code[::-1]]
    run(notebook, path.parent)
    assert notebook.cells[-1].execution_count == 3 * len(code)
