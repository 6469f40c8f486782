from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from memoryreview.dreams.control import start_dream, visible_dreams
from memoryreview.dreams.snapshot import Phase
from memoryreview.review.queue import RISKIEST_FIRST, visible_proposals
from memoryreview.stores.access import Access
from memoryreview.web.pages import one, paged, store_page, store_view


@store_view("GET", "POST")
def listing(request: HttpRequest, access: Access) -> HttpResponse:
    if request.method == "POST":
        return redirect("dream", access.store.id, start_dream(access).id)
    return store_page(request, access, "dreams/list.html", {"page": paged(request, visible_dreams(access))})


@store_view("GET")
def progress(request: HttpRequest, access: Access, dream_id: str) -> HttpResponse:
    dream = one(visible_dreams(access), dream_id)
    phases = list(Phase)
    made = visible_proposals(access).filter(dream_id=dream.id, replacements=None).order_by(*RISKIEST_FIRST)
    context = {
        "job": dream,
        "phases": phases,
        "phase_at": phases.index(Phase(dream.step)) if dream.step else -1,
        "proposals": made.only("title", "kind", "number", "state"),
    }
    return store_page(request, access, "dreams/progress.html", context)
