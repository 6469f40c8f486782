"""One queue over all the stores that a person reviews."""

from collections import defaultdict
from collections.abc import Iterator

from django.contrib import messages
from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from memoryreview.errors import Forbidden, Invalid
from memoryreview.review.decide import decide_in_bulk
from memoryreview.review.drafts import Kind
from memoryreview.review.models import State, Verdict
from memoryreview.review.plan import ideas_of
from memoryreview.review.queue import counts_by_store, left_to_others, proposals_in
from memoryreview.stores.access import Access, Right, accesses, visible_stores
from memoryreview.text.counting import counted
from memoryreview.text.merge import Idea
from memoryreview.web.pages import actor_of, paged

_ORDERS = {
    "": ("-risk", "created_at", "number"),
    "oldest": ("created_at", "number"),
    "newest": ("-created_at", "number"),
}
_FILTERS = {"store": "store", "kind": "kind", "by": "actor_name__iexact", "q": "title__icontains"}


@require_http_methods(["GET", "HEAD", "POST"])
def inbox(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    opened = accesses(actor, visible_stores(actor).filter(archived_at=None))
    mine = {access.store.id: access for access in opened if access.prefixes(Right.DECIDE)}
    if request.method == "POST":
        _decide(request, mine)
        return redirect(request.get_full_path())
    proposals = proposals_in(list(mine.values()))
    accepted = proposals.filter(state=State.ACCEPTED)
    waiting = proposals.filter(state=State.PENDING).exclude(left_to_others(list(mine.values())))
    by_store = waiting.values_list("store").annotate(Count("state"), oldest=Min("created_at")).order_by("oldest")
    typed = {lookup: value for name, lookup in _FILTERS.items() if (value := request.GET.get(name, "").strip())}
    shown = waiting.filter(**typed).order_by(*_ORDERS.get(request.GET.get("order", ""), _ORDERS[""]))
    page = paged(request, shown.filter(routine=True) if request.GET.get("routine") else shown)
    glances = {idea.id: list(_glance(idea)) for idea in ideas_of([proposal for proposal in page if proposal.routine])}
    context = {
        "stores": [(mine[store_id].store, count, oldest) for store_id, count, oldest in by_store],
        "to_apply": [(mine[store_id].store, count) for store_id, count in counts_by_store(accepted).items()],
        "reviews_any": bool(mine),
        "page": page,
        "rows": [(proposal, mine[proposal.store_id].store, glances.get(proposal.id, ())) for proposal in page],
        "any_routine": bool(glances),
        "kinds": list(Kind),
        "orders": list(filter(None, _ORDERS)),
    }
    return render(request, "review/inbox.html", context)


def _glance(idea: Idea) -> Iterator[tuple[str, str]]:
    """Each line with its look, so that what is decided in bulk has still been seen."""
    for change in idea.changes:
        yield "", f"{change.path} → {change.new_path}" if change.new_path else change.path
        for look, lines in (("minus", change.removed), ("plus", change.added)):
            yield from ((look, line.strip()) for line in lines if line.strip())


def _decide(request: HttpRequest, mine: dict[str, Access]) -> None:
    """Each ticked box names a store, a proposal, and what was shown of it."""
    chosen: dict[str, dict[str, str]] = defaultdict(dict)
    for ticked in request.POST.getlist("proposal"):
        store_id, proposal_id, shown, *_ = [*ticked.split(), "", "", ""]
        chosen[store_id][proposal_id] = shown
    if chosen.keys() - mine.keys():
        raise Forbidden("Only a store's reviewers and owners can decide.")
    if (verdict := request.POST.get("verdict", "")) not in (Verdict.ACCEPT, Verdict.REJECT):
        raise Invalid("Choose accept or reject.")
    comment, decided = request.POST.get("comment", "").strip(), 0
    for store_id, seen in chosen.items():
        passed_over = decide_in_bulk(mine[store_id], seen, Verdict(verdict), comment)
        decided += len(seen) - len(passed_over)
        for why in passed_over[:3]:
            messages.warning(request, why)
    if decided:
        needs_two = any(mine[store_id].store.approvers > 1 for store_id in chosen)
        still = f" Nothing is live until {'two have approved it and it is applied' if needs_two else 'you apply'}."
        still *= verdict == Verdict.ACCEPT
        messages.success(request, f"{verdict.capitalize()}ed {counted(decided, 'proposal')} in bulk.{still}")
    elif not chosen:
        messages.warning(request, "Tick the proposals to decide first.")
