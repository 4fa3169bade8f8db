"""Read a page, in all its frames, and wait until it is at rest."""

import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import BrowserContext, Error, Frame, Page

from toolcourse.webtest.browser.traffic import Traffic
from toolcourse.webtest.browser.view import Control, Unclear, View, contains, plain

SCRIPT = (Path(__file__).parent / "text.js").read_text(encoding="utf-8")
SCRIPT += (Path(__file__).parent / "names.js").read_text(encoding="utf-8")
SCRIPT += (Path(__file__).parent / "controls.js").read_text(encoding="utf-8")
PATIENCE = 20.0  # Seconds for the site to answer.
SOON = 2.6  # Between steps, wait for the page's timers that are due within these seconds.
LATE = 5.5  # Before saying that something is not there, wait for these too.
RESTORE = """stored => [localStorage, sessionStorage].forEach((store, index) =>
  stored[index].forEach(([key, value]) => store.setItem(key, value)))"""


class PageReader:
    def __init__(self, context: BrowserContext, url: str) -> None:
        self.context, self.url = context, url
        self.traffic = Traffic(context, url)
        context.set_default_timeout(PATIENCE * 1000)
        context.add_init_script(f"(() => {{\n{SCRIPT}\n}})()")
        self._first_page = context.new_page()

    @property
    def page(self) -> Page:
        """The newest page, since a link may open another."""
        working = [page for page in self.context.pages if page.url.startswith("http")]
        return working[-1] if working else self._first_page

    def address(self) -> str:
        """Where the tab is, without the host or the query: "/basket" or "/#/basket"."""
        parts = urlsplit(self.page.url)
        route = parts.fragment.partition("?")[0]
        return f"{parts.path}#{route}" if route.startswith(("/", "!")) else parts.path

    def full_address(self) -> str:
        return re.sub(r"^\w+://[^/]+", "", self.page.url)

    def look(self, horizon: float = SOON) -> View:
        view, everything = View(busy=self.traffic.loading), []
        # The browser answers no question about a page while it fetches the next one.
        for frame in [] if view.busy else self._frames():
            seen = self._ask(frame, "look", horizon) or {"lines": [], "complaint": "", "busy": True}
            view.lines |= {plain(line): kind for line, kind in seen["lines"]}
            everything += [line for line, _ in seen["lines"]]
            view.complaint = view.complaint or seen["complaint"]
            view.busy = view.busy or seen["busy"]
        view.text = "\n".join(everything)
        return view

    def text(self) -> str:
        return self.look().text

    def shows(self, text: str) -> bool:
        """Whether the text is on the page, or was at some time since the last action."""
        return any(contains(seen, text) for seen in [self.text(), *self.traffic.flashes])

    def controls(self) -> list[Control]:
        return list(self.places())

    def settle(self, horizon: float = LATE, until: Callable[[], object] | None = None) -> bool:
        """Wait until the page is at rest, or `until` is true. False if neither came in time."""
        deadline, calm = time.monotonic() + PATIENCE, 0
        while time.monotonic() < deadline:
            if until and until():
                return True
            busy = self.traffic.pending or self.look(horizon).busy or self.traffic.pending
            calm = 0 if busy else calm + 1
            if calm == 2:  # An answer that has just come in may not have been drawn yet.
                return True
            self._first_page.wait_for_timeout(15 if busy else 5)
        self.traffic.ignore_pending_calls()  # Or every later step would wait as long.
        return False

    def wait_for(self, condition: Callable[[], object], at_least: float = 0) -> bool:
        """Whether the condition comes true. The answer is no only once the page is at rest."""
        deadline = time.monotonic() + at_least
        while True:
            if not self.settle(LATE, until=condition):
                raise Unclear(f"The site was still busy after {PATIENCE:.0f} seconds.")
            if condition():
                return True
            if time.monotonic() >= deadline:
                break
            self._first_page.wait_for_timeout(30)
        if self.traffic.broken:
            raise Unclear(self.traffic.broken)
        return False

    def rest(self) -> None:
        """Wait until the page has done all that it will. Raises Unclear if it never has."""
        self.wait_for(lambda: False)

    def screenshot(self, secrets: re.Pattern[str] | None = None) -> bytes:
        """A JPEG, with any text or field that holds a secret painted over."""
        mask = []
        for frame in self._frames() if secrets else []:
            fields = frame.locator("input:visible, textarea:visible").all()
            mask += [box for box in fields if secrets and secrets.search(box.input_value())]
            mask.append(frame.get_by_text(secrets or ""))
        return self.page.screenshot(type="jpeg", quality=60, mask=mask)

    def session(self) -> tuple[list[Any], list[Any]]:
        """The cookies and stored values: all that someone could copy out of this browser."""
        stored = self.page.evaluate("[localStorage, sessionStorage].map(s => Object.entries(s))")
        return list(self.context.cookies()), stored

    def use_session(self, cookies: list[Any], stored: list[Any]) -> None:
        self.context.clear_cookies()
        self.context.add_cookies(cookies)
        self.page.evaluate(RESTORE, stored)

    def count(self, selector: str) -> int:
        return sum(frame.locator(selector).count() for frame in self._frames())

    def overlay(self) -> str:
        return str(self._ask(self.page.main_frame, "overlayText") or "")

    def places(self) -> dict[Control, tuple[Frame, int]]:
        """Each visible control, with its frame and its number there."""
        places: dict[Control, tuple[Frame, int]] = {}
        for frame_number, frame in enumerate([] if self.traffic.loading else self._frames()):
            for number, found in enumerate(self._ask(frame, "listControls") or []):
                control = Control(
                    found["action"],
                    plain(found["name"]),
                    hints=tuple(map(plain, found["hints"])),
                    password=found["password"],
                    form=(frame_number, found["form"]),
                    submits=found["submits"],
                    link=found["isLink"],
                    address=found["address"],
                    facts=found["facts"] | {"ticked": found["ticked"]},
                )
                places.setdefault(control, (frame, number))
                if found["ticked"] and found["facts"]["type"] != "radio":
                    places.setdefault(replace(control, action="untick"), (frame, number))
                if found["focused"] and control.takes_text:
                    places[Control("press", "Enter")] = (frame, number)
        return places

    def _frames(self) -> list[Frame]:
        return [frame for frame in self.page.frames if frame.url.startswith(("http", "about:"))]

    def _tell_frames(self, function: str) -> None:
        for frame in self._frames():
            self._ask(frame, function)

    def _ask(self, frame: Frame, function: str, argument: object = None) -> Any:
        """Call a function of the script. None if the frame is replaced in the meantime."""
        with suppress(Error):
            return frame.evaluate(f"argument => __toolcourse.{function}(argument)", argument)
        return None
