from collections.abc import Callable

from django.http import HttpResponse
from django.urls import URLPattern, path

from memoryreview.api.errors import WrongMethod
from memoryreview.api.v1 import dreams, memories, stores, versions
from memoryreview.api.v1.paging import Json
from memoryreview.api.wire import KeyedRequest, answer
from memoryreview.errors import Invalid

_STORE = "v1/memory_stores/<store_id>"
_MEMORY_BETAS = {"agent-memory-2026-07-22", "managed-agents-2026-04-01"}


def _route(pattern: str, name: str, **views: Callable[..., Json]) -> URLPattern:
    """`views` are by HTTP method."""
    is_memory = pattern.startswith("v1/memory_stores")

    def dispatch(request: KeyedRequest, **ids: str) -> HttpResponse:
        if not (view := views.get(request.method or "")):
            raise WrongMethod(", ".join(views))
        if is_memory and _MEMORY_BETAS.issubset(map(str.strip, request.META.get("HTTP_ANTHROPIC_BETA", "").split(","))):
            raise Invalid(f"Send only one of the betas {' and '.join(sorted(_MEMORY_BETAS))}.")
        return answer(view(request, **ids))

    return path(pattern, dispatch, name=name)


# Django tries these in order, so the busiest come first.
urlpatterns = [
    _route(
        f"{_STORE}/memories/<memory_id>", "memory", GET=memories.retrieve, POST=memories.update, DELETE=memories.delete
    ),
    _route(f"{_STORE}/memories", "memories", GET=memories.page, POST=memories.create),
    _route(f"{_STORE}/memory_versions", "memory_versions", GET=versions.page),
    _route(f"{_STORE}/memory_versions/<version_id>", "memory_version", GET=versions.retrieve),
    _route(f"{_STORE}/memory_versions/<version_id>/redact", "redact_memory_version", POST=versions.redact),
    _route("v1/memory_stores", "memory_stores", GET=stores.page, POST=stores.create),
    _route(_STORE, "memory_store", GET=stores.retrieve, POST=stores.update, DELETE=stores.delete),
    _route(f"{_STORE}/archive", "archive_memory_store", POST=stores.archive),
    _route("v1/dreams", "dreams", GET=dreams.page, POST=dreams.create),
    _route("v1/dreams/<dream_id>", "dream", GET=dreams.retrieve),
    _route("v1/dreams/<dream_id>/cancel", "cancel_dream", POST=dreams.cancel),
    _route("v1/dreams/<dream_id>/archive", "archive_dream", POST=dreams.archive),
]
