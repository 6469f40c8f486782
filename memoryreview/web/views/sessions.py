from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from memoryreview.dreams.marks import with_marks
from memoryreview.stores.access import Access, Right
from memoryreview.transcripts.keeping import delete_sessions, exclude_session, keep_sessions_for
from memoryreview.transcripts.sessions import oldest_first, visible_sessions
from memoryreview.web.pages import number_in, one, paged, store_page, store_view

_MESSAGES_PER_PAGE = 100


@store_view("GET", "POST")
def listing(request: HttpRequest, access: Access) -> HttpResponse:
    access.require(Right.TRANSCRIPTS)
    if request.method == "POST":
        keep_sessions_for(access, number_in(request.POST, "days"))
        messages.success(request, "Saved.")
        return redirect("sessions", access.store.id)
    page = paged(request, oldest_first(with_marks(visible_sessions(access), access.store)).reverse())
    return store_page(request, access, "sessions/list.html", {"page": page})


@store_view("GET", "POST")
def read(request: HttpRequest, access: Access, session_id: str) -> HttpResponse:
    """`at` is a message's position, and opens the page that holds it."""
    session = one(visible_sessions(access), session_id)
    if request.method == "POST" and "delete" in request.POST:
        delete_sessions(access, [session.id])
        messages.success(request, "Deleted. Passages that proposals quote from it stay.")
        return redirect("sessions", access.store.id)
    if request.method == "POST":
        exclude_session(access, session, "exclude" in request.POST)
        return redirect("session", access.store.id, session.id)
    at = request.GET.get("at", "")[:9]
    number = request.GET.get("page") or (int(at) // _MESSAGES_PER_PAGE + 1 if at.isdecimal() else 1)
    page = Paginator(session.messages.order_by("position"), _MESSAGES_PER_PAGE).get_page(number)
    return store_page(request, access, "sessions/read.html", {"session": session, "page": page})
