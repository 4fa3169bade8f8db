"""The transport to a live model. It alone holds the key, applies the preset, and retries."""

import asyncio
import json
import re
import sys
import time
from contextlib import aclosing, closing
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import httpx2

from toolcourse.errors import CourseError
from toolcourse.models.failures import ModelError
from toolcourse.models.live.addresses import is_nearby
from toolcourse.models.live.diagnosis import Problem, missing_key, redact, refused, unreachable
from toolcourse.models.live.providers import REFERENCE_MODEL, Body
from toolcourse.models.live.relay import Relay
from toolcourse.models.live.settings import Endpoint
from toolcourse.models.replies import usage_in, was_starved
from toolcourse.models.usage import Meter
from toolcourse.models.wire import CHAT, MESSAGES, RESPONSES, api_of, is_stream

# The seconds before each further attempt, unless the server asks for longer.
PAUSES = (0.5, 2.0)
RATE_PAUSES = (2.0, 8.0, 20.0, 35.0, 60.0)  # Enough to outlast a limit by the minute twice.
LONGEST_TOTAL_WAIT = 180
THINKING_ROOM = 4096  # Tokens added to the cap of a model that thinks.
CAPS = ("max_tokens", "max_completion_tokens", "max_output_tokens")
CONNECT_TIMEOUT = 10
BAD_PROXY = (
    "HTTPS_PROXY, HTTP_PROXY or ALL_PROXY holds an address that cannot be used.\n"
    "Write it as http://HOST:PORT or socks5://HOST:PORT, or unset it."
)

_Client = TypeVar("_Client", httpx2.Client, httpx2.AsyncClient)
_Result = httpx2.Response | httpx2.RequestError


@dataclass
class _Attempt:
    asked: httpx2.Request  # Holds no key, so an error may carry it.
    outgoing: httpx2.Request = field(repr=False)
    hide_usage: bool  # The token count was asked for by us alone.
    may_starve: bool  # It has a small cap, with no room added for thinking.


class Live(httpx2.BaseTransport, httpx2.AsyncBaseTransport):
    def __init__(self, endpoint: Endpoint, meter: Meter | None = None) -> None:
        self.endpoint, self.meter = endpoint, meter
        thinkers = endpoint.provider.thinkers
        self.thinks = bool(thinkers and re.match(thinkers, endpoint.model))
        self._noted: set[str] = set()

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        request.read()
        waits: list[float] = []
        while True:
            attempt = self._attempt(request)
            outcome = self._judge(attempt, self._send(attempt.outgoing), waits)
            if isinstance(outcome, httpx2.Response):
                return outcome
            time.sleep(outcome)

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        await request.aread()
        waits: list[float] = []
        while True:
            attempt = self._attempt(request)
            outcome = self._judge(attempt, await self._send_async(attempt.outgoing), waits)
            if isinstance(outcome, httpx2.Response):
                return outcome
            await asyncio.sleep(outcome)

    def _send(self, request: httpx2.Request) -> _Result:
        try:
            response = self._client.send(request, stream=True)
            if not _is_relayed(response):
                with closing(response):
                    response.read()
        except httpx2.RequestError as error:
            return error
        return response

    async def _send_async(self, request: httpx2.Request) -> _Result:
        try:
            response = await self._async_client.send(request, stream=True)
            if not _is_relayed(response):
                async with aclosing(response):
                    await response.aread()
        except httpx2.RequestError as error:
            return error
        return response

    def close(self) -> None:
        if client := self.__dict__.pop("_client", None):
            client.close()

    @cached_property
    def _client(self) -> httpx2.Client:
        return self._open(httpx2.Client)

    @cached_property
    def _async_client(self) -> httpx2.AsyncClient:
        # A connection that is kept open belongs to one event loop, and a script may run several.
        return self._open(httpx2.AsyncClient, limits=httpx2.Limits(max_keepalive_connections=0))

    def _open(self, kind: type[_Client], **options: Any) -> _Client:
        try:
            return kind(trust_env=not is_nearby(self.endpoint.base_url), **options)
        except (ValueError, ImportError, httpx2.InvalidURL):
            raise CourseError(BAD_PROXY) from None

    def _attempt(self, request: httpx2.Request) -> _Attempt:
        endpoint = self.endpoint
        if not str(request.url).startswith(f"{httpx2.URL(endpoint.base_url + '/')}"):
            raise CourseError(f"This client and its key are for {endpoint.base_url} only.")
        if problem := missing_key(endpoint):
            raise ModelError(problem.message, request, kind=problem.kind)
        api, content = api_of(request), request.content
        hide_usage = may_starve = False
        if api in (CHAT, RESPONSES, MESSAGES) and request.method == "POST":
            asked = json.loads(content)
            body = endpoint.provider.adapt(api, asked)
            self._note_what_is_weaker(asked, body)
            caps = [name for name in CAPS if _is_small(body.get(name))]
            if self.thinks:
                self._add_room(body, caps)
            else:
                may_starve = bool(caps)
            # An unknown server may refuse `stream_options`.
            if self.meter and endpoint.provider.base_url and api == CHAT:
                hide_usage = bool(body.get("stream")) and not body.get("stream_options")
            if hide_usage:
                body["stream_options"] = {"include_usage": True}
            content = json.dumps(body).encode()
        timeout = request.extensions.get("timeout", {}) | {"connect": CONNECT_TIMEOUT}
        outgoing = httpx2.Request(
            request.method,
            request.url,
            headers=self._headers(request),
            content=content,
            extensions={"timeout": timeout},
        )
        return _Attempt(request, outgoing, hide_usage, may_starve)

    def _add_room(self, body: Body, caps: list[str]) -> None:
        """A cap counts thinking too, and a small one would leave nothing for the answer."""
        for name in caps:
            body[name] += THINKING_ROOM
            self._note(
                f"{self.endpoint.model} thinks before it answers, so a small max_tokens "
                f"is raised by {THINKING_ROOM:,}"
            )

    def _headers(self, request: httpx2.Request) -> dict[str, str]:
        # The libraries fill other headers from OPENAI_* and LANGSMITH_* variables, for any host.
        names = ["accept", "content-type", "user-agent"]
        if request.url.host == "api.openai.com":
            names += ["openai-organization", "openai-project"]
        if api_of(request) == MESSAGES:
            names += ["anthropic-version", "anthropic-beta"]
        headers = {name: request.headers[name] for name in names if name in request.headers}
        if self.endpoint.key:
            headers["authorization"] = f"Bearer {self.endpoint.key}"
            if api_of(request) == MESSAGES:  # Servers of this API differ in which they read.
                headers["x-api-key"] = self.endpoint.key
        return headers

    def _note_what_is_weaker(self, asked: Body, sent: Body) -> None:
        name = self.endpoint.provider.name
        if sent.get("tool_choice") == "auto" != asked.get("tool_choice"):
            self._note(f"{name} cannot force a call, so tool_choice was sent as 'auto'")
        if sent.get("response_format") != asked.get("response_format"):
            self._note(f"{name} does not enforce a JSON schema, so it was put in the prompt")

    def _note(self, text: str) -> None:
        if text not in self._noted:
            self._noted.add(text)
            _say(text)

    def _relayed(self, attempt: _Attempt, response: httpx2.Response) -> httpx2.Response:
        def on_close(events: list[Body]) -> None:
            self._count(events)
            if self._starved_by_cap(attempt, events):
                _say("this stream cannot be taken back. Run it again to give it more room")

        relay = Relay(response, self.endpoint.key, attempt.hide_usage, on_close)
        return _reply(response, stream=relay)

    def _count(self, parts: list[Body]) -> None:
        if self.meter:  # Anthropic's stream gives the two counts in different events.
            self.meter.add({name: n for part in parts for name, n in usage_in(part).items()})

    def _starved_by_cap(self, attempt: _Attempt, parts: list[Body]) -> bool:
        """Whether asking again would give a reply the room that it lacked."""
        if self.endpoint.model == REFERENCE_MODEL or not was_starved(parts):
            return False
        _say("the reply reached max_tokens while the model was thinking, or before any text")
        self.thinks = True
        return attempt.may_starve

    def _judge(
        self, attempt: _Attempt, result: _Result, waits: list[float]
    ) -> httpx2.Response | float:
        """The reply to hand on, or the seconds to wait before another attempt. Or it raises."""
        request = attempt.asked
        url, status = str(request.url), None
        problem: Problem | None
        if isinstance(result, httpx2.Response):
            if _is_relayed(result):
                return self._relayed(attempt, result)
            reply = _reply(result, content=redact(result.content, self.endpoint.key))
            status, problem = reply.status_code, refused(self.endpoint, url, reply)
            if problem is None:
                if reply.is_success and request.method == "POST":
                    self._count([reply.json()])
                    if self._starved_by_cap(attempt, [reply.json()]):
                        return 0
                return reply
        else:
            problem = unreachable(self.endpoint, url, result)
        if (wait := _next_wait(problem, waits)) is None:
            raise ModelError(problem.message, request, status, problem.kind) from None
        waits.append(wait)
        if problem.kind == "rate" or wait > max(PAUSES):
            cause = "rate limit reached" if problem.kind == "rate" else "the server is busy"
            _say(f"{cause}; waiting {wait:.0f} s, then asking again")
        return wait


def _is_small(cap: object) -> bool:
    return isinstance(cap, int) and 0 < cap < THINKING_ROOM


def _is_relayed(response: httpx2.Response) -> bool:
    """A good stream is handed on as it arrives. Any other reply is read whole."""
    return response.is_success and is_stream(response)


def _next_wait(problem: Problem, waits: list[float]) -> float | None:
    pauses = RATE_PAUSES if problem.kind == "rate" else PAUSES
    if problem.retry_after is None or len(waits) >= len(pauses):
        return None
    wait = max(pauses[len(waits)], problem.retry_after)
    return wait if sum(waits) + wait <= LONGEST_TOTAL_WAIT else None


def _say(text: str) -> None:
    print(f"[live: {text}]", file=sys.stderr, flush=True)


def _reply(response: httpx2.Response, **body: Any) -> httpx2.Response:
    kept = ("content-type", "retry-after", "x-request-id")
    headers = [
        (name, value) for name, value in response.headers.raw if name.decode().lower() in kept
    ]
    return httpx2.Response(response.status_code, headers=headers, **body)
