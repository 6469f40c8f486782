"""The first middleware. It answers `/v1` and `/api` itself, so a key's request pays for no cookie or page machinery."""

import sys
from collections.abc import Callable
from typing import cast

from django.core.exceptions import SuspiciousOperation
from django.core.signals import got_request_exception
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import Resolver404, resolve

from memoryreview import db
from memoryreview.accounts.refusals import note_refusal
from memoryreview.api.errors import WrongMethod, refused
from memoryreview.api.wire import KeyedRequest, read_json
from memoryreview.errors import Forbidden, Invalid, NotFound, Refusal
from memoryreview.operations.keyed import failure
from memoryreview.operations.outages import weather
from memoryreview.operations.proxy import as_public
from memoryreview.operations.traffic import admit, note
from memoryreview.stores.access import NoEntry

_PROBES = ("/readyz", "/metrics")
_PUBLIC = ("/api/", "/api/docs", "/api/openapi.json", *_PROBES)
# One set of routes each, so that the first is not loaded for those who use only the second.
_ROUTES = {"/v1/": "memoryreview.api.v1.urls", "/api": "memoryreview.api.own.urls"}
_OUTAGE = "memoryreview.outage"


def door(pages: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def handle(request: HttpRequest) -> HttpResponse:
        path = request.path_info
        if not path.startswith(("/v1/", "/api/")) and path not in _PROBES:
            as_public(request)
            return _page(request, pages(request))
        request_id = db.new_id("req")
        note(request.META, request_id=request_id)
        try:
            response = _call(cast(KeyedRequest, request))
        except Refusal as refusal:
            response = refused(refusal, request_id)
        except SuspiciousOperation as error:
            response = refused(Invalid(str(error)), request_id)
        except Exception as error:
            response = refused(failure(error, request_id), request_id)
        response["request-id"] = request_id
        response["Cache-Control"] = "no-store"
        response["X-Content-Type-Options"] = "nosniff"
        return response

    return handle


@receiver(got_request_exception)
def _note_outage(request: HttpRequest | None, **_: object) -> None:
    """Django turns an error into a 500 wherever it happens, even in middleware, so none reaches this door."""
    if request and (error := sys.exception()) and (refusal := weather(error)):
        request.META[_OUTAGE] = refusal


def _page(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    if request.resolver_match:
        note(request.META, route=f"/{request.resolver_match.route}")
    # Only if it has been looked up anyway.
    if person_id := getattr(getattr(request, "_cached_user", None), "pk", None):
        note(request.META, actor=person_id)
    if refusal := request.META.get(_OUTAGE):
        # Without the request, because finding out who is signed in takes the database.
        response.content = render_to_string("503.html", {"refusal": refusal})
        response.status_code = refusal.status
        response["Content-Length"] = len(response.content)
        response["Retry-After"] = refusal.retry_after
        response["Cache-Control"] = "no-store"
    return response


def _call(request: KeyedRequest) -> HttpResponse:
    if request.path_info not in _PUBLIC:
        request.actor = admit(request.META)
    try:
        match = resolve(request.path_info, _ROUTES.get(request.path_info[:4], "memoryreview.api.probes"))
    except Resolver404:
        raise NotFound("There is no such route. See /api/docs.") from None
    note(request.META, route=f"/{match.route}")
    if "\0" in request.path_info or "%00" in request.META.get("QUERY_STRING", ""):
        raise Invalid("The address holds a NUL character.")
    if request.method == "POST" and request.path_info not in _PUBLIC:
        request.json = read_json(request)
    try:
        response: HttpResponse = match.func(request, **match.kwargs)
    except (Forbidden, NoEntry) as refusal:
        note_refusal(request.actor, f"{request.method} /{match.route}", refusal.store_id)
        raise
    if response.status_code == WrongMethod.status:
        raise WrongMethod(response["Allow"])
    return response
