"""Act on a page as a person would, and name in plain words whatever is in the way."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar
from urllib.parse import urljoin

from playwright.sync_api import ElementHandle, Error, Frame

from toolcourse.webtest.browser.reader import PATIENCE, SOON, PageReader
from toolcourse.webtest.browser.view import Control, Unclear, Unusable, plain

T = TypeVar("T")
MAX_MENUS = 8
# Some forms watch the keyboard, which `fill` does not use.
AFTER_TYPING = """field => {
  field.dispatchEvent(new KeyboardEvent('keyup', {bubbles: true, composed: true}));
  return field.value ?? field.innerText;
}"""
OPTIONS = """list => list.options && [...list.options].filter(o => !o.disabled || !o.value)
  .map(option => [option.index, option.label, option.value])"""
SELECT = """(list, index) => {
  list.selectedIndex = index;
  for (const name of ['input', 'change']) list.dispatchEvent(new Event(name, {bubbles: true}));
}"""


class Tab(PageReader):
    """One visit to a site, with cookies of its own."""

    held = ""  # What the last field held once it had been typed into.

    def goto(self, address: str = "") -> None:
        url = urljoin(self.url, address)
        try:
            if "#" in url:
                self.page.goto("about:blank")  # Otherwise the browser would not load it again.
            self.traffic.restart()
            self.page.goto(url, wait_until="domcontentloaded")
        except Error:
            self.page.wait_for_timeout(50)  # The failed request is reported just after.
            raise Unclear(self.traffic.broken or "The page did not load in time.") from None
        deadline = time.monotonic() + PATIENCE / 4
        self.settle(SOON, until=lambda: time.monotonic() > deadline)
        if time.monotonic() > deadline:
            self.traffic.ignore_pending_calls()

    def find(self, control: Control) -> bool:
        """Wait for a control, and look for it in the page's menus."""

        def is_there() -> bool:
            return _as_listed(control) in self.places()

        if self.wait_for(is_there):
            return True
        for number in range(MAX_MENUS):
            if not self.open_menu(number):
                break
            if is_there():
                return True
        return False

    def open_menu(self, number: int) -> bool:
        """Open one of the page's menus. False if it has no more."""
        entry = self.page.evaluate_handle("n => __toolcourse.menuOpeners()[n] || {}", number)
        opener = entry.get_property("element").as_element()
        if opener is None:
            return False
        before = self.controls()
        with suppress(Error, Unclear):
            self._clear_the_way(opener, "The menu")
            self._tell_frames("startClock")
            opener.hover(force=True)
            self.settle(SOON)
            if self.controls() == before and entry.get_property("clicks").json_value():
                self._click(opener)
                self.settle(SOON)
        return True

    def act(
        self, control: Control, text: str = "", secret: bool = False, wait: bool = True
    ) -> None:
        """Do it, and wait for the page. A secret goes only into a password field."""
        name = f'"{control.name}"'
        for is_last_try in (False, True):
            try:
                element = self._prepare(control, name, secret)
                break
            except Error:  # The page drew the control again while we were looking at it.
                if is_last_try:
                    raise Unclear(f"{name} keeps changing, so it could not be used.") from None
                self.settle(SOON)
        self._tell_frames("beginAction")
        self.traffic.restart()
        try:
            self._perform(control, element, text)
        except Error:  # Playwright's message could quote a password.
            problem = "would not take that text" if control.takes_text else "could not be used"
            raise Unclear(f"{name} {problem}.") from None
        if wait:
            self.settle(SOON)

    def leave_field(self) -> None:
        """Some forms check a field, or wake their button, only when the cursor leaves it."""
        if Control("press", "Enter") in self.places():
            self._tell_frames("startClock")
            self._tell_frames("leaveField")
            self.settle(SOON)

    def element(self, control: Control) -> ElementHandle | None:
        places = self.places()
        if _as_listed(control) not in places:
            return None
        frame, number = places[_as_listed(control)]
        return _element(frame, "element", number)

    def run(self, job: Callable[["Tab"], T]) -> T:
        """Call `job` on the browser's thread, where `page` and `element` may be used."""
        return job(self)

    def start_afresh(self, url: str) -> None:
        """Forget everything that the site has stored, as if it had never been visited."""
        self.url, self.held = url, ""
        tools = self.context.new_cdp_session(self.page)
        origin = urljoin(url, "/").rstrip("/")
        tools.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "all"})
        tools.send("Network.clearBrowserCache")
        tools.detach()
        self.context.clear_cookies()
        self.page.mouse.move(0, 0)
        self.traffic.forget_all()

    def close(self) -> None:
        with suppress(Error):
            self.context.close()

    def _prepare(self, control: Control, name: str, secret: bool) -> ElementHandle:
        places = self.places()
        if control.action == "click" and Control("press", "Enter") in places:
            # Left to the click itself, a message about the field could move the button away.
            in_form = any(c == control and c.facts["type"] in ("submit", "button") for c in places)
            if in_form:
                self.leave_field()
                places = self.places()
        listed = next((each for each in places if each == _as_listed(control)), None)
        if listed is None:
            raise Unclear(f"{name} is not on the page.")
        if secret and not (listed.password and listed.action == "type"):
            raise Unclear(f"{name} is not a password field, so no password was typed into it.")
        frame, number = places[listed]
        element = _element(frame, "element", number)
        if element is None:
            raise Unclear(f"{name} is not on the page.")
        self._clear_the_way(element, name)
        return element

    def _clear_the_way(self, element: ElementHandle, name: str) -> None:
        if not (obstacle := _obstacle(element)):
            return
        self.leave_field()
        if obstacle == "covered":
            self.page.mouse.move(0, 0)  # Closes a menu or a tip that the pointer was holding open.
            if button := self._consent_button():
                self._tell_frames("startClock")
                self._click(button)
        self.wait_for(lambda: not _obstacle(element))
        if not element.evaluate("element => element.isConnected"):
            raise Error("The control was replaced.")
        if (obstacle := _obstacle(element)) == "disabled":
            raise Unusable(f"{name} is disabled.")
        if obstacle:
            cover = f'"{self.overlay()}"' if self.overlay() else "something else"
            raise Unclear(f"{name} is covered by {cover}. Add a step that closes it.")

    def _consent_button(self) -> ElementHandle | None:
        buttons = (_element(frame, "consentButton") for frame in self._frames())
        return next(filter(None, buttons), None)

    def _perform(self, control: Control, element: ElementHandle, text: str) -> None:
        if control.action == "type":
            if not element.is_editable():
                self._click(element)  # Some fields stay read-only until then, to stop autofill.
            element.fill(text, timeout=PATIENCE * 250)
            self.held = element.evaluate(AFTER_TYPING)
        elif control.action == "choose":
            self._choose(control, element, text)
        elif control.action == "press":
            element.press("Enter", no_wait_after=True)
        elif control.action == "click":
            self._click(element)
        else:
            self._set_box(element, control.action == "tick")

    def _set_box(self, box: ElementHandle, ticked: bool) -> None:
        is_ticked = "box => box.checked ?? box.ariaChecked == 'true'"
        if box.evaluate(is_ticked) == ticked:
            return
        # A click on the middle of a label could land on its link to the terms.
        if box.evaluate("box => box.matches('input') && __toolcourse.faceOf(box) != box"):
            box.evaluate("box => box.click()")
        else:
            self._click(box)

    def _choose(self, control: Control, element: ElementHandle, text: str) -> None:
        self.held = text
        missing = Unclear(f'"{control.name}" has no option "{text}".')
        options = element.evaluate(OPTIONS)
        if options is not None:
            wanted = plain(text).casefold()
            for index, label, value in options:
                if wanted in (plain(label).casefold(), value.casefold()):
                    element.evaluate(SELECT, index)
                    return
            raise missing
        # A list that scripts draw: open it, and type if that is how it finds its options.
        frame = element.owner_frame() or self.page.main_frame
        self._ask(frame, "noteWhatIsDrawn")
        self._click(element)
        self.settle(SOON)
        can_type = element.evaluate("e => e.matches('input') && !e.readOnly")
        if can_type and not _element(frame, "option", text):
            element.fill(text)
        self.wait_for(lambda: not text or _element(frame, "option", text))
        if option := _element(frame, "option", text):
            option.click(no_wait_after=True)
            self.settle(SOON)
            if option.is_visible():  # A list that takes several values stays open, over the form.
                self.page.keyboard.press("Tab")
        elif not can_type:
            raise missing

    def _click(self, element: ElementHandle) -> None:
        face = element.evaluate_handle("e => __toolcourse.faceOf(e) || e").as_element() or element
        # Forced, because `_clear_the_way` has already looked, and allows a widget's own overlay.
        face.click(force=True, no_wait_after=True)


def _as_listed(control: Control) -> Control:
    """A box that is not ticked is listed only under "tick"."""
    return Control("tick", control.name) if control.action == "untick" else control


def _element(frame: Frame, function: str, argument: object = None) -> ElementHandle | None:
    script = f"argument => __toolcourse.{function}(argument)"
    return frame.evaluate_handle(script, argument).as_element()


def _obstacle(element: ElementHandle) -> str:
    """What is in the way of the element, or of a frame that holds it."""
    obstacle: str = element.evaluate("e => e.isConnected && __toolcourse.obstacleTo(e) || ''")
    frame = element.owner_frame()
    if not obstacle and frame and frame.parent_frame:
        return _obstacle(frame.frame_element())
    return obstacle
