"""Runs in a lesson's kernel for waiting.py, to time its deliberate sleeps and its browser."""

import asyncio
import json
import sys
import time
from contextlib import contextmanager


class Probe:
    def __init__(self, browser):
        self.spans = {"sleep": [], "browser": []}
        self.loaded_before = set(sys.modules)
        self._watch_sleeps()
        if browser:
            self._watch_browser()

    @contextmanager
    def _span(self, kind, counts=True):
        span = [time.perf_counter(), None]  # A timed-out tool may never end its sleep.
        if counts:
            self.spans[kind].append(span)
        try:
            yield
        finally:
            span[1] = time.perf_counter()

    def _watch_sleeps(self):
        real_sleep, real_async_sleep = time.sleep, asyncio.sleep

        def deliberate():
            caller = sys._getframe(2).f_globals.get("__name__", "")
            return caller == "__main__" or caller.startswith("toolcourse.world")

        def sleep(seconds):
            with self._span("sleep", deliberate()):
                real_sleep(seconds)

        async def async_sleep(*arguments, **options):
            with self._span("sleep", deliberate()):
                return await real_async_sleep(*arguments, **options)

        time.sleep, asyncio.sleep = sleep, async_sleep

    def _watch_browser(self):
        from playwright._impl._sync_base import SyncBase
        from playwright.sync_api._context_manager import PlaywrightContextManager

        def watched(real):
            def method(*arguments, **options):
                with self._span("browser"):
                    return real(*arguments, **options)

            return method

        SyncBase._sync = watched(SyncBase._sync)  # Every call to the browser goes through it.
        PlaywrightContextManager.__enter__ = watched(PlaywrightContextManager.__enter__)

    def report(self):
        seconds = {kind: covered(spans) for kind, spans in self.spans.items()}
        modules = [
            name
            for name, module in list(sys.modules.items())
            if name not in self.loaded_before
            and "site-packages" in (vars(module).get("__file__") or "")
            and not name.startswith("toolcourse")
        ]
        either = covered(self.spans["sleep"] + self.spans["browser"])
        return json.dumps(seconds | {"either": either, "modules": modules})


def covered(spans):
    """Seconds in which at least one finished span was open."""
    total = reached = 0
    for start, end in sorted(span for span in spans if span[1]):
        total += max(0, end - max(start, reached))
        reached = max(reached, end)
    return total
