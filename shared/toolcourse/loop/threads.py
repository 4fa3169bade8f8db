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

    async def run() -> T:
        return await work

    loop = _background_loop(os.getpid())
    future = asyncio.run_coroutine_threadsafe(run(), loop)
    try:
        while not future.done():
            futures.wait([future], timeout=0.2)  # On Windows an endless wait is deaf to Ctrl-C.
        return future.result()
    finally:
        if future.cancel():  # Let the loop see that, so that no call starts after we have left.
            futures.wait([asyncio.run_coroutine_threadsafe(asyncio.sleep(0), loop)], timeout=1)
