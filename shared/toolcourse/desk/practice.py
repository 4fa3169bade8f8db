"""A model and an orders API on this machine, for trying an agent that lives outside the course."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

from openai import OpenAI, OpenAIError

from toolcourse.desk.tools import get_order, refund_order
from toolcourse.world import Shop


@contextmanager
def practice_server(client: OpenAI, shop: Shop, customer: str) -> Iterator[str]:
    """Serve on a free loopback port until the block ends, and yield the address.

    `POST /chat/completions` is passed to `client`, so whoever answers the lesson answers here.
    `GET /orders/ID` and `POST /refunds` act on the customer's orders.
    """
    posts: dict[str, Callable[[dict[str, Any]], object]] = {
        "/chat/completions": lambda body: client.chat.completions.create(**body).to_dict(),
        "/refunds": lambda body: refund_order(shop, customer, body["order_id"], body["amount"]),
    }

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.reply(lambda: get_order(shop, customer, self.path.removeprefix("/orders/")))

        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"]))
            self.reply(lambda: posts[self.path](json.loads(body)))

        def reply(self, work: Callable[[], object]) -> None:
            try:
                status, value = 200, work()
            except (KeyError, TypeError, ValueError, OpenAIError) as error:
                status, value = 400, {"error": {"message": str(error)}}
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(value).encode())

        def log_message(self, *_: Any) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
