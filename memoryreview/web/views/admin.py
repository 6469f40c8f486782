"""Agents, their keys, and people, across all stores."""

from collections import defaultdict
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Max, Q, QuerySet
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_safe

from memoryreview import db
from memoryreview.accounts import keys
from memoryreview.accounts.models import Agent, Key, User
from memoryreview.accounts.people import add_person, require_admin
from memoryreview.audit.actors import Actor
from memoryreview.audit.models import Event
from memoryreview.errors import Conflict, Invalid, NotFound
from memoryreview.stores import grants
from memoryreview.stores.access import AGENT_RIGHTS, open_store, visible_stores
from memoryreview.stores.models import Grant, Store
from memoryreview.stores.reach import reach_of
from memoryreview.web.events import told
from memoryreview.web.pages import actor_of, form_page, number_in, one, origin_of, paged

_COLUMNS = 12
_EVENTS = 50


def admin_of(request: HttpRequest) -> Actor:
    require_admin(actor := actor_of(request))
    return actor


def stores_to_grant(actor: Actor) -> QuerySet[Store]:
    """Without dreams' output stores, of which there can be one for every dream."""
    return visible_stores(actor).filter(copied_from=None).order_by(Lower("name"), "id")


@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    actor, wanted = admin_of(request), request.GET.get("q", "").strip()[:150]
    columns = Paginator(stores_to_grant(actor), _COLUMNS).get_page(request.GET.get("stores"))
    working = Q(keys__revoked_at=None, keys__expires_at__gt=timezone.now())
    agents = Agent.objects.filter(name__icontains=wanted).annotate(
        working_keys=Count("keys", filter=working),
        is_admin=Count("keys", filter=working & Q(keys__is_admin=True)),
        last_used_at=Max("keys__last_used_at"),
    )
    page = paged(request, agents.order_by(Lower("name")), 100)
    people = Paginator(User.objects.filter(username__icontains=wanted).order_by(Lower("username")), 200).page(1)
    cells = defaultdict(list)
    holders = [agent.id for agent in page] + [person.id for person in people]
    for grant in Grant.objects.filter(holder_id__in=holders, store__in=list(columns)).order_by("prefix"):
        cells[grant.holder_id, grant.store_id].append(grant)

    def rows(found: Any) -> list[tuple[Any, list[list[Grant]]]]:
        return [(holder, [cells[holder.id, store.id] for store in columns]) for holder in found]

    context = {"columns": columns, "page": page, "agents": rows(page), "people": rows(people), "wanted": wanted}
    return render(request, "admin/overview.html", context | {"unlisted": people.paginator.count - len(people)})


@require_safe
def activity(request: HttpRequest) -> HttpResponse:
    admin_of(request)
    events = Event.objects.defer("seals").order_by("-id")
    if "before" in request.GET:
        events = events.filter(id__lt=number_in(request.GET, "before"))
    shown = told(events[:_EVENTS])
    older = shown[-1].event.id if len(shown) == _EVENTS else None
    return render(request, "admin/activity.html", {"events": shown, "older": older})


@require_http_methods(["GET", "POST"])
def new_person(request: HttpRequest) -> HttpResponse:
    actor, form, refusal = admin_of(request), request.POST, None
    if request.method == "POST":
        try:
            name, password = form.get("username", ""), form.get("password", "")
            person = add_person(actor, name, password, is_admin="admin" in form, email=form.get("email", ""))
            messages.success(request, f"Added {person.username}.")
            return redirect("person", person.id)
        except (Invalid, Conflict) as error:
            refusal = error
    return form_page(request, "admin/new_person.html", {}, refusal)


@require_http_methods(["GET", "POST"])
def new_agent(request: HttpRequest) -> HttpResponse:
    actor, form, refusal = admin_of(request), request.POST, None
    if request.method == "POST":
        try:
            with db.writing():
                if Agent.objects.filter(name__iexact=form.get("name", "").strip()).exists():
                    raise Conflict("An agent has that name already. Add a key on its own page.")
                made = keys.find_or_add_agent(actor, form.get("name", ""))
                if form.get("store"):
                    _grant(actor, made, form)
                return _show_key(request, *_add_key(actor, made, form))
        except (Invalid, Conflict, NotFound) as error:
            refusal = error
    return form_page(request, "admin/new_agent.html", _choices(actor), refusal)


@require_http_methods(["GET", "POST"])
def agent(request: HttpRequest, agent_id: str) -> HttpResponse:
    actor, form, refusal = admin_of(request), request.POST, None
    shown = one(Agent.objects.all(), agent_id)
    if request.method == "POST":
        try:
            return _change(request, actor, shown, form) or redirect("agent", shown.id)
        except (Invalid, NotFound) as error:
            refusal = error
    held = list(shown.keys.order_by("-created_at")[:50])
    context = {
        "agent": shown,
        "keys": held,
        "has_admin_key": any(key.is_admin and not key.ended for key in held),
        "outputs": visible_stores(actor).filter(copied_for=shown.id).count(),
        "reach": reach_of(actor, shown.id),
        "events": told(Event.objects.filter(actor_id=shown.id).defer("seals").order_by("-id")[:20]),
    }
    return form_page(request, "admin/agent.html", context | _choices(actor), refusal)


def _change(request: HttpRequest, actor: Actor, holder: Agent, form: QueryDict) -> HttpResponse | None:
    if "rotate" in form:
        return _show_key(
            request, *keys.rotate_key(actor, one(holder.keys.filter(revoked_at=None), form.get("rotate", "")))
        )
    if "days" in form:
        return _show_key(request, *_add_key(actor, holder, form))
    if "revoke_key" in form:
        keys.revoke_key(actor, one(holder.keys.all(), form.get("revoke_key", "")))
        messages.success(request, "The key has stopped working.")
    elif "revoke" in form:
        grants.revoke(open_store(actor, form.get("store", "")), number_in(form, "revoke"))
    else:
        _grant(actor, holder, form)
    return None


def _grant(actor: Actor, holder: Agent, form: QueryDict) -> None:
    access = open_store(actor, form.get("store", ""))
    grants.grant(access, holder, ",".join(form.getlist("rights")), form.get("prefix", ""))


def _add_key(actor: Actor, holder: Agent, form: QueryDict) -> tuple[Key, str]:
    return keys.add_key(actor, holder, is_admin="admin" in form, days=number_in(form, "days"))


def _choices(actor: Actor) -> dict[str, Any]:
    return {
        "stores": stores_to_grant(actor).values("id", "name"),
        "rights": AGENT_RIGHTS,
        "days": keys.DEFAULT_DAYS,
        "max_days": keys.MAX_DAYS,
    }


def _show_key(request: HttpRequest, key: Key, secret: str) -> HttpResponse:
    """In the answer to the form itself, so that the secret is never stored for a redirect."""
    store_id = visible_stores(key.actor).order_by("created_at").values_list("id", flat=True).first()
    context = {"key": key, "secret": secret, "origin": origin_of(request), "store_id": store_id}
    return render(request, "admin/key.html", context)
