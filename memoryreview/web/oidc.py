"""OpenID Connect through django-allauth. It loads at the first sign-on, so that nothing else pays for it.

It must not be called `provider`: allauth imports every app's module of that name at start-up.
"""

from typing import Any, NoReturn, cast

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialApp, SocialLogin
from allauth.socialaccount.providers import registry
from allauth.socialaccount.providers.openid_connect import views
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from memoryreview.accounts import identities
from memoryreview.accounts.models import User
from memoryreview.audit.models import digest
from memoryreview.errors import Conflict, Forbidden
from memoryreview.stores.invitations import accept, find_invitation
from memoryreview.stores.sign_on import person_signing_on
from memoryreview.web.signing_in import sign_in

_ID = "sso"
_ODD = "The provider's answer is not one of OpenID Connect. The operator should check MEMORYREVIEW_OIDC_ISSUER."

registry.register(OpenIDConnectProvider)


class SignOns(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def list_apps(self, request: HttpRequest, provider: object = None, client_id: object = None) -> list[SocialApp]:
        app = SocialApp(
            provider=OpenIDConnectProvider.id,
            provider_id=_ID,
            client_id=settings.OIDC_CLIENT_ID,
            secret=settings.OIDC_CLIENT_SECRET,
            settings={"server_url": settings.OIDC_ISSUER, "oauth_pkce_enabled": True},
        )
        return [app]

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> NoReturn:
        """Always answers, so allauth's own sign-up is never reached."""
        raise ImmediateHttpResponse(_arrive(request, sociallogin))

    def on_authentication_error(self, request: HttpRequest, provider: object, **fault: Any) -> NoReturn:
        if isinstance(fault["exception"], OSError):
            raise Conflict("The sign-on provider could not be reached. Try again in a moment.")
        if fault["exception"]:
            raise Conflict(
                "The provider gave no valid token for this server. Try again. "
                "If it goes on, the operator should check the client's id and secret, and the server's clock."
            )
        if "state" in fault["extra_context"]:
            raise Forbidden("Signing on was cancelled, or the provider does not let you in here.")
        raise Conflict("This sign-on has expired, or began in another browser. Start it again.")


def leave(request: HttpRequest, **purpose: str) -> HttpResponse:
    """A page that moves on by itself: `form-action` would stop a redirect, and each further one of the provider's."""
    try:
        answer = SignOns().get_provider(request, _ID).redirect(request, "login", data=purpose)
    except KeyError:
        raise Conflict(_ODD) from None
    return render(request, "accounts/leaving.html", {"address": answer.url, "provider": settings.OIDC_NAME})


def come_back(request: HttpRequest) -> HttpResponse:
    try:
        return cast(HttpResponse, views.callback(request, _ID))
    except (KeyError, ValueError):
        raise Conflict(_ODD) from None


def _arrive(request: HttpRequest, login: SocialLogin) -> HttpResponse:
    token, purpose = login.account.extra_data["id_token"], login.state.get("data") or {}
    if str(token["sub"]) != login.account.uid:
        raise Conflict(_ODD)
    # With the issuer, so that another provider's subject of the same name is someone else.
    identity = digest(token["iss"], token["sub"])
    if "connect" in purpose:
        if request.user.pk != purpose["connect"]:
            raise Forbidden("You were signed out meanwhile. Sign in, then connect again.")
        identities.connect(cast(User, request.user), identity)
        messages.success(request, f"You can now sign in with {settings.OIDC_NAME}.")
        return redirect("account")
    if "invitation" in purpose:
        person = accept(find_invitation(id=purpose["invitation"]), purpose["username"], None, identity)
    else:
        person = person_signing_on(identity, _verified_email(token, login.account.extra_data["userinfo"]))
    return sign_in(request, person, "provider", purpose.get("next", ""))


def _verified_email(*claim_sets: dict[str, Any]) -> str:
    for claims in claim_sets:
        email = claims.get("email")
        if claims.get("email_verified") in (True, "true") and isinstance(email, str) and email.isascii():
            return email.lower()
    return ""
