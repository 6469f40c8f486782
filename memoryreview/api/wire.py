"""JSON in and out."""

import json
from typing import Any

import msgspec
from django.http import HttpRequest, HttpResponse

from memoryreview.audit.actors import Actor
from memoryreview.errors import Invalid
from memoryreview.operations.keyed import json_body


class KeyedRequest(HttpRequest):
    """A request that has come through the door."""

    actor: Actor
    json: Any
    """The body of a POST."""


def answer(data: object, status: int = 200) -> HttpResponse:
    return HttpResponse(msgspec.json.encode(data), "application/json", status)


def read_json(request: HttpRequest) -> Any:
    """An empty body reads as an empty object."""
    request._body = json_body(request.META)
    try:
        return json.loads(request.body or b"{}")
    except (ValueError, RecursionError) as error:
        raise Invalid(f"The body is not valid JSON: {error}") from None
