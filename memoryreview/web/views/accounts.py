"""The ways in, for those who are not signed in yet."""

from typing import Any

from allauth.account.stages import LoginStageController
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from memoryreview.accounts import passwords
from memoryreview.accounts.people import add_first_admin, check_setup_token, has_admin, new_person, require_free_name
from memoryreview.accounts.second_factor import check_code
from memoryreview.errors import Conflict, Invalid, NotFound, TooMany
from memoryreview.stores import invitations
from memoryreview.web.pages import form_page
from memoryreview.web.signing_in import by_password, sign_in

_form = require_http_methods(["GET", "HEAD", "POST"])


def ways_in() -> dict[str, Any]:
    return {"provider": settings.OIDC_ISSUER and settings.OIDC_NAME, "sends_mail": settings.SENDS_MAIL}


@login_not_required
@_form
def log_in(request: HttpRequest) -> HttpResponse:
    refusal, then = None, request.POST.get("next") or request.GET.get("next", "")
    if request.method == "POST":
        try:
            return sign_in(request, by_password(request, request.POST.get("username", "")), "password", then)
        except (Invalid, TooMany) as error:
            refusal = error
    context = ways_in() | {"has_admin": has_admin(), "next": then, "refusal": refusal}
    return render(request, "accounts/login.html", context, status=429 if isinstance(refusal, TooMany) else 200)


@login_not_required
@_form
def second_step(request: HttpRequest) -> HttpResponse:
    refusal, stage = None, LoginStageController.enter(request, "mfa_authenticate")
    if not stage:
        return redirect("login")
    if request.method == "POST":
        try:
            check_code(stage.login.user, request.POST.get("code", ""))
            return stage.exit()  # type: ignore[no-any-return]
        except (Invalid, Conflict, TooMany) as error:
            refusal = error
    return form_page(request, "accounts/code.html", {}, refusal)


def to_provider(request: HttpRequest, **purpose: str) -> HttpResponse:
    _require_provider()
    from memoryreview.web import oidc

    return oidc.leave(request, **purpose)


def _require_provider() -> None:
    if not settings.OIDC_ISSUER:
        raise NotFound("Single sign-on is not set up on this server.")


@login_not_required
@require_POST
def sign_on(request: HttpRequest) -> HttpResponse:
    return to_provider(request, next=request.POST.get("next", "")[:2000])


@login_not_required
@require_GET
def signed_on(request: HttpRequest, provider_id: str) -> HttpResponse:
    _require_provider()
    from memoryreview.web import oidc

    return oidc.come_back(request)


@login_not_required
@_form
def forgot(request: HttpRequest) -> HttpResponse:
    if asked := request.method == "POST" and settings.SENDS_MAIL:
        passwords.mail_reset_link(request.POST.get("username", "")[:254])
    return render(request, "accounts/forgot.html", ways_in() | {"asked": asked})


@login_not_required
@_form
def reset(request: HttpRequest, token: str) -> HttpResponse:
    refusal, person = None, passwords.person_resetting(token)
    if request.method == "POST":
        try:
            return sign_in(request, passwords.reset_password(token, request.POST.get("password", "")), "reset link")
        except Invalid as error:
            refusal = error
    return form_page(request, "accounts/reset.html", {"person": person}, refusal)


@login_not_required
@_form
def join(request: HttpRequest, token: str) -> HttpResponse:
    refusal, invitation, name = None, invitations.invitation_of(token), request.POST.get("username", "")
    if request.method == "POST":
        try:
            if "provider" in request.POST:
                require_free_name(new_person(name, None, is_admin=False).username)
                return to_provider(request, invitation=invitation.id, username=name)
            return sign_in(
                request, invitations.accept(invitation, name, request.POST.get("password", "")), "invitation"
            )
        except (Invalid, Conflict) as error:
            refusal = error
    context = {"invitation": invitation, "name": name or invitation.email.partition("@")[0]}
    return form_page(request, "accounts/join.html", ways_in() | context, refusal)


@login_not_required
@require_http_methods(["GET", "POST"])
def setup(request: HttpRequest, token: str) -> HttpResponse:
    check_setup_token(token)
    refusal = None
    if request.method == "POST":
        try:
            admin = add_first_admin(token, request.POST.get("username", ""), request.POST.get("password", ""))
            return sign_in(request, admin, "setup link")
        except (Invalid, Conflict) as error:
            refusal = error
    return form_page(request, "accounts/setup.html", {}, refusal)
