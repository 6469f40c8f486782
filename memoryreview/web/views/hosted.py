"""The history that linked hosted stores keep of themselves."""

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from memoryreview.errors import NotFound
from memoryreview.mirrors.models import HostedVersion
from memoryreview.stores.access import Access
from memoryreview.web.diffs import FileDiff
from memoryreview.web.pages import paged, store_page, store_view


def _visible(access: Access) -> QuerySet[HostedVersion]:
    return access.store.hosted_versions.filter(access.scope()).order_by("-created_at", "id")


def _text(version: HostedVersion | None) -> str | None:
    return version.content if version and version.sha256 else None


@store_view("GET")
def history(request: HttpRequest, access: Access) -> HttpResponse:
    page = paged(request, _visible(access).defer("content"))
    return store_page(request, access, "hosted/list.html", {"page": page})


@store_view("GET")
def version(request: HttpRequest, access: Access, remote_id: str) -> HttpResponse:
    if not (shown := _visible(access).filter(remote_id=remote_id).first()):
        raise NotFound("There is no such hosted version.")
    earlier = access.store.hosted_versions.filter(memory_id=shown.memory_id, created_at__lt=shown.created_at)
    old = _visible(access).exclude(path="").filter(id__in=earlier.order_by("-created_at").values("id")[:1]).first()
    path = old.path if old else shown.path
    # Without the version before, a change is shown as its whole text, and not called a new file.
    is_whole = not old and shown.operation != "created"
    before = (_text(shown) or "") if is_whole else _text(old)
    file = FileDiff(path, before, _text(shown), None if path == shown.path else shown.path)
    return store_page(request, access, "hosted/version.html", {"version": shown, "file": file, "is_whole": is_whole})
