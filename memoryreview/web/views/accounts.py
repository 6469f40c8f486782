from typing import Any

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from memoryreview.accounts.people import add_first_admin, check_setup_token, has_admin
from memoryreview.errors import Conflict, Invalid
from memoryreview.web.pages import form_page


class SignIn(LoginView):
    template_name = "accounts/login.html"
    http_method_names = ["get", "head", "post"]

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs) | {"has_admin": has_admin()}


@login_not_required
@require_http_methods(["GET", "POST"])
def setup(request: HttpRequest, token: str) -> HttpResponse:
    check_setup_token(token)
    refusal = None
    if request.method == "POST":
        try:
            login(request, add_first_admin(token, request.POST.get("username", ""), request.POST.get("password", "")))
            return redirect("home")
        except (Invalid, Conflict) as error:
            refusal = error
    return form_page(request, "accounts/setup.html", {}, refusal)
