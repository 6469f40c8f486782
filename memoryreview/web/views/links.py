"""A store's linked folders and hosted stores, and the changes that came through them."""

from os.path import expanduser
from pathlib import Path

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from memoryreview import db
from memoryreview.accounts.people import require_admin
from memoryreview.errors import Conflict, Forbidden, NotFound, Refusal
from memoryreview.mirrors.folder_links import link_folder
from memoryreview.mirrors.links import release_deletions, remove_link
from memoryreview.mirrors.outside import settle, unseen_changes
from memoryreview.mirrors.project import claude_code_projects
from memoryreview.stores.access import Access, Right
from memoryreview.stores.manage import create_store
from memoryreview.web.diffs import FileDiff
from memoryreview.web.pages import actor_of, store_page, store_view

_CHANGES_SHOWN = 10


@require_POST
def link_project(request: HttpRequest) -> HttpResponse:
    """One of the Claude Code projects that the first page offers, into a new store."""
    require_admin(actor := actor_of(request))
    if not (project := next((p for p in claude_code_projects() if str(p.folder) == request.POST.get("folder")), None)):
        raise NotFound("That project is no longer there.")
    with db.writing():
        link = link_folder(create_store(actor, project.name[:255]), project.folder)
    return redirect("store", link.store_id)


@store_view("GET", "POST")
def links(request: HttpRequest, access: Access) -> HttpResponse:
    access.require(Right.MANAGE)
    refusal = None
    if request.method == "POST":
        try:
            _change(access, request.POST)
            return redirect("links", access.store.id)
        except Forbidden:
            raise
        except Refusal as error:
            refusal = error
    found = list(access.store.links.order_by("created_at"))
    return store_page(
        request, access, "links/list.html", {"links": found, "is_busy": any(link.is_busy for link in found)}, refusal
    )


def _change(access: Access, form: QueryDict) -> None:
    if "remove" in form:
        remove_link(access, form.get("remove", ""))
    elif "confirm" in form:
        release_deletions(access, form.get("confirm", ""), "confirm")
    elif "restore" in form:
        release_deletions(access, form.get("restore", ""), "restore")
    elif "hosted" in form:
        from memoryreview.mirrors.hosted.syncing import link_hosted  # The SDK is slow to import.

        link_hosted(access, form.get("hosted", "").strip())
    # `Path.expanduser` raises where the name after the ~ is no one's.
    elif (folder := Path(expanduser(form.get("folder", "").strip()))).is_absolute():  # noqa: PTH111
        link_folder(access, folder)
    else:
        raise Refusal("Give the folder's whole path, beginning with / or ~.")


@store_view("GET", "POST")
def outside(request: HttpRequest, access: Access) -> HttpResponse:
    refusal = None
    if request.method == "POST":
        restore = "restore" in request.POST
        try:
            version = settle(access, request.POST.get("restore" if restore else "keep", ""), restore=restore)
            messages.success(request, f"{'Undid' if restore else 'Kept'} the change to {version.path}.")
            return redirect("outside", access.store.id)
        except (Conflict, NotFound) as error:
            refusal = error
    shown = unseen_changes(access).select_related("version__previous")[:_CHANGES_SHOWN]
    changes = [(change.version, FileDiff.of_version(access, change.version)) for change in shown]
    return store_page(request, access, "links/outside.html", {"changes": changes}, refusal)
