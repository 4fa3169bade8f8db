"""A browser tab's actions and assertions. Every verdict is decided here.

Exported tests carry a copy of this file, so it imports only Playwright and the standard library.
"""

import json
import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import unquote, unquote_plus, urljoin, urlsplit

from playwright.sync_api import ConsoleMessage, Error, Page, Request, Response

PATIENCE = 8.0  # Seconds to wait for something that ought to happen.
QUIET = 0.15  # Seconds without a request or a change, after which a page counts as drawn.
SIGN_IN = re.compile(r"\b(sign|log)[ -]?(in|on)\b|登录|登入", re.I)
BUSY = re.compile(r"ing\b.{0,20}(\.\.\.|…)$|^loading|please wait|正在|中(\.\.\.|…)$", re.I)
REFUSAL = re.compile(
    r"invalid|incorrect|wrong|error|fail|denied|unauthori|forbidden|locked|disabled|required"
    r"|try again|not (match|recogni|found|valid|right|correct)|please (enter|fill|provide)"
    r"|错误|失败|不正确|无效|锁定|不能为空|请输入|不存在",
    re.I,
)
LOOK = """() => {
  const all = css => [...document.querySelectorAll(css)].filter(e => e.checkVisibility());
  const lines = text => (text || '').split('\\n', 2000)
    .map(line => line.replace(/\\s+/g, ' ').trim()).filter(Boolean);
  const texts = css => all(css).slice(0, 500).flatMap(e => lines(e.innerText || e.value
    || e.ariaLabel || e.title));
  return document.readyState != 'loading' && JSON.stringify({
    lines: lines(document.body?.innerText),
    headings: texts('h1, h2, h3, [role=heading]'),
    controls: texts('a, button, [role=button], input[type=submit], input[type=button]'),
    alerts: texts(':is([role=alert], [aria-live], [class*=err], [id*=err], [class*=alert], '
      + '[class*=flash], [class*=message], [id*=message], [id*=msg]):not(input, textarea)'),
    ...window.__complaint,
  });
}"""
# The browser's own "Please fill out this field" bubble is not part of the page's text.
NOTE_COMPLAINTS = """addEventListener('invalid', ({target}) => window.__complaint = {
  complaint: target.validationMessage, malformed: !target.validity.valueMissing}, true);"""
# A real dialog blocks the page, and one that opens as the tab closes can hang the browser.
NOTE_DIALOGS = "alert = confirm = text => (console.debug(`dialog: ${text}`), true);"


class Unclear(Exception):
    """The page gave no evidence either way."""


@dataclass(frozen=True)
class Site:
    """What is known about one login page. Fields and buttons are Playwright selectors."""

    url: str
    password: str = "input[type=password]"
    username: str = ""
    submit: str = ""
    signs: tuple[str, ...] = ()  # Text that only a signed-in user sees; * stands for anything.
    private: str = ""  # Where signing in leads.
    pause: float = 0  # Seconds that the page's scripts were seen to take over answering.


@dataclass
class View:
    """What a page shows at one moment."""

    lines: list[str] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)
    controls: list[str] = field(default_factory=list)
    alerts: list[str] = field(default_factory=list)
    complaint: str = ""
    malformed: bool = False

    def find(self, sign: str) -> str | None:
        pattern = re.compile(".*".join(map(re.escape, sign.split("*", 3))))
        return next((t for t in self.controls + self.lines if pattern.fullmatch(t[:200])), None)


class Tab:
    """Each `expect_` method returns what it saw, or raises AssertionError or Unclear."""

    def __init__(self, page: Page, site: Site) -> None:
        self.page, self.site = page, site
        self.status = 200  # Of the last page, or the last attempt to sign in.
        self.requests: list[Request] = []
        self.before: View | None = None  # The page as it was before anything was typed.
        self._typed: dict[str, str] = {}
        self._pending: set[Request] = set()
        self._dialogs: list[str] = []
        self._sent_before = 0
        self._disabled = False
        self._noted: set[str] = set()
        page.set_default_timeout(PATIENCE * 2000)
        page.add_init_script(NOTE_COMPLAINTS + NOTE_DIALOGS)
        page.context.on("request", self._on_request)
        page.context.on("response", self._on_response)
        page.context.on("requestfinished", lambda request: self._pending.discard(request))
        page.context.on("requestfailed", lambda request: self._pending.discard(request))
        page.on("console", self._on_console)

    # Actions

    def goto(self, address: str = "") -> None:
        """Open an address, or the login page."""
        url = urljoin(self.site.url, address)
        self.before, self._dialogs, self._pending = None, [], set()
        if "#" in url:
            self.page.goto("about:blank")  # Otherwise the browser would not load the page again.
        self.page.goto(url, wait_until="domcontentloaded")
        self.settle()

    def fill(self, selector: str, text: str) -> None:
        __tracebackhide__ = True  # pytest prints the arguments of every frame that it shows.
        box = self.page.locator(selector)
        box.wait_for()
        self.before = self.before or self.look()
        self._typed[selector] = text
        with suppress(Error):  # Playwright's message would quote the text.
            box.fill(text)
        if box.input_value() != text:
            raise Unclear("The field would not take the text as it was typed.")

    def click(self, selector: str) -> None:
        target = self.page.locator(selector).first
        self._begin()
        if not target.is_visible():
            target.dispatch_event("click")  # Such as "Sign out" in a closed menu.
        elif "" in self._typed.values() and target.is_disabled():
            self._disabled = True
        else:
            target.click()
        self.settle()

    def press(self, selector: str, key: str) -> None:
        self._begin()
        self.page.locator(selector).press(key)
        self.settle()

    # Assertions

    def expect_signed_in(self) -> str:
        if self.before and self.sign(self.before):
            raise Unclear("The page looked signed in before anything was done.")
        view = self.wait_for(self.sign, PATIENCE + self.site.pause)
        if sign := self.sign(view):
            return f'Signed in: "{sign}" is on {self.path}.'
        if self._turned_away(view):
            raise AssertionError(f"Not signed in. {self.describe(view)}")
        if self.site.signs:
            raise Unclear(f"Cannot tell whether {self.path} is a signed-in page.")
        return "The form is gone, with no error."  # No one has signed in yet to show us more.

    def require_signed_in(self) -> str:
        """The same, where signing in only sets the scene."""
        try:
            return self.expect_signed_in()
        except AssertionError as error:
            raise Unclear(f"This case needs a signed-in user. {error}") from None

    def expect_refused(self) -> str:
        """Not being signed in was true before the attempt too, so the site must have reacted."""
        self.wait_for(lambda view: self.sign(view) or self.messages(view), 1)
        seen = self.expect_signed_out()
        view = self.look()
        if self.status >= 500:
            raise AssertionError(f"The server crashed (HTTP {self.status}) instead of refusing.")
        if self.status == 429:
            raise Unclear("The site is limiting attempts (HTTP 429), so it did not judge this one.")
        if view.malformed:
            raise Unclear(f'The browser would not send this to the site: "{view.complaint}"')
        if self._disabled:
            return "Not signed in: the button stayed disabled."
        if not (self.messages(view) or self.requests[self._sent_before :]):
            raise Unclear("The page did not react at all, so nothing shows that it refused.")
        return seen

    def expect_signed_out(self) -> str:
        view = self.wait_for(self.sign, self.site.pause)
        if not (self.sign(view) or self._turned_away(view)):
            view = self.wait_for(lambda view: self.sign(view) or self._turned_away(view), 3)
        if sign := self.sign(view):
            raise AssertionError(f'Signed in: "{sign}" is on {self.path}.')
        if not self._turned_away(view):
            raise Unclear(f"Cannot tell whether {self.path} is a signed-in page.")
        return f"Not signed in. {self.describe(view)}"

    def expect_closed(self, address: str) -> str:
        """Open a private page directly, whatever the last page claimed."""
        self.goto(address)
        wanted = urlsplit(urljoin(self.site.url, address)).path
        view = self.wait_for(self._turned_away, PATIENCE / 2 + self.site.pause)
        if self.status >= 400 and self.status not in (401, 403):
            raise Unclear(f"{wanted} answered HTTP {self.status}.")
        if sign := self.sign(view):
            raise AssertionError(f'{wanted} is open to a visitor, and shows "{sign}".')
        if self.has_form() or self.status >= 400 or self.path.rstrip("/") != wanted.rstrip("/"):
            return f"{wanted} is closed: it led to {self.path} (HTTP {self.status})."
        if self._turned_away(view):
            raise Unclear(f"{wanted} loads, but mentions signing in: it may be a public page.")
        raise AssertionError(f"{wanted} is open to a visitor, with no request to sign in.")

    def expect_message(self) -> str:
        if self._disabled and not self.messages(self.look()):
            raise Unclear("The button stayed disabled, so there was no attempt to complain of.")
        view = self.wait_for(self.errors, PATIENCE / 2 + self.site.pause)
        if errors := self.errors(view):
            return f'The page says "{errors[0]}"'
        if messages := self.messages(view):
            raise Unclear(f'Cannot tell whether "{messages[0]}" is an error message.')
        raise AssertionError("No message appeared.")

    def note_message(self) -> str:
        view = self.look()
        self._noted = self._gist(view)
        return self.describe(view)

    def expect_same_message(self) -> str:
        view = self.look()
        if self._gist(view) != self._noted:
            raise AssertionError(f"The two answers differ. {self.describe(view)}")
        if not self._noted:
            raise Unclear("Neither attempt brought a message, so there is nothing to compare.")
        return "Both attempts got the same message."

    def expect_text(self, text: str) -> str:
        def shown(view: View) -> bool:
            everything = " ".join([*view.lines, *view.controls, view.complaint, *self._dialogs])
            return text.casefold() in everything.casefold()

        view = self.wait_for(shown, PATIENCE / 2 + self.site.pause)
        if not shown(view):
            raise AssertionError(f'"{text}" is not on the page. {self.describe(view)}')
        if not shown(View(self.messages(view), controls=view.controls if self.sign(view) else [])):
            raise Unclear(f'"{text}" was on the page before anything was done.')
        return f'"{text}" appeared.'

    def expect_path(self, path: str) -> str:
        if self.path.rstrip("/") != path.rstrip("/") and not self.page.url.endswith(f"#{path}"):
            raise AssertionError(f"The browser is on {self.path}, not {path}.")
        return f"The browser is on {path}."

    def expect_masked(self) -> str:
        dots = "e => e.type == 'password' || getComputedStyle(e).webkitTextSecurity != 'none'"
        if not self.page.locator(self.site.password).evaluate(dots):
            raise AssertionError("The password field shows what is typed as plain text.")
        return "The field holds what was typed, and shows dots."

    def expect_password_in_no_url(self) -> str:
        urls = [request.url for request in self.requests[self._sent_before :]] + [self.page.url]
        password = re.escape(self._typed[self.site.password])
        # As a whole value, so that the password "admin" is not found in /admin/.
        as_value = re.compile(rf"[=:]\"?{password}(?![^\"&#;])")
        for url in urls:
            if as_value.search(unquote_plus(url)) or as_value.search(unquote(url)):
                raise AssertionError(f"The password is in the address of {urlsplit(url).path}.")
        return "The password is in none of the addresses that were requested."

    def expect_field(self, selector: str, kept: bool) -> str:
        if not self.has_form():
            raise Unclear("The form is no longer on the page.")
        value = self.page.locator(selector).input_value()
        seen = "The field is still filled in." if value else "The field is empty."
        if value != (self._typed[selector] if kept else ""):
            raise AssertionError(seen)
        return seen

    def expect_no_element(self, selector: str) -> str:
        if self.page.locator(selector).count():
            raise AssertionError("The HTML that was typed became part of the page.")
        return "The HTML that was typed did not become part of the page."

    def expect_session_hidden_from_scripts(self) -> str:
        """Keep only the cookies that scripts can read, and see whether they are enough."""
        for cookie in self.page.context.cookies():
            if cookie["httpOnly"]:
                self.page.context.clear_cookies(name=cookie["name"])
        self.goto(self.site.private)
        if self.sign(self.wait_for(self._turned_away, PATIENCE / 2)):
            raise AssertionError("Still signed in with only what the page's scripts can read.")
        return "Without its HttpOnly cookies, the session is gone."

    # Reading the page

    @property
    def path(self) -> str:
        return urlsplit(self.page.url).path

    def look(self) -> View:
        # Unlike `evaluate`, this has a timeout, and tries again if the page is replaced under it.
        for _ in range(2):
            handle = self.page.wait_for_function(LOOK, polling=50)
            with suppress(Error):
                return View(**json.loads(handle.json_value()))
        raise Unclear("The page keeps reloading.")

    def wait_for(self, condition: Callable[[View], object], seconds: float) -> View:
        deadline = time.monotonic() + seconds
        while not condition(view := self.look()) and time.monotonic() < deadline:
            self.page.wait_for_timeout(100)
        return view

    def settle(self) -> None:
        """Wait until requests and text have stopped changing, or for PATIENCE."""
        deadline = time.monotonic() + PATIENCE
        last = None
        while time.monotonic() < deadline:
            lines = [re.sub(r"\d+", "", line) for line in self.look().lines]  # Clocks tick.
            now = (len(self.requests), lines)
            if now == last and not self._pending:
                return
            last = None if self._pending else now
            self.page.wait_for_timeout(1000 * (0.03 if self._pending else QUIET))
        self.wait_for(lambda _: not any(map(self.mattered, list(self._pending))), PATIENCE)
        if any(map(self.mattered, list(self._pending))):
            raise Unclear("The site did not answer in time.")

    def has_form(self) -> bool:
        return self.page.locator(self.site.password).first.is_visible()

    def sign(self, view: View) -> str | None:
        return next(filter(None, map(view.find, self.site.signs)), None)

    def messages(self, view: View) -> list[str]:
        """The text that has appeared since typing began."""
        old = {re.sub(r"\d+", "", line) for line in (self.before or view).lines}
        new = [line for line in view.lines if re.sub(r"\d+", "", line) not in old]
        return [t for t in (*self._dialogs, view.complaint, *new) if t and not BUSY.search(t[:200])]

    def errors(self, view: View) -> list[str]:
        marked = {*view.alerts, *self._dialogs, view.complaint}
        return [text for text in self.messages(view) if text in marked or REFUSAL.search(text)]

    def describe(self, view: View) -> str:
        said = self.errors(view) or self.messages(view)
        return f'{self.path} says "{said[0]}"' if said else f"{self.path} shows no new message."

    def mattered(self, request: Request) -> bool:
        """Whether it was this tab moving on, or a request that carried something we typed."""
        sent = unquote_plus(
            request.url + (request.post_data_buffer or b"").decode(errors="replace")
        )
        if (password := self._typed.get(self.site.password)) and password in sent:
            return True
        with suppress(Error):  # A pop-up's first request has no frame yet.
            return request.is_navigation_request() and request.frame == self.page.main_frame
        return False

    def _turned_away(self, view: View) -> bool:
        if self.sign(view):
            return False
        invited = any(SIGN_IN.search(text) for text in view.controls + view.headings)
        return self.has_form() or self.status >= 400 or invited or bool(self.errors(view))

    def _gist(self, view: View) -> set[str]:
        name = self._typed.get(self.site.username) or "\0"
        said = self.errors(view) or self.messages(view)
        return {re.sub(r"\d+", "", text.replace(name, "")) for text in said}

    def _begin(self) -> None:
        self.before = self.before or self.look()
        self._sent_before, self._disabled = len(self.requests), False

    def _on_request(self, request: Request) -> None:
        if request.resource_type in ("document", "fetch", "xhr", "script"):
            self.requests.append(request)
            self._pending.add(request)

    def _on_response(self, response: Response) -> None:
        # Not a widget's frame or a statistics ping, whose failure says nothing about signing in.
        if self.mattered(response.request):
            self.status = response.status

    def _on_console(self, message: ConsoleMessage) -> None:
        if message.text.startswith("dialog: "):
            self._dialogs.append(message.text.removeprefix("dialog: "))
