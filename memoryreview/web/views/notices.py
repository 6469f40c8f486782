"""Where a person hears that something awaits them."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from memoryreview.audit.actors import Actor
from memoryreview.errors import Conflict, Invalid, NotFound, TooMany
from memoryreview.jobs.presence import worker_is_absent
from memoryreview.notices import channels as rules
from memoryreview.notices.models import Kind, Pace
from memoryreview.notices.news import reviewed_by
from memoryreview.web.pages import actor_of, form_page, number_in, origin_of


@require_http_methods(["GET", "POST"])
def channels(request: HttpRequest) -> HttpResponse:
    actor, refusal = actor_of(request), None
    rules.give_digests()
    if request.method == "POST":
        try:
            return _change(request, actor) or redirect("notices")
        except (Invalid, Conflict, NotFound, TooMany) as error:
            refusal = error
    shown = list(rules.visible_channels(actor).order_by("person__username", "created_at"))
    own = [channel for channel in shown if channel.person_id == actor.id]
    stores = [access.store for access in reviewed_by(actor)]
    context = {
        "digest": next((channel for channel in own if channel.kind == Kind.MAIL), None),
        "own": [channel for channel in own if channel.kind != Kind.MAIL],
        "others": [channel for channel in shown if channel.person_id != actor.id],
        "stores": stores,
        "paces": Pace.choices,
        "sends_mail": settings.SENDS_MAIL,
        "no_worker": worker_is_absent(),
    }
    return form_page(request, "accounts/notices.html", context, refusal)


def _change(request: HttpRequest, actor: Actor) -> HttpResponse | None:
    form = request.POST
    channel_id = form.get("channel", "")
    if "test" in form:
        rules.send_test(actor, channel_id)
        messages.success(request, "The test was delivered.")
    elif "remove" in form:
        rules.remove_channel(actor, channel_id)
    elif "pace" in form:
        rules.set_pace(actor, channel_id, number_in(form, "pace"))
        messages.success(request, "Saved.")
    else:
        kind, url, name, store_id = (form.get(field, "") for field in ("kind", "url", "name", "store"))
        _, secret = rules.add_channel(actor, kind, url, name, store_id, origin_of(request))
        if secret:
            return render(request, "accounts/webhook.html", {"secret": secret})
        messages.success(request, "Added. Send a test to see that it arrives.")
    return None
