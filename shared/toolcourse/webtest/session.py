"""One headless browser on a thread of its own, so that scripts and notebooks drive it alike."""

import asyncio
import queue
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import wraps
from typing import Any, ParamSpec, Self, TypeVar

import psutil
from playwright import sync_api
from playwright.sync_api import Page, sync_playwright

from toolcourse.errors import CourseError
from toolcourse.webtest.browser import require_browser
from toolcourse.webtest.origins import DeadEnd, Origins

P = ParamSpec("P")
T = TypeVar("T")
JOB_SECONDS = 180
FLAGS = [
    "--disable-background-networking",
    "--disable-gpu",
    "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    # Otherwise each context starts processes for an address bar that nobody sees. This flag
    # replaces Playwright's own, whose entries about upgrades and background traffic are kept.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,"
    "SpareRendererForSitePerProcess,RenderDocument,PaintHolding,DestroyProfileOnBrowserClose,"
    "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,AimEnabled,OptimizationHints,MediaRouter,"
    "NetworkTimeServiceQuerying,PreconnectToSearch,msForceBrowserSignIn",
]


class Stuck(CourseError):
    """A job ran out of time, and the browser was stopped."""


class Browser:
    """Starts at the first `run` and stops at `close`, after which it can start again.

    Playwright's sync API refuses to run beside a kernel's event loop, and its objects belong to
    the thread that made them. If this process dies, Playwright's driver closes the browser.
    """

    def __init__(self) -> None:
        self._thread: threading.Thread | None = None
        self._process: psutil.Process | None = None
        self._lock = threading.RLock()

    def run(self, job: Callable[[], T]) -> T:
        """Call `job` on the browser's thread and wait for its result."""
        with self._lock:
            if self._thread is None or (self._process and not self._process.is_running()):
                self._start()
            future: Future[T] = Future()
            self._jobs.put((job, future))
            return self._result(future)

    def on_thread(self, function: Callable[P, T]) -> Callable[P, T]:
        """A decorator: wherever the function is called, it runs on the browser's thread."""

        @wraps(function)
        def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
            return self.run(lambda: function(*args, **kwargs))

        return wrapper

    def new_page(self, origins: Origins) -> Page:
        """A page with no cookies, which can reach only `origins`. Call it inside a job."""
        context = self._chromium.new_context(
            proxy={"server": self._dead_end.url, "bypass": origins.bypass_list()},
            viewport={"width": 800, "height": 520},
            accept_downloads=False,
            service_workers="block",
        )
        return context.new_page()

    def close(self) -> None:
        if self._thread is not None:
            self._jobs.put(None)
            self._thread.join(timeout=20)
            self._kill()
        self._thread = self._process = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def _start(self) -> None:
        self.close()
        program = str(require_browser())
        self._jobs: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None]
        self._jobs = queue.SimpleQueue()
        started: Future[None] = Future()
        self._thread = threading.Thread(target=self._serve, args=(program, started), daemon=True)
        self._thread.start()
        try:
            self._result(started)
        except sync_api.Error as error:
            self.close()
            raise CourseError(
                f"{program} would not start ({error.message.splitlines()[0]}). "
                "Set COURSE_BROWSER to the path of a Chrome, Edge or Chromium that does."
            ) from None

    def _result(self, future: Future[T]) -> T:
        try:
            # Short waits, because Windows delivers an interrupt only between them.
            if not any(wait([future], timeout=0.2).done for _ in range(JOB_SECONDS * 5)):
                raise Stuck(f"The page kept the browser busy for {JOB_SECONDS} s.")
        except BaseException:
            self._kill()
            self.close()
            raise
        return future.result()

    def _kill(self) -> None:
        if self._process is not None:
            with suppress(psutil.NoSuchProcess):
                self._process.kill()

    def _serve(self, program: str, started: Future[None]) -> None:
        jobs = self._jobs
        # After an interrupt the browser is already gone, and closing it again complains.
        with suppress(Exception), ExitStack() as stack:
            _fulfil(started, lambda: self._launch(program, stack))
            while entry := jobs.get():
                _fulfil(entry[1], entry[0])

    def _launch(self, program: str, stack: ExitStack) -> None:
        self._dead_end = stack.enter_context(DeadEnd())
        with loop_that_starts_programs():
            playwright = stack.enter_context(sync_playwright())
        self._chromium = playwright.chromium.launch(
            executable_path=program, args=FLAGS, proxy={"server": self._dead_end.url}
        )
        stack.callback(self._chromium.close)
        info = self._chromium.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
        main = next(entry for entry in info["processInfo"] if entry["type"] == "browser")
        # A browser in a container numbers its processes apart, so only a descendant is believed.
        descendants = psutil.Process().children(recursive=True)
        self._process = next((child for child in descendants if child.pid == main["id"]), None)


@contextmanager
def loop_that_starts_programs() -> Iterator[None]:
    """A kernel switches Windows to a kind of event loop that cannot start Playwright's driver."""
    with ExitStack() as restore:
        if sys.platform == "win32":
            restore.callback(asyncio.set_event_loop_policy, asyncio.get_event_loop_policy())
            asyncio.set_event_loop_policy(asyncio.WindowsProactorEventLoopPolicy())
        yield


def _fulfil(future: Future[T], job: Callable[[], T]) -> None:
    try:
        future.set_result(job())
    except BaseException as error:
        future.set_exception(error)
