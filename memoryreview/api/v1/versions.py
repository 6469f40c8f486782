from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any

from django.db.models import QuerySet
from msgspec import Meta, field

from memoryreview import db
from memoryreview.api.v1.paging import Json, PagedWithView
from memoryreview.api.v1.parsing import created, query, wants_content
from memoryreview.api.wire import KeyedRequest
from memoryreview.audit.actors import ActorKind
from memoryreview.errors import NotFound
from memoryreview.redaction.versions import redact_version
from memoryreview.stores.access import Access, open_store
from memoryreview.stores.models import Operation, Version
from memoryreview.stores.moments import moments_around

_Number = Annotated[int, Meta(ge=1, le=2**62)]
_SHOWN = (
    *("number", "memory", "store", "operation", "path", "sha256", "size", "created_at", "redacted_at", "redacted_by"),
    *("actor_kind", "actor_id", "actor_name", "actor_key"),
)


class _Filters(PagedWithView):
    memory_id: str = ""
    operation: Operation | None = None
    session_id: str = ""
    api_key_id: str = ""
    service_account_id: str = ""
    since: datetime | None = field(default=None, name="created_at[gte]")
    until: datetime | None = field(default=None, name="created_at[lte]")


def page(request: KeyedRequest, store_id: str) -> Json:
    access, asked = open_store(request.actor, store_id), query(request, _Filters)
    span = created(gte=asked.since, lte=asked.until)
    first, last = moments_around(access, span.get("created_at__gte"), span.get("created_at__lte"))
    before = asked.after(_Number) or last + 1
    filters = (asked.memory_id, asked.operation, asked.session_id, asked.api_key_id, first, before)
    # There are no service accounts here.
    found = (
        [] if asked.service_account_id else _newest(access, *filters, limit=asked.limit + 1, full=asked.full, **span)
    )
    return asked.of(found, lambda version: _json(version, asked.full), lambda version: version.number)


@db.prepared
def _newest(access: Access, *filters: object, limit: int, full: bool, **span: datetime) -> QuerySet[Version]:
    names = ("memory_id", "operation", "session_id", "actor_key", "number__gt", "number__lt")
    wanted = {name: value for name, value in zip(names, filters, strict=True) if value}
    found = access.versions().filter(**wanted, **span)
    if "session_id" in wanted:
        found = found.filter(session_id__gt="")  # The condition of the index by session.
    return found.only(*_SHOWN, *["content"] * full).order_by("-number")[:limit]


def retrieve(request: KeyedRequest, store_id: str, version_id: str) -> Json:
    access, full = open_store(request.actor, store_id), wants_content(request, "full")
    if version := access.versions().filter(id=version_id).first():
        return _json(version, full)
    raise NotFound("There is no such version.")


def redact(request: KeyedRequest, store_id: str, version_id: str) -> Json:
    return _json(redact_version(open_store(request.actor, store_id), version_id), full=False)


def _json(version: Version, full: bool) -> Json:
    has_text, redactor = version.operation != Operation.DELETED and not version.redacted_at, version.redacted_by
    return {
        "id": version.id,
        "type": "memory_version",
        "memory_id": version.memory_id,
        "memory_store_id": version.store_id,
        "operation": version.operation,
        "path": version.path or None,
        "content": version.content if has_text and full else None,
        "content_sha256": version.sha256 if has_text else None,
        "content_size_bytes": version.size if has_text else None,
        "created_at": version.created_at,
        "created_by": _actor(vars(version)),
        "created_by_name": version.actor_name,
        "redacted_at": version.redacted_at,
        "redacted_by": redactor and _actor(redactor),
        "redacted_by_name": redactor and redactor["actor_name"],
    }


def _actor(by: Mapping[str, Any]) -> Json | None:
    """The protocol has no type for a dream or the command line, and neither may pass for a person or a key."""
    if by["actor_kind"] == ActorKind.AGENT:
        return {"type": "api_actor", "api_key_id": by["actor_key"]}
    return {"type": "user_actor", "user_id": by["actor_id"]} if by["actor_kind"] == ActorKind.PERSON else None
