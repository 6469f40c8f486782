"""`/readyz` and `/metrics`. They answer under any host name, because a monitor calls each server by its address."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe

from memoryreview.accounts.people import require_admin
from memoryreview.api.wire import answer
from memoryreview.operations.outages import Away
from memoryreview.operations.probes import readiness
from memoryreview.operations.traffic import admit


@require_safe
def ready(request: HttpRequest) -> HttpResponse:
    is_ready, checks = readiness()
    response = answer({"ready": is_ready, "checks": checks}, 200 if is_ready else Away.status)
    if not is_ready:
        response["Retry-After"] = Away.retry_after
    return response


@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    """Takes the key that is good for nothing else and needs no database, or an admin's key."""
    offered = request.headers.get("x-api-key") or request.headers.get("Authorization", "").partition(" ")[2]
    if not (settings.METRICS_KEY and constant_time_compare(offered.strip(), settings.METRICS_KEY)):
        request.actor = actor = admit(request.META)  # type: ignore[attr-defined]
        require_admin(actor)
    from memoryreview.operations.metrics import CONTENT_TYPE, exposition

    return HttpResponse(exposition(), CONTENT_TYPE)


urlpatterns = [path("readyz", ready), path("metrics", metrics)]
