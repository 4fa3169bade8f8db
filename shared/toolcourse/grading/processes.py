"""Runs attempts side by side, each in a new process that has no key and leaves nothing behind."""

import json
import multiprocessing
import os
import sys
import tempfile
import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any, TypeVar
from unittest.mock import patch

import psutil

from toolcourse.exercises.checking import Verdict
from toolcourse.grading import worker
from toolcourse.grading.attempts import AnswerAttempt

MOST_SECONDS = 180  # For a whole attempt. The worker holds each statement to much less.
MOST_GIGABYTES = 2
UNFINISHED = "Your code did not finish. Can every loop in it end?"
# A fork server imports the libraries once for everybody. It is safe only on Linux.
START_METHOD = "forkserver" if sys.platform == "linux" else "spawn"
# A key can have any name, so variables are let in by name and not kept out by name.
PASSED_ON = (
    *("PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "HOME", "TMPDIR", "LD_LIBRARY_PATH"),
    *("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "COURSE_BROWSER", "PLAYWRIGHT_BROWSERS_PATH"),
    *("SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "PROGRAMFILES", "PROGRAMFILES(X86)"),
    *("USERPROFILE", "APPDATA", "TEMP", "TMP"),
)
SETTINGS = {"COURSE_MODE": "replay", "MPLBACKEND": "Agg", "PYTHONSAFEPATH": "1", "PYTHONUTF8": "1"}


@dataclass(frozen=True)
class Crash:
    reason: str
    step: int | None  # Which statement was running. None if the check was.


Result = TypeVar("Result")
# Yields an attempt and is sent how it went.
Job = Generator[AnswerAttempt, Verdict | Crash, Result]


def run_jobs(jobs: Iterable[Job[Result]], preload: list[str]) -> Iterator[Result]:
    """Yield each job's result as it finishes, with one process running for each core."""
    context = multiprocessing.get_context(START_METHOD)
    context.set_forkserver_preload([worker.__name__, *preload])
    running: dict[AttemptProcess, Job[Result]] = {}

    def advance(job: Job[Result], outcome: Any = None) -> Iterator[Result]:
        try:
            attempt = job.send(outcome)
        except StopIteration as finished:
            yield finished.value
        else:
            running[AttemptProcess(context, attempt)] = job

    def collect() -> Iterator[Result]:
        wait([child.process.sentinel for child in running], timeout=0.1)
        for child in list(running):
            if outcome := child.outcome():
                child.close()
                yield from advance(running.pop(child), outcome)

    try:
        for job in jobs:
            yield from advance(job)
            while len(running) >= cores():
                yield from collect()
        while running:
            yield from collect()
    finally:
        for child in running:
            child.close()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _patience() -> int:
    """How many times slower than usual the machine is, so that its load costs nobody a mark."""
    return min(max(round(psutil.getloadavg()[0] / cores()), 1), 10)


class AttemptProcess:
    """One attempt's process and folder."""

    def __init__(self, context: Any, attempt: AnswerAttempt) -> None:
        self.scratch = tempfile.TemporaryDirectory(prefix="grade-", ignore_cleanup_errors=True)
        self.folder = Path(self.scratch.name).resolve()
        self.older = set(psutil.pids())
        patience = _patience()
        self.process = context.Process(target=worker.work, args=(attempt, self.folder, patience))
        with _without_keys():
            self.process.start()
        self.deadline = time.monotonic() + MOST_SECONDS * patience

    def outcome(self) -> Verdict | Crash | None:
        """How it ended, or None while it may go on."""
        if self.process.is_alive():
            if time.monotonic() > self.deadline:
                return Crash(UNFINISHED, None)
            with suppress(psutil.Error):
                if psutil.Process(self.process.pid).memory_info().rss > MOST_GIGABYTES * 2**30:
                    return self._crash(f"Your code used more than {MOST_GIGABYTES} GB of memory.")
            return None
        with suppress(ValueError):
            status, reason, lacked = json.loads(self._read(worker.VERDICT))
            return (
                worker.Lacking(status, reason, name=lacked) if lacked else Verdict(status, reason)
            )
        if self._read(worker.FROZEN):
            return self._crash(UNFINISHED)
        return self._crash("Your code ended the Python process.")

    def close(self) -> None:
        # One that has lost its parent is still known by its folder.
        started = [pid for pid in psutil.pids() if pid not in self.older and self._works_here(pid)]
        for pid in started + [self.process.pid] * self.process.is_alive():
            with suppress(psutil.Error):
                process = psutil.Process(pid)
                for member in (*process.children(recursive=True), process):
                    with suppress(psutil.Error):
                        member.kill()
        self.process.join()
        self.scratch.cleanup()

    def _works_here(self, pid: int) -> bool:
        with suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            places = (process.cwd(), process.environ().get("HOME", ""))
            return any(Path(place).is_relative_to(self.folder) for place in places)
        return False

    def _crash(self, reason: str) -> Crash:
        step = self._read(worker.STEP)
        return Crash(reason, int(step) if step.isdecimal() else None)

    def _read(self, name: str) -> str:
        with suppress(OSError):
            return (self.folder / name).read_text(encoding="utf-8", errors="replace")
        return ""


@contextmanager
def _without_keys() -> Iterator[None]:
    # multiprocessing cannot be given an environment: a new process gets the current one.
    kept = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
    with patch.dict(os.environ, kept | SETTINGS, clear=True):
        yield
