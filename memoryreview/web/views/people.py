"""What an admin does about one person, and invitations."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from memoryreview.accounts import identities, second_factor, standing
from memoryreview.accounts.addresses import set_address
from memoryreview.accounts.mail import Undelivered
from memoryreview.accounts.models import User
from memoryreview.accounts.passwords import reset_path
from memoryreview.audit.actors import Actor
from memoryreview.audit.models import Event
from memoryreview.errors import Conflict, Invalid, NotFound
from memoryreview.stores import grants, invitations
from memoryreview.stores.access import ROLES, open_store
from memoryreview.stores.reach import reach_of
from memoryreview.web.events import told
from memoryreview.web.pages import form_page, number_in, one, origin_of
from memoryreview.web.views.admin import admin_of, stores_to_grant


@require_http_methods(["GET", "POST"])
def person(request: HttpRequest, person_id: str) -> HttpResponse:
    actor, refusal = admin_of(request), None
    shown = one(User.objects.all(), person_id)
    if request.method == "POST":
        try:
            if "reset" in request.POST:
                link = origin_of(request) + reset_path(actor, shown)
                return render(request, "admin/reset_link.html", {"person": shown, "link": link})
            _change(request, actor, shown)
            stepped_down = shown.id == actor.id and not shown.is_admin
            return redirect("home") if stepped_down else redirect("person", shown.id)
        except (Invalid, Conflict, NotFound) as error:
            refusal = error
    context = {
        "person": shown,
        "two_factor": second_factor.has_second_factor(shown),
        "reach": reach_of(actor, shown.id),
        "events": told(Event.objects.filter(actor_id=shown.id).defer("seals").order_by("-id")[:20]),
        "stores": stores_to_grant(actor).values("id", "name"),
        "roles": ROLES,
    }
    return form_page(request, "admin/person.html", context, refusal)


def _change(request: HttpRequest, actor: Actor, shown: User) -> None:
    form = request.POST
    if "active" in form:
        standing.set_active(actor, shown, form["active"] == "yes")
    elif "admin" in form:
        standing.set_admin(actor, shown, form["admin"] == "yes")
    elif "email" in form:
        set_address(actor, shown, form.get("email", ""))
        messages.success(request, "The address is saved.")
    elif "remove_second_factor" in form:
        second_factor.turn_off(actor, shown)
    elif "disconnect" in form:
        identities.disconnect(actor, shown)
    elif "revoke" in form:
        grants.revoke(open_store(actor, form.get("store", "")), number_in(form, "revoke"))
    else:
        grants.grant(open_store(actor, form.get("store", "")), shown, form.get("role", ""), form.get("prefix", ""))


@require_http_methods(["GET", "POST"])
def invite(request: HttpRequest) -> HttpResponse:
    actor, refusal = admin_of(request), None
    if request.method == "POST":
        try:
            if "revoke" not in request.POST:
                return _invite(request, actor)
            invitations.revoke(actor, request.POST.get("revoke", ""))
            messages.success(request, "The link has stopped working.")
            return redirect("invitations")
        except (Invalid, Conflict, NotFound) as error:
            refusal = error
    names = dict(stores_to_grant(actor).values_list("id", "name"))
    waiting = [
        (invitation, [(names[store], role, prefix) for store, role, prefix in invitation.grants if store in names])
        for invitation in invitations.open_invitations().order_by("-created_at")[:500]
    ]
    context = {
        "waiting": waiting,
        "stores": names.items(),
        "chosen": request.POST.getlist("store") or request.GET.getlist("store"),
        "roles": ROLES,
        "days": invitations.DEFAULT_DAYS,
        "max_days": invitations.MAX_DAYS,
        "sends_mail": settings.SENDS_MAIL,
    }
    return form_page(request, "admin/invitations.html", context, refusal)


def _invite(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = request.POST
    wanted = [
        (open_store(actor, store), form.get("role", ""), form.get("prefix", "")) for store in form.getlist("store")
    ]
    made, path = invitations.invite(
        actor, form.get("email", ""), wanted, is_admin="admin" in form, days=number_in(form, "days")
    )
    if made.email and settings.SENDS_MAIL:
        try:
            invitations.mail_invitation(made, path)
            messages.success(request, f"The link is on its way to {made.email}.")
        except Undelivered as error:
            messages.warning(request, f"{error} Pass the link on yourself.")
    return render(request, "admin/invited.html", {"invitation": made, "link": origin_of(request) + path})
