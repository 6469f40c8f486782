from datetime import datetime

from msgspec import field

from memoryreview.api.v1.paging import Json, Paged
from memoryreview.api.v1.parsing import Body, body, created, query
from memoryreview.api.wire import KeyedRequest
from memoryreview.redaction.stores import delete_store
from memoryreview.stores.access import open_store, visible_stores
from memoryreview.stores.manage import archive_store, configure, create_store
from memoryreview.stores.models import Store


class _New(Body):
    name: str
    description: str | None = None
    metadata: dict[str, str] | None = None


class _Changes(Body):
    name: str | None = None
    description: str | None = None
    metadata: dict[str, str | None] | None = None


class _Filters(Paged):
    include_archived: bool = False
    since: datetime | None = field(default=None, name="created_at[gte]")
    until: datetime | None = field(default=None, name="created_at[lte]")


def create(request: KeyedRequest) -> Json:
    new = body(request, _New)
    return _json(create_store(request.actor, new.name, new.description or "", new.metadata).store)


def page(request: KeyedRequest) -> Json:
    asked = query(request, _Filters)
    found = visible_stores(request.actor).filter(**created(gte=asked.since, lte=asked.until))
    return asked.newest_first(found if asked.include_archived else found.filter(archived_at=None), _json)


def retrieve(request: KeyedRequest, store_id: str) -> Json:
    return _json(open_store(request.actor, store_id).store)


def update(request: KeyedRequest, store_id: str) -> Json:
    access, changes = open_store(request.actor, store_id), body(request, _Changes)
    return _json(configure(access, name=changes.name, description=changes.description, metadata=changes.metadata))


def archive(request: KeyedRequest, store_id: str) -> Json:
    return _json(archive_store(open_store(request.actor, store_id)))


def delete(request: KeyedRequest, store_id: str) -> Json:
    delete_store(open_store(request.actor, store_id))
    return {"id": store_id, "type": "memory_store_deleted"}


def _json(store: Store) -> Json:
    return {
        "id": store.id,
        "type": "memory_store",
        "name": store.name,
        "description": store.description,
        "metadata": store.metadata,
        "created_at": store.created_at,
        "updated_at": store.updated_at,
        "archived_at": store.archived_at,
    }
