"""The WSGI side of `/mcp`. It checks the key and the body before the protocol's machinery sees either."""

import json
from collections.abc import Iterable
from http import HTTPStatus
from wsgiref.types import StartResponse, WSGIEnvironment

import msgspec
from django.conf import settings
from django.db import close_old_connections

from memoryreview.accounts.keys import authenticate
from memoryreview.errors import Invalid, Refusal, TooLarge
from memoryreview.text.nesting import check_nesting

_INVALID_REQUEST, _PARSE_ERROR = -32600, -32700
_HEADERS = {401: [("WWW-Authenticate", "Bearer")], 405: [("Allow", "POST")]}


class _NotPost(Refusal):
    status = 405


class _NotJson(Invalid):
    pass


def door(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    close_old_connections()
    try:
        actor = authenticate(environ.get("HTTP_AUTHORIZATION", ""), environ.get("HTTP_X_API_KEY", ""))
        if environ["REQUEST_METHOD"] != "POST":
            raise _NotPost("This MCP server keeps no sessions and opens no streams: send each message as a POST.")
        body = _read_body(environ)
    except Refusal as refusal:
        status = HTTPStatus(refusal.status)
        headers = [("Content-Type", "application/json"), *_HEADERS.get(status, ())]
        start_response(f"{status.value} {status.phrase}", headers)
        error = {"code": _PARSE_ERROR if isinstance(refusal, _NotJson) else _INVALID_REQUEST, "message": str(refusal)}
        return [json.dumps({"jsonrpc": "2.0", "id": None, "error": error}).encode()]
    # The `mcp` package takes longer to import than the rest of the server, and many installations never use it.
    from memoryreview.mcp.bridge import answer

    return answer(actor, body, environ, start_response)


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
