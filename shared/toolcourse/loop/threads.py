"""Cross between plain and async code, in a script or in a notebook's running event loop."""

import asyncio
import concurrent.futures as futures
import contextvars
import os
import threading
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")


async def in_thread(work: Callable[[], T]) -> T:
    """Like asyncio.to_thread, but a tool that hangs does not keep Python from exiting."""
    outcome: futures.Future[tuple[Any, BaseException | None]] = futures.Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result((work(), None))
        except BaseException as error:
            outcome.set_result((None, error))

    threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
    value: T
    value, error = await asyncio.wrap_future(outcome)
    if error is not None:
        raise error
    return value


@cache
def _background_loop(process: int) -> asyncio.AbstractEventLoop:
    # One for the life of a process, as async clients stay tied to the loop that first used them.
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name=__name__, daemon=True).start()
    return loop


def wait(work: Awaitable[T]) -> T:
    """Await from plain code. The caller's thread stays free to hear Ctrl-C."""
    if threading.current_thread().name == __name__:
        raise RuntimeError("Inside an async tool, use `await run_agent_async(...)`.")
    loop, finished = _background_loop(os.getpid()), threading.Event()
    tasks: list[asyncio.Future[T]] = []

    def start() -> None:
        tasks.append(asyncio.ensure_future(work))
        tasks[0].add_done_callback(lambda _: finished.set())

    try:
        loop.call_soon_threadsafe(start)
        while not finished.wait(0.2):  # On Windows an endless wait is deaf to Ctrl-C.
            pass
        return tasks[0].result()
    finally:
        if not finished.is_set():  # Interrupted. No call may start after we have left.
            loop.call_soon_threadsafe(lambda: [task.cancel() for task in tasks])
            finished.wait(5)
