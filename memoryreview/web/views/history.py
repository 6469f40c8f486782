from django.http import HttpRequest, HttpResponse

from memoryreview.review.queue import visible_proposals
from memoryreview.stores.access import Access
from memoryreview.stores.models import Cause
from memoryreview.web.diffs import FileDiff
from memoryreview.web.pages import one, paged, store_page, store_view


@store_view("GET")
def changesets(request: HttpRequest, access: Access) -> HttpResponse:
    page = paged(request, access.changesets().order_by("-number"))
    return store_page(request, access, "history/list.html", {"page": page})


@store_view("GET")
def receipt(request: HttpRequest, access: Access, changeset_id: str) -> HttpResponse:
    changeset = one(access.changesets(), changeset_id)
    versions = access.versions().filter(changeset=changeset).order_by("number")
    if changeset.cause == Cause.IMPORT:
        page, diffs = paged(request, versions.defer("content"), 200), []
    else:
        page = paged(request, versions.select_related("previous"), 25)
        diffs = [FileDiff.of_version(access, version) for version in page]
    proposals = visible_proposals(access).filter(changeset=changeset).select_related("decision", "replaces")
    context = {
        "changeset": changeset,
        "page": page,
        "diffs": diffs,
        "is_linked": access.store.links.exists(),
        "proposals": proposals.order_by("state", "number"),
    }
    return store_page(request, access, "history/receipt.html", context)


@store_view("GET")
def version(request: HttpRequest, access: Access, version_id: str) -> HttpResponse:
    shown = one(access.versions().select_related("previous", "changeset"), version_id)
    others = access.versions().filter(memory=shown.memory_id).select_related("changeset").defer("content")
    page = paged(request, others.order_by("-number"), 30)
    context = {"version": shown, "file": FileDiff.of_version(access, shown), "page": page}
    return store_page(request, access, "history/version.html", context)
