"""Server-sent events, as the chat and Responses APIs use them."""

import json
from typing import Any

import httpx2

Event = dict[str, Any]


def api_of(request: httpx2.Request) -> str:
    """`chat/completions`, `responses` or `models`: the path without the provider's prefix."""
    path = request.url.path
    return "chat/completions" if path.endswith("/chat/completions") else path.rpartition("/")[2]


def is_stream(response: httpx2.Response) -> bool:
    return "text/event-stream" in response.headers.get("content-type", "")


def read_events(content: bytes) -> list[Event]:
    """The JSON objects in a stream, or in any whole lines of it."""
    events = []
    for line in content.splitlines():
        if line.startswith(b"data:"):
            try:
                event = json.loads(line[5:])
            except ValueError:  # `[DONE]`, or a line that was cut off.
                continue
            if isinstance(event, dict):
                events.append(event)
    return events


def stream_response(events: list[Event]) -> httpx2.Response:
    text = "".join(f"data: {json.dumps(event)}\n\n" for event in events) + "data: [DONE]\n\n"
    return httpx2.Response(200, headers={"content-type": "text/event-stream"}, text=text)
