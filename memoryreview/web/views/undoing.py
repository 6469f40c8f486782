"""Every undo has one page: its preview, with the button that carries it out."""

from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from memoryreview.errors import Conflict
from memoryreview.review.models import WAITING, Proposal
from memoryreview.review.risk import as_changes, vanishing, warnings_for
from memoryreview.review.undoing import plans
from memoryreview.review.undoing.carrying import carry_out, withdraw_session
from memoryreview.stores.access import Access, Right
from memoryreview.stores.models import Changeset
from memoryreview.transcripts.sessions import visible_sessions
from memoryreview.web.diffs import FileDiff
from memoryreview.web.moments import moment_in
from memoryreview.web.pages import one, store_page, store_view

Plan = Callable[[], plans.Undo]


@store_view("GET", "POST")
def revert_proposal(request: HttpRequest, access: Access, proposal_id: str) -> HttpResponse:
    return _undo(request, access, partial(plans.revert_proposal, access, proposal_id))


@store_view("GET", "POST")
def revert_changeset(request: HttpRequest, access: Access, changeset_id: str) -> HttpResponse:
    return _undo(request, access, partial(plans.revert_changeset, access, changeset_id))


@store_view("GET", "POST")
def restore_version(request: HttpRequest, access: Access, version_id: str) -> HttpResponse:
    return _undo(request, access, partial(plans.restore_version, access, version_id))


@store_view("GET", "POST")
def restore_store(request: HttpRequest, access: Access) -> HttpResponse:
    access.require(Right.MANAGE)
    return _undo(request, access, partial(plans.restore_store, access, moment_in(request, access, "at").number))


@store_view("GET", "POST")
def withdraw(request: HttpRequest, access: Access, session_id: str) -> HttpResponse:
    session = one(visible_sessions(access), session_id)
    waiting = access.store.proposals.filter(state__in=WAITING, mentions__session_id=session.id).distinct()
    act = partial(withdraw_session, access, session, reason=request.POST.get("reason", "").strip())
    plan = partial(plans.withdrawal, access, session.id)
    return _undo(request, access, plan, act, session=session, retired=waiting.count())


def _undo(
    request: HttpRequest,
    access: Access,
    plan: Plan,
    act: Callable[[str], Changeset | Proposal | None] | None = None,
    **context: object,
) -> HttpResponse:
    refusal = None
    if request.method == "POST":
        try:
            return _done(request, access, (act or partial(carry_out, access, plan))(request.POST.get("previewed", "")))
        except Conflict as error:
            refusal = error
    try:
        undo = plan()
    except Conflict as error:
        return store_page(request, access, "history/undo.html", {"obstacle": error}, refusal and error)
    changes = as_changes(undo.files)
    page = Paginator(changes, 25).get_page(request.GET.get("page"))
    context |= {
        "undo": undo,
        "page": page,
        "diffs": list(map(FileDiff.of_change, page)),
        "warnings": vanishing(access, changes) + warnings_for([change for change in page if change.after], []),
    }
    return store_page(request, access, "history/undo.html", context, refusal)


def _done(request: HttpRequest, access: Access, result: Changeset | Proposal | None) -> HttpResponse:
    if isinstance(result, Changeset):
        return redirect("receipt", access.store.id, result.id)
    if result:
        messages.success(request, "Proposed. The files stay as they are until it is accepted and applied.")
        return redirect("proposal", access.store.id, result.id)
    messages.success(request, "Withdrawn. No file had to change.")
    return redirect("sessions", access.store.id)
