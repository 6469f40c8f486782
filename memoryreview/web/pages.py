"""What the views share: who is asking, in which store, and the frame around a store's pages."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from django.core.paginator import Page, Paginator
from django.db.models import Count, Model, QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from memoryreview.accounts.models import User
from memoryreview.audit.actors import Actor
from memoryreview.errors import Invalid, NotFound, Refusal
from memoryreview.mirrors.outside import unseen_changes
from memoryreview.review.models import WAITING
from memoryreview.review.queue import visible_proposals
from memoryreview.stores.access import Access, Right, open_store
from memoryreview.web.navigation import navigation

P = ParamSpec("P")
M = TypeVar("M", bound=Model)
View = Callable[..., HttpResponseBase]

# The page itself exists, so what it refuses is what was typed, or a target that has gone.
_FORM_STATUS = {400: 422, 404: 409}


def actor_of(request: HttpRequest) -> Actor:
    return cast(User, request.user).actor


def origin_of(request: HttpRequest) -> str:
    """The public URL where there is one, since the first middleware puts it in the request."""
    return request.build_absolute_uri("/")[:-1]


def store_view(*methods: str) -> Callable[[Callable[Concatenate[HttpRequest, Access, P], HttpResponseBase]], View]:
    """Opens the store in the URL for whoever is signed in. Outsiders get 404 before the view runs."""

    def decorate(view: Callable[..., HttpResponseBase]) -> View:
        @require_http_methods([*methods, *["HEAD"] * ("GET" in methods)])
        @wraps(view)
        def opened(request: HttpRequest, store_id: str, **arguments: Any) -> HttpResponseBase:
            return view(request, open_store(actor_of(request), store_id), **arguments)

        return opened

    return decorate


def store_page(
    request: HttpRequest, access: Access, template: str, context: dict[str, Any], refusal: Refusal | None = None
) -> HttpResponse:
    waiting = visible_proposals(access).filter(state__in=WAITING)
    by_state = {"pending": 0, "accepted": 0} | dict(waiting.values_list("state").annotate(Count("state")))
    counts = {"Review": by_state["pending"], "Outside review": unseen_changes(access).count()}
    sections, tabs = navigation(access, getattr(request.resolver_match, "url_name", ""), counts)
    frame = {
        "store": access.store,
        "own_folders": () if access.allows(Right.READ) else sorted(set(access.prefixes(Right.READ))),
        "waiting": by_state,
        "sections": sections,
        "tabs": tabs,
        "can": {right.name.lower(): access.allows(right) for right in Right},
        "can_somewhere": {right.name.lower(): bool(access.prefixes(right)) for right in Right},
    }
    return form_page(request, template, frame | context, refusal)


def form_page(request: HttpRequest, template: str, context: dict[str, Any], refusal: Refusal | None) -> HttpResponse:
    """With a refusal, shows the page again with the reason and what was typed."""
    status = 200 if refusal is None else _FORM_STATUS.get(refusal.status, refusal.status)
    return render(request, template, context | {"refusal": refusal}, status=status)


def one(rows: QuerySet[M], row_id: str) -> M:
    if row := rows.filter(pk=row_id).first():
        return row
    raise NotFound(f"There is no such {rows.model._meta.verbose_name}.")


def paged(request: HttpRequest, rows: QuerySet[M], size: int = 50) -> "Page[M]":
    return Paginator(rows, size).get_page(request.GET.get("page"))


def number_in(form: QueryDict, field: str) -> int:
    if not re.fullmatch(r"[0-9]{1,15}", typed := form.get(field, "").strip()):
        raise Invalid(f"{field.replace('_', ' ').capitalize()} must be a whole number.")
    return int(typed)
