from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from memoryreview.dreams.marks import with_marks
from memoryreview.stores.access import Access, Right
from memoryreview.transcripts.sessions import oldest_first, visible_sessions
from memoryreview.web.pages import one, paged, store_page, store_view

_MESSAGES_PER_PAGE = 100


@store_view("GET")
def listing(request: HttpRequest, access: Access) -> HttpResponse:
    access.require(Right.TRANSCRIPTS)
    page = paged(request, oldest_first(with_marks(visible_sessions(access), access.store)).reverse())
    return store_page(request, access, "sessions/list.html", {"page": page})


@store_view("GET")
def read(request: HttpRequest, access: Access, session_id: str) -> HttpResponse:
    """`at` is a message's position, and opens the page that holds it."""
    session = one(visible_sessions(access), session_id)
    at = request.GET.get("at", "")[:9]
    number = request.GET.get("page") or (int(at) // _MESSAGES_PER_PAGE + 1 if at.isdecimal() else 1)
    page = Paginator(session.messages.order_by("position"), _MESSAGES_PER_PAGE).get_page(number)
    return store_page(request, access, "sessions/read.html", {"session": session, "page": page})
