"""Run a learner's code so that an endless loop, a flood of output or an exit harms no kernel."""

import ctypes
import io
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TypeVar

Result = TypeVar("Result")
MOST_PRINTED = 2000  # Characters.
MONITOR = 4  # An id in sys.monitoring that no debugger or profiler is assigned.


class TookTooLong(BaseException):
    """Not an `Exception`, so that the `except Exception` of a retry loop does not swallow it."""


class _Capped(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, MOST_PRINTED - self.tell())])
        return len(text)


def run_bounded(
    work: Callable[[], Result], seconds: float
) -> tuple[Result | None, BaseException | None, str]:
    """Return what `work` returned, what it raised, and the start of what it printed."""
    outcomes: list[tuple[Result | None, BaseException | None]] = []

    def attempt() -> None:
        try:
            outcomes.append((work(), None))
        except BaseException as error:
            outcomes.append((None, error))

    before = set(threading.enumerate())
    worker = threading.Thread(target=attempt, daemon=True)
    with redirect_stdout(_Capped()) as printed, _interruptible_retries():
        worker.start()
        try:
            _wait_for(worker, seconds)
        finally:
            if late := not outcomes:
                # The loop may be in a thread that the answer started, such as a pool's.
                _stop(set(threading.enumerate()) - before)
    result, error = (None, TookTooLong()) if late else outcomes[0]
    return result, error, printed.getvalue()


@contextmanager
def _interruptible_retries() -> Iterator[None]:
    """Newer Pythons cannot interrupt a loop that only retries a failing built-in, like `int(x)`.

    Calling any Python function at each handled exception gives them a place to do so.
    """
    monitoring = getattr(sys, "monitoring", None)  # Since Python 3.12.
    if monitoring is None or monitoring.get_tool(MONITOR):
        yield
        return
    handled = monitoring.events.EXCEPTION_HANDLED
    monitoring.use_tool_id(MONITOR, "toolcourse")
    monitoring.register_callback(MONITOR, handled, lambda *_: None)
    monitoring.set_events(MONITOR, handled)
    try:
        yield
    finally:
        monitoring.set_events(MONITOR, 0)
        monitoring.free_tool_id(MONITOR)


def _wait_for(worker: threading.Thread, seconds: float) -> None:
    # Counted on the processor, so that a busy classroom server fails no right answer. Code that
    # only waits uses none, so the clock has a limit too.
    computed, waited = time.process_time() + seconds, time.monotonic() + 4 * seconds
    while worker.is_alive() and time.process_time() < computed and time.monotonic() < waited:
        worker.join(0.05)


def _stop(threads: set[threading.Thread]) -> None:
    # Python has no other way to stop a thread. A bare `except:` can catch it, hence the repeats.
    raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
    for _ in range(50):
        for thread in threads:
            if thread.ident and thread.is_alive():
                raise_in(ctypes.c_ulong(thread.ident), ctypes.py_object(TookTooLong))
                thread.join(0.01)
