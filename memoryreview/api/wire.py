"""JSON in and out, with the limits on a request's body."""

import json
from typing import Any

import msgspec
from django.http import HttpRequest, HttpResponse

from memoryreview.audit.actors import Actor
from memoryreview.errors import Invalid, TooLarge
from memoryreview.text.nesting import check_nesting

MAX_BODY_BYTES = 32 * 2**20
_TOO_LARGE = f"A request's body holds at most {MAX_BODY_BYTES // 2**20} MB."


class KeyedRequest(HttpRequest):
    """A request that has come through the door."""

    actor: Actor
    json: Any
    """The body of a POST."""


def answer(data: object, status: int = 200) -> HttpResponse:
    return HttpResponse(msgspec.json.encode(data), "application/json", status)


def read_json(request: HttpRequest) -> Any:
    """An empty body reads as an empty object."""
    declared = request.META.get("CONTENT_LENGTH")
    if int(declared or 0) > MAX_BODY_BYTES:
        raise TooLarge(_TOO_LARGE)
    if not declared and "HTTP_TRANSFER_ENCODING" in request.META:
        # Django reads nothing of a chunked body, which declares no length.
        request._body = request.META["wsgi.input"].read(MAX_BODY_BYTES + 1)
    if len(request.body) > MAX_BODY_BYTES:
        raise TooLarge(_TOO_LARGE)
    check_nesting(request.body)
    try:
        return json.loads(request.body or b"{}")
    except (ValueError, RecursionError) as error:
        raise Invalid(f"The body is not valid JSON: {error}") from None
