"""Send one request and return the reply as plain JSON, streamed or not."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from inspect import isawaitable
from json import JSONDecodeError
from typing import Any

from openai import AsyncOpenAI, AsyncStream, OpenAI, Stream

from .arguments import Json
from .reply import ReplyError, first_choice
from .stream import Assembler

OnText = Callable[[str], object] | None


def ask(client: OpenAI, request: Json, on_text: OnText = None) -> Json:
    raw = client.chat.completions.with_raw_response.create(**_untyped(request))
    response, assembler = raw.http_response, Assembler()
    with _explained(response):
        if not (_streams(request, response) or _is_events(request, response.read())):
            return _whole(response)
        with raw.parse(to=Stream[object]) as chunks:
            for chunk in chunks:
                if (text := assembler.add(chunk)) and on_text:
                    on_text(text)
    return assembler.body()


async def ask_async(client: AsyncOpenAI, request: Json, on_text: OnText = None) -> Json:
    raw = await client.chat.completions.with_raw_response.create(**_untyped(request))
    response, assembler = raw.http_response, Assembler()
    with _explained(response):
        if not (_streams(request, response) or _is_events(request, await response.aread())):
            return _whole(response)
        async with raw.parse(to=AsyncStream[object]) as chunks:
            async for chunk in chunks:
                if (text := assembler.add(chunk)) and on_text and isawaitable(x := on_text(text)):
                    await x
    return assembler.body()


def _untyped(request: Json) -> Json:
    # The SDK walks `messages` and `tools` against its type hints, which in a long conversation
    # costs more than all the rest of the loop. It sends `extra_body` as it is.
    bulky = {key: request[key] for key in ("messages", "tools") if request.get(key)}
    rest = {key: value for key, value in request.items() if key != "tools"}
    return rest | {"messages": [], "extra_body": bulky | (request.get("extra_body") or {})}


def _streams(request: Json, response: Any) -> bool:
    # An error, or a relay, may not stream when asked to.
    return bool(request.get("stream")) and "event-stream" in response.headers.get(
        "content-type", ""
    )


def _is_events(request: Json, content: bytes) -> bool:
    return bool(request.get("stream")) and content.startswith((b"data:", b":"))  # Mislabelled.


def _whole(response: Any) -> Json:
    body: Json = response.json()
    if not isinstance(first_choice(body).get("message"), dict):
        raise JSONDecodeError("no message", response.text, 0)
    return body


@contextmanager
def _explained(response: Any) -> Iterator[None]:
    try:
        yield
    except JSONDecodeError as error:
        url = response.url.copy_with(query=None, userinfo=b"")
        raise ReplyError(
            f"{url} sent this in place of a reply: {error.doc:.300}\n"
            "Check the base URL (most end in /v1) and the model's name."
        ) from None
