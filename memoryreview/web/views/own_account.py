"""A person's own password, address, second factor and sessions."""

import re
from typing import cast

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods

from memoryreview.accounts import addresses, second_factor
from memoryreview.accounts.models import User
from memoryreview.accounts.passwords import set_password
from memoryreview.accounts.standing import end_sessions
from memoryreview.errors import Conflict, Invalid, TooMany
from memoryreview.web.pages import form_page
from memoryreview.web.signing_in import prove_it_is_them
from memoryreview.web.views.accounts import to_provider, ways_in


@require_http_methods(["GET", "POST"])
def account(request: HttpRequest) -> HttpResponse:
    person, refusal = cast(User, request.user), None
    if request.method == "POST":
        try:
            return _change(request, person) or redirect("account")
        except (Invalid, Conflict, TooMany) as error:
            refusal = error
    context = ways_in() | {"two_factor": second_factor.has_second_factor(person)}
    return form_page(request, "accounts/account.html", context, refusal)


def _change(request: HttpRequest, person: User) -> HttpResponse | None:
    form = request.POST
    if "sign_out" in form:
        end_sessions(person.actor, person)
        messages.success(request, "You are signed out everywhere else.")
    else:
        prove_it_is_them(request)
        if "connect" in form:
            return to_provider(request, connect=person.id)
        if "email" in form:
            addresses.mail_confirmation(person, form.get("email", ""))
            messages.success(request, "A link is on its way to that address. Open it to finish the change.")
        elif person.has_usable_password():
            set_password(person.actor, person, form.get("new_password", ""))
            messages.success(request, "Your password is changed, and you are signed out everywhere else.")
        else:
            raise Invalid("You sign in through the provider. Only an admin can give you a password.")
    update_session_auth_hash(request, person)
    return None


@require_GET
def confirm_address(request: HttpRequest, token: str) -> HttpResponse:
    addresses.confirm_address(person := cast(User, request.user), token)
    messages.success(request, f"Your address is now {person.email}.")
    return redirect("account")


@require_http_methods(["GET", "POST"])
def two_factor(request: HttpRequest) -> HttpResponse:
    person, form, refusal = cast(User, request.user), request.POST, None
    secret = form.get("secret", "")
    if not re.fullmatch(r"[A-Z2-7]{32}", secret):
        secret = second_factor.new_secret()
    is_on = second_factor.has_second_factor(person)
    if request.method == "POST":
        try:
            return _change_two_factor(request, person, secret)
        except (Invalid, Conflict, TooMany) as error:
            refusal = error
    if is_on:
        return form_page(
            request, "accounts/two_factor.html", {"left": second_factor.recovery_codes_left(person)}, refusal
        )
    context = {"secret": secret, "qr_code": second_factor.qr_code(person, secret)}
    return form_page(request, "accounts/two_factor_setup.html", context, refusal)


def _change_two_factor(request: HttpRequest, person: User, secret: str) -> HttpResponse:
    prove_it_is_them(request)
    if "turn_off" in request.POST:
        second_factor.turn_off(person.actor, person)
        messages.success(request, "Two-factor is off.")
        return redirect("account")
    if "renew" in request.POST:
        codes = second_factor.renew_recovery_codes(person)
    else:
        codes = second_factor.turn_on(person, secret, request.POST.get("code", ""))
        update_session_auth_hash(request, person)
    return render(request, "accounts/recovery_codes.html", {"codes": "\n".join(codes)})
