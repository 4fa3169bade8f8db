"""Send one request and return the reply as plain JSON, streamed or not."""

from collections.abc import Callable
from typing import Any

from openai import AsyncOpenAI, AsyncStream, OpenAI, Stream

from .arguments import Json
from .reply import ReplyError, first_choice
from .stream import Assembler

OnText = Callable[[str], object] | None


def ask(client: OpenAI, request: Json, on_text: OnText = None) -> Json:
    raw = client.chat.completions.with_raw_response.create(**_untyped(request))
    if not _is_stream(request, raw):
        return _whole(raw.http_response)
    assembler = Assembler()
    with raw.parse(to=Stream[object]) as chunks:
        for chunk in chunks:
            if (text := assembler.add(chunk)) and on_text:
                on_text(text)
    return assembler.body()


async def ask_async(client: AsyncOpenAI, request: Json, on_text: OnText = None) -> Json:
    raw = await client.chat.completions.with_raw_response.create(**_untyped(request))
    if not _is_stream(request, raw):
        await raw.http_response.aread()
        return _whole(raw.http_response)
    assembler = Assembler()
    async with raw.parse(to=AsyncStream[object]) as chunks:
        async for chunk in chunks:
            if (text := assembler.add(chunk)) and on_text:
                on_text(text)
    return assembler.body()


def _untyped(request: Json) -> Json:
    # The SDK walks `messages` and `tools` against its type hints, which in a long conversation
    # costs more than all the rest of the loop. It sends `extra_body` as it is.
    bulky = {key: request[key] for key in ("messages", "tools") if request.get(key)}
    rest = {key: value for key, value in request.items() if key != "tools"}
    return rest | {"messages": [], "extra_body": bulky | (request.get("extra_body") or {})}


def _is_stream(request: Json, raw: Any) -> bool:
    kind = raw.headers.get("content-type", "")  # An error, or a relay, may not stream when asked.
    return bool(request.get("stream")) and "/json" not in kind and "/html" not in kind


def _whole(response: Any) -> Json:
    response.read()
    try:
        body: Json = response.json()
    except ValueError:
        body = {}
    if not isinstance(first_choice(body).get("message"), dict):
        url = response.url.copy_with(query=None, userinfo=b"")
        raise ReplyError(
            f"{url} answered without a reply: {response.text:.300}\n"
            "Check the base URL (most end in /v1) and the model's name."
        )
    return body
