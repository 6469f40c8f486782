"""Runs the `mcp` package's asynchronous transport under a WSGI server. Importing this starts its event loop."""

import asyncio
import threading
from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from a2wsgi import ASGIMiddleware
from django.conf import settings
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from memoryreview.audit.actors import Actor
from memoryreview.mcp.server import server

# Host and Origin go unchecked. Those checks guard servers that trust whoever reaches them; here a page has no key.
_manager = StreamableHTTPSessionManager(
    server, json_response=True, stateless=True, max_request_body_size=settings.DATA_UPLOAD_MAX_MEMORY_SIZE
)


def answer(actor: Actor, body: bytes, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    request = environ | {"actor": actor, "body": body, "QUERY_STRING": ""}
    return list(_as_wsgi(request, start_response))  # type: ignore[arg-type]


async def _handle(scope: Any, _receive: Any, send: Any) -> None:
    """The door has read the body. Handing it over whole saves a trip between threads for every 64 KB."""
    environ = scope["wsgi_environ"]
    incoming: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
    incoming.put_nowait({"type": "http.request", "body": environ["body"]})
    await _manager.handle_request(scope | {"user": environ["actor"]}, incoming.get, send)


async def _keep_running() -> None:
    async with _manager.run():
        _started.set()
        await asyncio.Event().wait()


_as_wsgi = ASGIMiddleware(_handle)
_started = threading.Event()
_running = asyncio.run_coroutine_threadsafe(_keep_running(), _as_wsgi.loop)
_started.wait()
