"""The WSGI side of `/mcp`. It checks the key and the body before the protocol's machinery sees either."""

import json
from collections.abc import Iterable
from http import HTTPStatus
from wsgiref.types import StartResponse, WSGIEnvironment

import msgspec
from django.db import close_old_connections

from memoryreview.errors import Invalid, Refusal
from memoryreview.operations.keyed import failure, json_body
from memoryreview.operations.traffic import admit

_INVALID_REQUEST, _INTERNAL_ERROR, _PARSE_ERROR = -32600, -32603, -32700
_HEADERS = {401: [("WWW-Authenticate", "Bearer")], 405: [("Allow", "POST")]}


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
        return _refuse(failure(error), start_response)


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
    body = json_body(environ)
    try:
        message = msgspec.json.decode(body)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise _NotJson(f"The body is not valid JSON: {error}") from None
    if not isinstance(message, dict):
        raise Invalid("The body must be one JSON-RPC message.")
    return body
