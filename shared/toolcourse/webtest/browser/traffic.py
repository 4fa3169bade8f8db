"""What a tab has sent and heard since its last action."""

from contextlib import suppress
from urllib.parse import urlsplit

from playwright.sync_api import BrowserContext, ConsoleMessage, Error, Request, Response

from toolcourse.webtest.browser.view import plain

CALLS = ("fetch", "xhr")
# How the browser reports a request that the origin guard's proxy hung up on.
HUNG_UP = ("ERR_EMPTY_RESPONSE", "ERR_CONNECTION_", "ERR_TUNNEL_", "ERR_PROXY_", "ERR_SOCKET_")


class Traffic:
    def __init__(self, context: BrowserContext, url: str) -> None:
        self.host = urlsplit(url).netloc
        self.forget_all()
        context.on("request", self._on_request)
        context.on("response", self._on_response)
        context.on("requestfinished", lambda request: self.pending.discard(request))
        context.on("requestfailed", self._on_failure)
        context.on("console", self._on_console)

    def forget_all(self) -> None:
        self.pending: set[Request] = set()
        self.background: set[str] = set()  # Addresses that the page keeps open, as chats do.
        self.out_of_reach: set[str] = set()  # Other hosts that the page asked in vain.
        self.restart()

    def restart(self) -> None:
        self.sent: list[Request] = []
        self.status = 0  # Of the page that was loaded, or else of what the page posted.
        self.crash = 0  # The status of a server error on any request to the site.
        self.broken = ""  # Why a page or a call got no answer.
        self.flashes: list[str] = []  # Text that appeared, even if it has gone again.
        self.early_flashes = 0  # How many came before the answer, as "Please wait" does.

    @property
    def loading(self) -> bool:
        return any(map(_loads_page, self.pending))

    def ignore_pending_calls(self) -> None:
        calls = {r for r in self.pending if r.resource_type in CALLS and r.method == "GET"}
        self.background |= {urlsplit(request.url).path for request in calls}
        self.pending -= calls

    def _on_request(self, request: Request) -> None:
        is_poll = request.resource_type in CALLS and request.method == "GET"
        if is_poll and urlsplit(request.url).path in self.background:
            return
        if request.resource_type in ("document", "script", "stylesheet", *CALLS):
            self.pending.add(request)
            self.sent.append(request)

    def _on_response(self, response: Response) -> None:
        request = response.request
        if request.resource_type in CALLS:
            self.pending.discard(request)  # A body that no script reads may never finish.
        if _loads_page(request):
            self.pending &= {request}  # The old page's requests end with it, unannounced.
        if request not in self.sent or request.resource_type not in ("document", *CALLS):
            return
        if response.status >= 500:
            self.crash = response.status
        if _loads_page(request) or (request.method != "GET" and not self.status):
            self.status, self.early_flashes = response.status, len(self.flashes)

    def _on_failure(self, request: Request) -> None:
        self.pending.discard(request)
        host, failure = urlsplit(request.url).netloc, request.failure or ""
        if "ERR_ABORTED" in failure:
            return
        is_call = request.resource_type in CALLS
        if host == self.host:
            if is_call or _loads_page(request):
                self.broken = f"The site did not answer ({failure}). Is it running?"
        elif any(code in failure for code in HUNG_UP):
            self.out_of_reach.add(host)
            # A call for statistics comes with the site's own requests, and does not matter.
            alone = all(urlsplit(sent.url).netloc != self.host for sent in self.sent)
            if _loads_page(request) or (alone and (is_call or request.is_navigation_request())):
                self.broken = f"The page needs {host}. If that is yours, add --allow-host {host}"

    def _on_console(self, message: ConsoleMessage) -> None:
        if message.text.startswith("toolcourse: "):
            lines = message.text.removeprefix("toolcourse: ").splitlines()
            self.flashes.append("\n".join(map(plain, lines)))  # As a view's lines are.


def _loads_page(request: Request) -> bool:
    with suppress(Error):  # A pop-up's first request has no frame yet.
        return request.is_navigation_request() and request.frame.parent_frame is None
    return True
