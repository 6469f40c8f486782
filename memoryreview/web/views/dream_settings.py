"""An owner's choices about dreams: schedule, guidelines, the model, and other stores' sessions."""

from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from memoryreview.dreams import policy as policies
from memoryreview.dreams.estimate import estimate
from memoryreview.errors import Invalid, NotFound
from memoryreview.stores.access import Access, Right, open_store, visible_stores
from memoryreview.web.pages import number_in, store_page, store_view


@store_view("GET", "POST")
def choices(request: HttpRequest, access: Access) -> HttpResponse:
    access.require(Right.MANAGE)
    refusal = None
    if request.method == "POST":
        try:
            _change(access, request.POST)
            messages.success(request, "Saved.")
            return redirect("dream-settings", access.store.id)
        except (Invalid, NotFound) as error:
            refusal = error
    store, policy = access.store, policies.policy_of(access.store)
    context = {
        "values": vars(policy) | request.POST.dict(),
        "has_key": bool(settings.ANTHROPIC_API_KEY),
        "max_rounds": policies.MAX_ROUNDS,
        "feeds_in": store.feeds_in.select_related("source"),
        "feeds_out": store.feeds_out.select_related("target"),
        "others": visible_stores(access.actor).exclude(id=store.id).filter(copied_from=None).order_by("name"),
    }
    return store_page(request, access, "dreams/settings.html", context, refusal)


def _change(access: Access, form: QueryDict) -> None:
    if "offer" in form:
        policies.offer_sessions(access, open_store(access.actor, form.get("offer", "")))
    elif "accept" in form:
        policies.accept_feed(access, number_in(form, "accept"))
    elif "end" in form:
        policies.end_feed(access, number_in(form, "end"))
    elif "turn_off" in form:
        policies.set_policy(access, {"model_allowed": False})
    else:
        numbers = {name: number_in(form, name) for name in policies.NUMBERS if name in form}
        texts = {name: form.get(name, "").replace("\r\n", "\n").strip() for name in policies.TEXTS if name in form}
        policies.set_policy(access, numbers | texts)


@store_view("GET", "POST")
def allow_model(request: HttpRequest, access: Access) -> HttpResponse:
    """The only page that turns the model on, so that the owner has seen what that sends."""
    if request.method == "POST":
        policies.set_policy(access, {"model_allowed": True})
        messages.success(request, "Claude is on for this store, from the next dream.")
        return redirect("dream-settings", access.store.id)
    context = {
        "estimate": estimate(access),
        "policy": policies.policy_of(access.store),
        "address": urlsplit(settings.ANTHROPIC_BASE_URL or "").hostname or "Anthropic's API",
    }
    return store_page(request, access, "dreams/allow_model.html", context)
