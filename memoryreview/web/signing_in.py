"""The last steps of every way in: the second factor if there is one, then the session."""

import re
import secrets
import time
from contextlib import suppress
from datetime import timedelta
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any, cast

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.stages import LoginStage
from allauth.account.utils import perform_login
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

from memoryreview.accounts.models import User
from memoryreview.accounts.passwords import browser_mark, check_password
from memoryreview.accounts.people import accounts_chain
from memoryreview.accounts.second_factor import has_second_factor
from memoryreview.audit.chain import record
from memoryreview.errors import Invalid

_BROWSER_COOKIE = "memoryreview_browser"
_RECENT_SECONDS = 600


class SecondStep(LoginStage):  # type: ignore[misc]
    """allauth's own would load its passkey libraries, 10 MB, at anyone's first sign-in."""

    key = "mfa_authenticate"

    def handle(self) -> tuple[HttpResponse | None, bool]:
        return redirect("second-step") if has_second_factor(self.login.user) else None, True


class Accounts(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def get_login_stages(self) -> list[str]:
        return [f"{__name__}.SecondStep"]

    def post_login(self, request: HttpRequest, user: User, **login: Any) -> HttpResponse:
        with accounts_chain() as chain:
            record(chain, user.actor, "person.signed_in", **login["signal_kwargs"])
        request.session["signed_in_at"] = time.time()
        response = HttpResponseRedirect(login["redirect_url"])
        response.set_signed_cookie(
            _BROWSER_COOKIE,
            browser_mark(user, secrets.token_hex(8)),
            max_age=timedelta(days=365),
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
        return response


def sign_in(request: HttpRequest, person: User, way: str, then: str = "") -> HttpResponse:
    is_ours = url_has_allowed_host_and_scheme(then, {request.get_host()}, request.is_secure())
    response = perform_login(request, person, redirect_url=then if is_ours else "/", signal_kwargs={"way": way})
    return cast(HttpResponse, response)


def by_password(request: HttpRequest, name: str) -> User:
    browser = request.get_signed_cookie(_BROWSER_COOKIE, "") or ""
    return check_password(name, request.POST.get("password", ""), _network(request), browser)


def _network(request: HttpRequest) -> str:
    """Behind a proxy, the address that the proxy added. One machine can have a whole /64 of IPv6."""
    forwarded = request.headers.get("X-Forwarded-For", "").rpartition(",")[2] if settings.PUBLIC_URL else ""
    for said in (forwarded.strip(), request.META.get("REMOTE_ADDR", "")):
        with suppress(ValueError):
            # Some proxies add the port.
            address = ip_address(re.sub(r"^\[|\](:\d+)?$|(?<=\.)(\d+):\d+$", r"\2", said))
            if isinstance(address, IPv6Address):
                return str(address.ipv4_mapped or ip_network((address, 64), strict=False))
            return str(address)
    return ""


def prove_it_is_them(request: HttpRequest) -> None:
    """A browser left signed in must not be enough to take the account for good."""
    person = cast(User, request.user)
    if person.has_usable_password():
        try:
            by_password(request, person.username)
        except Invalid:
            raise Invalid("That is not your current password.") from None
    elif time.time() - request.session.get("signed_in_at", 0) > _RECENT_SECONDS:
        raise Invalid("To show that it is you, sign out and in again, then do this within ten minutes.")
