from typing import Any

from django.contrib import messages
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from memoryreview.errors import Conflict, Invalid
from memoryreview.redaction.text import checked_reason, owned_stores, preview_text, redact_text
from memoryreview.redaction.traces import TRACES, has_traces
from memoryreview.redaction.versions import preview_version, redact_version
from memoryreview.stores.access import Access, Right
from memoryreview.text.redacting import Needle
from memoryreview.web.pages import one, store_page, store_view


@store_view("GET", "POST")
def redact(request: HttpRequest, access: Access) -> HttpResponse:
    """The text travels only in the body of a form, so no address, log or history holds it."""
    version_id = request.GET.get("version")
    if version_id:
        access.require(Right.MANAGE, one(access.versions(), version_id).path or "/")
    else:
        access.require(Right.MANAGE)
    context: dict[str, Any] = {"values": request.POST}
    refusal = None
    try:
        if done := _version(request, access, version_id, context) if version_id else _text(request, access, context):
            return done
    except (Invalid, Conflict) as error:
        refusal = error
    if access.allows(Right.MANAGE):
        context |= {
            "redactions": access.store.redactions.order_by("-created_at")[:10],
            "links": access.store.links.only("store", "location"),
            "borrowers": access.store.feeds_out.select_related("target"),
            "traces": has_traces() and TRACES,
        }
    context |= {"is_sqlite": connection.vendor == "sqlite"}
    return store_page(request, access, f"redact/{'version' if version_id else 'text'}.html", context, refusal)


def _version(request: HttpRequest, access: Access, version_id: str, context: dict[str, Any]) -> HttpResponse | None:
    context["plan"] = preview_version(access, version_id)
    if request.method != "POST":
        return None
    redact_version(access, version_id, checked_reason(request.POST.get("reason", "")))
    messages.success(request, "The version's text, path and hash are erased.")
    if has_traces():
        messages.warning(request, TRACES)
    # Without its path, a version is outside every folder.
    if access.allows(Right.READ):
        return redirect("version", access.store.id, version_id)
    return redirect("history", access.store.id)


def _text(request: HttpRequest, access: Access, context: dict[str, Any]) -> HttpResponse | None:
    if request.method != "POST":
        return None
    form = request.POST
    needle = Needle(form.get("text", ""), whole_words=bool(form.get("whole_words")))
    stores = owned_stores(access.actor) if form.get("all_stores") else [access]
    if "confirm" not in form or not form.get("reason", "").strip():
        context["preview"] = preview_text(stores, needle)
        context["can_erase"] = any(each.found or each.upload_count for each in context["preview"])
        context["has_looked"] = True
    if "confirm" not in form:
        return None
    outcome = redact_text(stores, needle, form.get("reason", ""))
    messages.success(request, f"The text is erased. Records that held it: {outcome.row_count:,}.")
    for warning in outcome.warnings:
        messages.warning(request, needle.erase(warning))
    return redirect("redact", access.store.id)
