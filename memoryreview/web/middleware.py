from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRedirect

from memoryreview.errors import Invalid, NotFound, Refusal, TooLarge

_MAX_FORM_BYTES = 256 * 2**20


class SignInRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: Any, view_func: Callable[..., Any]) -> Any:
        if request.method == "POST":
            messages.warning(request, "You had been signed out, so that was not saved. Sign in, then do it again.")
        if not request.htmx:
            return super().handle_no_permission(request, view_func)
        # A plain redirect would put the sign-in form inside whatever was being swapped.
        return HttpResponseClientRedirect(redirect_to_login(request.htmx.current_url_abs_path or "/").url)


class Pages(MiddlewareMixin):
    """Shows refusals as pages, and keeps pages out of caches: they hold private text and go out of date."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        # The import pages have their own, larger limit.
        if int(request.headers.get("Content-Length") or 0) > _MAX_FORM_BYTES and not request.path.endswith("/import/"):
            return self.process_exception(request, TooLarge(f"This form takes {_MAX_FORM_BYTES // 2**20} MB at most."))
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return self.process_exception(request, NotFound("No address has a NUL character in it."))
        return None

    def process_view(self, request: HttpRequest, view: object, *_: object) -> HttpResponse | None:
        """PostgreSQL cannot even compare with a NUL. Uploads are left for their own view to read."""
        if not getattr(view, "csrf_exempt", False) and any("\0" in str(value) for value in request.POST.values()):
            return self.process_exception(request, Invalid("The form holds a NUL character, which is not text."))
        return None

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, Refusal):
            return None
        came_from = request.headers.get("Referer", "")
        back = came_from if came_from.startswith(request.build_absolute_uri("/")) else ""
        return render(request, "refused.html", {"refusal": exception, "back": back}, status=exception.status)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response.headers.setdefault("Cache-Control", "no-store")
        return response
