from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

from memoryreview.api.v1.paging import Json, PagedWithView
from memoryreview.api.v1.parsing import Body, body, query, wants_content
from memoryreview.api.wire import KeyedRequest
from memoryreview.stores.access import open_store
from memoryreview.stores.listing import children, subtree
from memoryreview.stores.memories import File, create_memory, delete_memory, read_memory, update_memory

_Sha256 = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")]
_Cursor = tuple[Annotated[str, Meta(pattern="^/")], Annotated[int, Meta(ge=0, le=2**62)]]


class _New(Body):
    path: str
    content: str


class _Precondition(Body):
    type: Literal["content_sha256"]
    content_sha256: _Sha256


class _Changes(Body):
    content: str | None = None
    path: str | None = None
    precondition: _Precondition | None = None


class _Expected(Struct):
    expected_content_sha256: _Sha256 = ""


class _Filters(PagedWithView):
    path_prefix: str = "/"
    depth: Literal[0, 1] = 0


def create(request: KeyedRequest, store_id: str) -> Json:
    access, new, full = open_store(request.actor, store_id), body(request, _New), wants_content(request, "basic")
    return _json(create_memory(access, new.path, new.content), store_id, full)


def page(request: KeyedRequest, store_id: str) -> Json:
    access, asked = open_store(request.actor, store_id), query(request, _Filters)
    after, since = asked.after(_Cursor) or ("", access.store.version_count)
    where = (access, asked.path_prefix or "/", after, asked.limit + 1)
    found: Sequence[tuple[str, File | str]]
    if asked.depth:
        found = [
            (item if isinstance(item, str) else item.path, item) for item in children(*where, with_content=asked.full)
        ]
    else:
        found = subtree(*where, since=since, with_content=asked.full)

    def render(placed: tuple[str, File | str]) -> Json:
        item = placed[1]
        return {"type": "memory_prefix", "path": item} if isinstance(item, str) else _json(item, store_id, asked.full)

    return asked.of(found, render, lambda placed: (placed[0], since))


def retrieve(request: KeyedRequest, store_id: str, memory_id: str) -> Json:
    access, full = open_store(request.actor, store_id), wants_content(request, "full")
    return _json(read_memory(access, memory_id, with_content=full), store_id, full)


def update(request: KeyedRequest, store_id: str, memory_id: str) -> Json:
    access, new, full = open_store(request.actor, store_id), body(request, _Changes), wants_content(request, "basic")
    expected = new.precondition.content_sha256 if new.precondition else None
    return _json(update_memory(access, memory_id, new.content, new.path, expected), store_id, full)


def delete(request: KeyedRequest, store_id: str, memory_id: str) -> Json:
    delete_memory(open_store(request.actor, store_id), memory_id, query(request, _Expected).expected_content_sha256)
    return {"id": memory_id, "type": "memory_deleted"}


def _json(file: File, store_id: str, full: bool) -> Json:
    return {
        "id": file.id,
        "type": "memory",
        "memory_store_id": store_id,
        "memory_version_id": file.version_id,
        "path": file.path,
        "content": file.content if full else None,
        "content_sha256": file.sha256,
        "content_size_bytes": file.size,
        "created_at": file.created_at,
        "updated_at": file.updated_at,
    }
