"""The transport to a live model."""

import json

import httpx2

from toolcourse.models.settings import Endpoint
from toolcourse.models.wire import api_of


class Live(httpx2.BaseTransport, httpx2.AsyncBaseTransport):
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint

    def _outgoing(self, request: httpx2.Request) -> httpx2.Request:
        return httpx2.Request(
            request.method,
            f"{self.endpoint.base_url}/{api_of(request)}",
            json=self.endpoint.provider.adapt(json.loads(request.content)),
            headers={"authorization": f"Bearer {self.endpoint.key or 'none'}"},
            extensions=request.extensions,
        )

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        return httpx2.HTTPTransport().handle_request(self._outgoing(request))

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        return await httpx2.AsyncHTTPTransport().handle_async_request(self._outgoing(request))
