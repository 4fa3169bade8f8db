"""Serve an app that we did not write, on loopback, with new data.

Each is installed from PyPI into a cache outside the project.
"""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

CACHE = Path.home() / ".cache" / "toolcourse" / "site-apps"
PASSWORD = "Walnut-Canal-58"
START_SECONDS = 120


def install(target, packages):
    if not (target / "bin").is_dir():
        options = ["--quiet", "--target", target, "--python", sys.executable]
        subprocess.run(["uv", "pip", "install", *options, *packages], check=True)


@contextmanager
def serve(prepare, packages):
    """The address of the app, for as long as the block lasts."""
    target = CACHE / prepare.__name__
    install(target, packages)
    variables = {
        "PYTHONPATH": str(target),
        "PATH": f"{target / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "DJANGO_SUPERUSER_PASSWORD": PASSWORD,
    }
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder, (CACHE / "log.txt").open("wb") as log:
        where = {"cwd": folder, "env": os.environ | variables, "stdout": log, "stderr": log}
        command = prepare(lambda c: subprocess.run(c, check=True, **where), Path(folder), port)
        with subprocess.Popen(command, **where) as server:
            try:
                wait_for(port, server)
                yield f"http://127.0.0.1:{port}/"
            finally:
                server.kill()


def wait_for(port, server):
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.2)
    raise RuntimeError(f"The app did not start. See {CACHE / 'log.txt'}.")
