"""Runs the `mcp` package's asynchronous transport in a WSGI request's own thread."""

import asyncio
import threading
from collections.abc import MutableMapping
from http import HTTPStatus
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from memoryreview.audit.actors import Actor
from memoryreview.mcp.server import server

Message = MutableMapping[str, Any]


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.loop = asyncio.new_event_loop()


_own = _PerThread()


def answer(actor: Actor, body: bytes, environ: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
    headers = [
        (name.removeprefix("HTTP_").lower().replace("_", "-").encode("latin-1"), value.encode("latin-1", "replace"))
        for name, value in environ.items()
        if name.startswith(("HTTP_", "CONTENT_"))
    ]
    scope = {"type": "http", "method": "POST", "path": "/mcp", "query_string": b"", "headers": headers}
    state: dict[str, Any] = {"actor": actor}
    start, *rest = _own.loop.run_until_complete(_exchange(scope | {"state": state}, body))
    if outage := state.get("outage"):
        raise outage  # The package would send it as a 200.
    status = HTTPStatus(start["status"])
    start_response(f"{status.value} {status.phrase}", [(n.decode(), v.decode()) for n, v in start["headers"]])
    return [message.get("body", b"") for message in rest]


async def _exchange(scope: dict[str, Any], body: bytes) -> list[Message]:
    incoming, sent = asyncio.Queue[Message](), list[Message]()
    incoming.put_nowait({"type": "http.request", "body": body})

    async def send(message: Message) -> None:
        sent.append(message)

    # Host and Origin go unchecked. Those checks guard servers that trust whoever reaches them; here a page has no key.
    manager = StreamableHTTPSessionManager(
        server, json_response=True, stateless=True, max_request_body_size=settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    )
    async with manager.run():
        await manager.handle_request(scope, incoming.get, send)
    return sent
