from django.db.models import OuterRef, Prefetch, Q, Subquery, prefetch_related_objects
from django.http import HttpRequest, HttpResponse

from memoryreview.review import blame as blaming
from memoryreview.review import timeline
from memoryreview.review.drafts import Kind
from memoryreview.review.queue import visible_proposals
from memoryreview.stores.access import Access, Right
from memoryreview.stores.browse import read_file
from memoryreview.stores.models import Cause, Changeset
from memoryreview.text.document import bare_lines
from memoryreview.text.paths import as_path
from memoryreview.transcripts.sessions import visible_sessions
from memoryreview.web.diffs import FileDiff
from memoryreview.web.events import told
from memoryreview.web.moments import time_in
from memoryreview.web.pages import number_in, one, paged, store_page, store_view

_EVENTS = 50


@store_view("GET")
def events(request: HttpRequest, access: Access) -> HttpResponse:
    typed = {name: request.GET.get(name, "").strip() for name in ("actor", "path", "kind", "session")}
    filters = timeline.Filters(
        **typed, since=time_in(request, "since", at_its_end=False), until=time_in(request, "until")
    )
    found = timeline.events(access, filters)
    if "after" in request.GET:
        found = found.filter(number__lt=number_in(request.GET, "after"))
    page = list(found[: _EVENTS + 1])
    about = timeline.subjects(access, page, filters)
    context = {
        "entries": [(item, about[item.event.number]) for item in told(page[:_EVENTS])],
        "more_after": page[_EVENTS:] and page[_EVENTS - 1].number,
        "filters": filters,
        "is_filtered": filters != timeline.Filters(),
        "kinds": {"Events": list(timeline.KINDS), "Proposals": list(Kind)},
        "session": visible_sessions(access).filter(id=filters.session).first() if filters.session else None,
    }
    return store_page(request, access, "history/timeline.html", context)


@store_view("GET")
def receipt(request: HttpRequest, access: Access, changeset_id: str) -> HttpResponse:
    changeset = one(access.changesets(), changeset_id)
    versions = access.versions().filter(changeset=changeset).order_by("number")
    if changeset.cause == Cause.IMPORT:
        page, diffs = paged(request, versions.defer("content"), 200), []
    else:
        page = paged(request, versions.select_related("previous"), 25)
        diffs = [FileDiff.of_version(access, version) for version in page]
    proposals = visible_proposals(access).filter(Q(changeset=changeset) | Q(id__in=changeset.turns.values("proposal")))
    proposals = proposals.annotate(turned=Subquery(changeset.turns.filter(proposal=OuterRef("pk")).values("state")[:1]))
    proposals = proposals.select_related("decision", "earlier_approval", "replaces")
    context = {
        "changeset": changeset,
        "page": page,
        "diffs": diffs,
        "may_revert": access.allows(Right.DECIDE)
        or not changeset.versions.exclude(access.scope(Right.DECIDE)).exists(),
        "is_linked": access.store.links.exists(),
        "proposals": proposals.order_by("state", "number"),
    }
    return store_page(request, access, "history/receipt.html", context)


@store_view("GET")
def version(request: HttpRequest, access: Access, version_id: str) -> HttpResponse:
    shown = one(access.versions().select_related("previous", "memory"), version_id)
    others = access.versions().filter(memory=shown.memory_id).select_related("changeset").defer("content")
    page = paged(request, others.order_by("-number"), 30)
    context: dict[str, object] = {"version": shown, "file": FileDiff.of_version(access, shown), "page": page}
    context |= {
        "split": request.GET.get("view") == "split",
        "rows": bare_lines(shown.content) if "whole" in request.GET else (),
        "is_current": shown.memory.head_id == shown.id and shown.text is not None,
        "may_redact": access.allows(Right.MANAGE, shown.path),
        "may_restore": access.allows(Right.DECIDE, shown.path) and (shown.text is not None or not shown.memory.path),
    }
    return store_page(request, access, "history/version.html", context)


@store_view("GET")
def blame(request: HttpRequest, access: Access, name: str) -> HttpResponse:
    """Of the current file, or with `version` of an earlier one."""
    shown = (
        one(access.versions(), request.GET["version"]) if "version" in request.GET else read_file(access, as_path(name))
    )
    (stretches,) = blaming.blame(access, [shown])
    rows = [(stretch, access.allows(Right.READ, stretch.version.path or "/")) for stretch in stretches]
    prefetch_related_objects([s.version for s in stretches], Prefetch("changeset", Changeset.objects.only("cause")))
    quoted = {found.session_id for stretch in stretches if stretch.proposal for found in stretch.proposal.evidence[:1]}
    sessions = visible_sessions(access).filter(id__in=quoted | {stretch.version.session_id for stretch in stretches})
    context = {"version": shown, "stretches": rows, "at_hand": set(sessions.values_list("id", flat=True))}
    return store_page(request, access, "history/blame.html", context)
