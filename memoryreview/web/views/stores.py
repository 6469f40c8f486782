from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db.models import F
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from memoryreview import db
from memoryreview.accounts.people import require_admin
from memoryreview.demo.store import open_demo
from memoryreview.dreams.control import visible_dreams
from memoryreview.dreams.marks import unread
from memoryreview.errors import Invalid
from memoryreview.mirrors.models import Link
from memoryreview.mirrors.project import Found, claude_code_projects
from memoryreview.redaction.stores import delete_store
from memoryreview.review.deciders import require_approvers
from memoryreview.review.queue import pending, pending_counts
from memoryreview.stores import manage
from memoryreview.stores.access import Access, Right, accesses, visible_stores
from memoryreview.transcripts.sessions import visible_sessions
from memoryreview.web.health import store_health
from memoryreview.web.pages import actor_of, paged, store_page, store_view
from memoryreview.web.views.dreams import outlook


@login_not_required
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    db.fetch("SELECT 1", [])  # A connection that the database has cut still counts as open.
    return HttpResponse("ok\n", content_type="text/plain")


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    page = paged(request, visible_stores(actor).order_by(F("copied_from").asc(nulls_first=True), Lower("name"), "id"))
    opened = accesses(actor, page)
    waiting = pending_counts(opened)
    stores = [(access.store, waiting.get(access.store.id, 0), access.allows(Right.READ)) for access in opened]
    context = {
        "stores": stores,
        "page": page,
        "may_dream": sum(access.allows(Right.DECIDE) for access in opened) > 1,
        "projects": _unlinked_projects() if actor.is_admin else (),
    }
    return render(request, "stores/home.html", context)


def _unlinked_projects() -> list[Found]:
    linked = set(Link.objects.values_list("location", flat=True))
    return [project for project in claude_code_projects() if str(project.folder) not in linked]


@require_POST
def demo(request: HttpRequest) -> HttpResponse:
    access, dream = open_demo(actor_of(request))
    return redirect("dream", access.store.id, dream.id) if dream else redirect("store", access.store.id)


@store_view("GET")
def overview(request: HttpRequest, access: Access) -> HttpResponse:
    sessions = visible_sessions(access)
    links = list(access.store.links.all()) if access.allows(Right.MANAGE) else []
    context = {
        "is_syncing": any(link.is_busy for link in links),
        "stuck_links": [link for link in links if link.error or link.result.get("held")],
        "file_count": access.store.memory_count if access.allows(Right.READ) else access.memories().count(),
        "sessions": {"all": sessions.count(), "unread": unread(sessions, access.store).count()},
        "dream": visible_dreams(access).first(),
        "queue": pending(access).only("title", "kind", "number")[:5],
        "changesets": access.changesets().order_by("-number")[:6],
        "health": store_health(access) if access.allows(Right.READ) else None,
    }
    return store_page(request, access, "stores/overview.html", context | outlook(access))


@store_view("GET", "POST")
def settings(request: HttpRequest, access: Access) -> HttpResponse:
    access.require(Right.MANAGE)
    refusal = None
    if request.method == "POST":
        try:
            manage.configure(
                access,
                name=request.POST.get("name", "").strip(),
                description=request.POST.get("description", "").strip(),
                command_line_decides="command_line_decides" in request.POST,
            )
            require_approvers(access, 2 if "two_approvers" in request.POST else 1)
            messages.success(request, "Saved.")
            return redirect("settings", access.store.id)
        except Invalid as error:
            refusal = error
    context = {"values": request.POST or access.store, "copies": access.store.copies.filter(deleted_at=None)[:20]}
    return store_page(request, access, "stores/settings.html", context, refusal)


@store_view("POST")
def delete(request: HttpRequest, access: Access) -> HttpResponse:
    require_admin(access.actor)
    if request.POST.get("name", "").strip() != access.store.name:
        raise Invalid("Nothing was deleted: the name that you typed is not the store's.")
    delete_store(access)
    messages.success(request, "The store's text is erased. Who did what and when stays in the audit trail.")
    return redirect("home")
