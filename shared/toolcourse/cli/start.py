"""`toolcourse start`."""

import signal
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from toolcourse.errors import CourseError
from toolcourse.paths import notebooks


def start(
    folder: Annotated[
        Path | None, typer.Argument(help="Where your copy goes. By default, work/.")
    ] = None,
    launch: Annotated[bool, typer.Option(help="Open JupyterLab on the first lesson.")] = True,
    solutions: Annotated[
        bool | None,
        typer.Option(help="Include the exercises' solutions. By default, except in a handout."),
    ] = None,
) -> None:
    """Make your own copy of the course and open it. Files you already have are never replaced."""
    from toolcourse.workspace import copy_course, default_workspace

    folder = (folder or default_workspace()).expanduser().resolve()
    added = copy_course(folder, solutions)
    print(f"Your copy of the course is in {folder} (files: {added} added, none replaced).")
    if launch:
        _get_browser()
        _open_jupyterlab(folder)


def _get_browser() -> None:
    from toolcourse.webtest.browser import ensure_browser

    try:
        ensure_browser()
    except CourseError as error:
        print(f"{error}\nOnly lesson 13 needs a browser.", file=sys.stderr)


def _open_jupyterlab(folder: Path) -> None:
    first = notebooks(folder / "lessons")[0].relative_to(folder).as_posix()
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        first,
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{first}",
        "--ServerApp.kernel_spec_manager_class=toolcourse.kernels.OwnKernel",
        "--ServerApp.allow_root=True",  # Containers often have no other user.
        # Each of these would contact a server on the internet.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    print("Opening JupyterLab. To stop it, press Ctrl-C here twice.", flush=True)
    with subprocess.Popen(command, cwd=folder) as server:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for JupyterLab, which asks first.
        signal.signal(signal.SIGTERM, lambda *_: server.terminate())
    raise typer.Exit(server.returncode)
