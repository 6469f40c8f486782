"""The WSGI side of `/mcp`. It checks the key and the body before the protocol's machinery sees either."""

import json
import logging
from collections.abc import Iterable
from http import HTTPStatus
from wsgiref.types import StartResponse, WSGIEnvironment

import msgspec
from django.conf import settings
from django.db import close_old_connections

from memoryreview.errors import Invalid, Refusal, TooLarge
from memoryreview.operations.outages import weather
from memoryreview.operations.traffic import admit
from memoryreview.text.nesting import check_nesting

_INVALID_REQUEST, _INTERNAL_ERROR, _PARSE_ERROR = -32600, -32603, -32700
_HEADERS = {401: [("WWW-Authenticate", "Bearer")], 405: [("Allow", "POST")]}

logger = logging.getLogger(__name__)


class _Broken(Refusal):
    status = 500


class _NotPost(Refusal):
    status = 405


class _NotJson(Invalid):
    pass


def door(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    try:
        return _answer(environ, start_response)
    except Refusal as refusal:
        return _refuse(refusal, start_response)
    except Exception as error:
        if not (passing := weather(error)):
            logger.exception("An MCP request failed")
        return _refuse(passing or _Broken("An unexpected error; the server's log has the details."), start_response)


def _answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    close_old_connections()
    actor = admit(environ)
    if environ["REQUEST_METHOD"] != "POST":
        raise _NotPost("This MCP server keeps no sessions and opens no streams: send each message as a POST.")
    body = _read_body(environ)
    # The `mcp` package takes longer to import than the rest of the server, and many installations never use it.
    from memoryreview.mcp.bridge import answer

    return answer(actor, body, environ, start_response)


def _refuse(refusal: Refusal, start_response: StartResponse) -> Iterable[bytes]:
    status = HTTPStatus(refusal.status)
    headers = [("Content-Type", "application/json"), *_HEADERS.get(status, ())]
    if seconds := getattr(refusal, "retry_after", None):
        headers.append(("Retry-After", str(seconds)))
    start_response(f"{status.value} {status.phrase}", headers)
    code = _PARSE_ERROR if isinstance(refusal, _NotJson) else _INTERNAL_ERROR if status >= 500 else _INVALID_REQUEST
    return [json.dumps({"jsonrpc": "2.0", "id": None, "error": {"code": code, "message": str(refusal)}}).encode()]


def _read_body(environ: WSGIEnvironment) -> bytes:
    limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    # A chunked body declares no length.
    declared = int(environ.get("CONTENT_LENGTH") or 0)
    body: bytes = b"" if declared > limit else environ["wsgi.input"].read(declared or limit + 1)
    if max(declared, len(body)) > limit:
        raise TooLarge(f"A request's body holds at most {limit // 2**20} MB.")
    check_nesting(body)
    try:
        message = msgspec.json.decode(body)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise _NotJson(f"The body is not valid JSON: {error}") from None
    if not isinstance(message, dict):
        raise Invalid("The body must be one JSON-RPC message.")
    return body
