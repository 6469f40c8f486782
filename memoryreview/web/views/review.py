"""The review screen: the queue beside one proposal."""

from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from memoryreview.dreams.control import send_back
from memoryreview.dreams.policy import policy_of
from memoryreview.errors import Conflict, Invalid, Refusal
from memoryreview.review import queue
from memoryreview.review.decide import add_comment, decide, discussion
from memoryreview.review.deciders import authors
from memoryreview.review.editing import accept_edited, since
from memoryreview.review.models import OPEN, WAITING, Proposal, State, Verdict
from memoryreview.review.plan import ideas_of, out_of_date
from memoryreview.stores.access import Access, Right
from memoryreview.text.typed import as_edited
from memoryreview.trust.fixes import effect_of
from memoryreview.web.diffs import FileDiff
from memoryreview.web.pages import store_page, store_view
from memoryreview.web.quotes import in_context

_LISTS = (State.REJECTED, State.STALE, State.APPLIED)
_ROWS_ABOVE, _ROWS_BELOW = 20, 40
# A rejection stays in the queue for a while, so that rows do not jump and it is easy to take back.
_JUST_NOW = timedelta(hours=1)
_TOLD = {
    Verdict.ACCEPT: "Accepted #{}. Not live until you apply.",
    Verdict.REJECT: "Rejected #{}.",
    Verdict.UNDO: "Took back the decision on #{}.",
}


@store_view("GET")
def start(request: HttpRequest, access: Access) -> HttpResponse:
    first = _listed(request, access).first() if request.GET.get("list") in _LISTS else queue.next_pending(access, None)
    return _screen(request, access, first)


@store_view("GET", "POST")
def proposal(request: HttpRequest, access: Access, proposal_id: str) -> HttpResponse:
    current = queue.find_proposal(access, proposal_id)
    if request.method != "POST":
        return _screen(request, access, current)
    try:
        if "remark" in request.POST:
            add_comment(access, proposal_id, request.POST["remark"].strip())
            messages.success(request, "Commented.")
            return redirect("proposal", access.store.id, proposal_id)
        if "send_back" in request.POST:
            send_back(access, current.id, request.POST.get("comment", "").strip())
            messages.success(request, f"Sent #{current.number} back to Claude. The revision will take its place.")
            return redirect("proposal", access.store.id, (queue.next_pending(access, current) or current).id)
        decided, verdict = _decide(request, access, current)
    except (Conflict, Invalid) as refusal:
        return _screen(request, access, queue.find_proposal(access, proposal_id), refusal)
    told = _TOLD[verdict]
    if verdict == Verdict.ACCEPT and decided.state == State.PENDING:
        told = (
            "Approved #{}. It needs a second person." if decided.approvals else "Your edit, #{}, needs two approvers."
        )
    messages.success(request, told.format(decided.number))
    # An edit has a new number and so a new place in the queue, but the reviewer carries on from the old one.
    following = decided if verdict == Verdict.UNDO else queue.next_pending(access, current)
    return redirect("proposal", access.store.id, following.id) if following else redirect("review", access.store.id)


def _decide(request: HttpRequest, access: Access, current: Proposal) -> tuple[Proposal, Verdict]:
    form = request.POST
    shown = form.get("shown") or "nothing"
    if "text" in form:
        proposed = [change.after for change in ideas_of([current])[0].changes if change.after is not None]
        texts = [as_edited(old, typed) for old, typed in zip(proposed, form.getlist("text"), strict=False)]
        return accept_edited(access, current.id, texts, shown=shown), Verdict.ACCEPT
    if form.get("verdict") not in Verdict.values:
        raise Invalid("Choose accept, reject or undo.")
    verdict = Verdict(str(form["verdict"]))
    return decide(access, current.id, verdict, shown=shown, comment=form.get("comment", "").strip()), verdict


def _listed(request: HttpRequest, access: Access) -> QuerySet[Proposal]:
    visible = queue.visible_proposals(access)
    if request.GET.get("list") in _LISTS:
        return visible.filter(state=request.GET["list"]).order_by("-number")
    just_rejected = Q(state=State.REJECTED, state_changed_at__gt=timezone.now() - _JUST_NOW)
    return visible.filter(Q(state__in=WAITING) | just_rejected).order_by(*queue.RISKIEST_FIRST)


def _screen(
    request: HttpRequest, access: Access, current: Proposal | None, refusal: Refusal | None = None
) -> HttpResponse:
    order = list(_listed(request, access).values_list("id", flat=True))
    at = order.index(current.id) if current and current.id in order else -1
    window = order[max(at - _ROWS_ABOVE, 0) : at + _ROWS_BELOW]
    rows = {row.id: row for row in Proposal.objects.filter(id__in=window).only("title", "kind", "number", "state")}
    mine = queue.visible_proposals(access).filter(state__in=OPEN, decision__actor_id=access.actor.id)
    context = {
        "lists": _LISTS,
        "list": request.GET["list"] if request.GET.get("list") in _LISTS else "",
        "rows": [rows[row_id] for row_id in window],
        "unlisted": len(order) - len(window),
        "previous_id": order[at - 1] if at > 0 else None,
        "next_id": order[at + 1] if at + 1 < len(order) else None,
        "undoable": mine.exclude(decision__verdict=Verdict.UNDO).order_by("-state_changed_at").first(),
    }
    if current:
        context |= _details(request, access, current)
    return store_page(request, access, "review/screen.html", context, refusal)


def _details(request: HttpRequest, access: Access, current: Proposal) -> dict[str, Any]:
    (idea,) = ideas_of([current])
    diffs = list(map(FileDiff.of_change, idea.changes))
    paths = current.changed_paths
    may_review = bool(paths) and all(access.allows(Right.DECIDE, path) for path in paths)
    may_decide = may_review and current.state in OPEN
    why_stale = out_of_date(access.store, [idea]).get(current.id) if current.state in OPEN else None
    is_stale = bool(why_stale) or current.state == State.STALE
    needs_two, person = access.store.approvers > 1, access.actor.id
    has_approved = any(made.actor_id == person for made in current.approvals)
    is_author = needs_two and person in authors(current)
    details = {
        "proposal": current,
        "diffs": diffs,
        "quotes": in_context(access, current.evidence),
        "effect": effect_of(access, current),
        "out_of_date": why_stale,
        "since": [FileDiff.under(file) for file in since(access, current) if file.has_changed] if is_stale else (),
        "rivals": queue.visible_proposals(access) & queue.rivals(current) if current.question else (),
        "discussion": discussion(current),
        "is_author": is_author,
        "may_review": may_review,
        "may_redo": may_review and is_stale,
        "may_decide": may_decide,
        "may_accept": may_decide
        and current.state != State.ACCEPTED
        and not is_author
        and not (needs_two and has_approved),
        "may_send_back": may_decide and policy_of(access.store).model_allowed,
        "revision": current.revisions.order_by("-created_at").first() if current.state == State.PENDING else None,
        "skip_to": queue.next_pending(access, current),
    }
    has_rejected = current.state == State.REJECTED and current.decision and current.decision.actor_id == person
    if may_decide and (has_approved or has_rejected):
        details["undoable"] = current
    editable = [diff for diff in diffs if diff.after is not None]
    if "text" in request.POST or ("edit" in request.GET and may_decide):
        details["editing"] = list(
            zip(editable, request.POST.getlist("text") or [d.after or "" for d in editable], strict=False)
        )
    return details | {"editable": bool(editable)}
