from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.http import require_POST

from memoryreview.dreams.control import cancel_dream, dreamable_stores, start_dream, visible_dreams
from memoryreview.dreams.ledger import tokens_today, usage_of
from memoryreview.dreams.policy import policy_of
from memoryreview.dreams.schedule import OVERDUE, next_dream_at
from memoryreview.dreams.snapshot import Phase
from memoryreview.errors import Forbidden, Invalid
from memoryreview.jobs.presence import worker_is_absent
from memoryreview.review.queue import RISKIEST_FIRST, visible_proposals
from memoryreview.stores.access import Access
from memoryreview.web.pages import actor_of, one, paged, store_page, store_view


def outlook(access: Access) -> dict[str, Any]:
    """When the next dream is due, and whether anything stands in its way."""
    policy = policy_of(access.store)
    due = next_dream_at(policy)
    overdue = bool(due and timezone.now() - due > OVERDUE)
    return {"policy": policy, "next_dream": due, "overdue": overdue, "worker_absent": worker_is_absent()}


@store_view("GET", "POST")
def listing(request: HttpRequest, access: Access) -> HttpResponse:
    if request.method == "POST":
        chosen = request.POST.getlist("session")
        if "chosen" in request.POST and not chosen:
            raise Invalid("Tick the sessions to dream on.")
        dream = start_dream(access, chosen or None, request.POST.get("instructions", "").strip())
        return redirect("dream", access.store.id, dream.id)
    page = paged(request, visible_dreams(access).defer("dropped", "patterns"))
    context = {"page": page, "tokens_today": tokens_today(access.store)}
    return store_page(request, access, "dreams/list.html", context | outlook(access))


@require_POST
def everywhere(request: HttpRequest) -> HttpResponse:
    if not (stores := dreamable_stores(actor_of(request))):
        raise Forbidden("There is no store in which you may start a dream.")
    for access in stores:
        start_dream(access)
    messages.success(request, "Every store that you review is dreaming. Proposals show here as the dreams end.")
    return redirect("home")


@store_view("GET", "POST")
def progress(request: HttpRequest, access: Access, dream_id: str) -> HttpResponse:
    dream = one(visible_dreams(access), dream_id)
    if request.method == "POST":
        cancel_dream(access.actor, dream)
        return redirect("dream", access.store.id, dream.id)
    if hasattr(dream, "scorecard"):
        return redirect("question-run", access.store.id, dream.id)
    phases, usage = list(Phase), usage_of(dream.spends.all())
    made = visible_proposals(access).filter(dream_id=dream.id, replacements=None).order_by(*RISKIEST_FIRST)
    context = {
        "job": dream,
        "phases": phases,
        "phase_at": phases.index(Phase(dream.step)) if dream.step else -1,
        "proposals": made.only("title", "kind", "number", "state"),
        "usage": usage,
        "tokens": sum(usage.values()),
    }
    return store_page(request, access, "dreams/progress.html", context)
