"""Live files by id, which a file keeps across renames."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from memoryreview import db
from memoryreview.errors import NotFound
from memoryreview.stores.access import Access, Right
from memoryreview.stores.commit import commit
from memoryreview.stores.models import Cause, Version
from memoryreview.stores.writes import Write
from memoryreview.text.paths import check_path


class File(NamedTuple):
    """A memory with its current version. Not a model, because a page of these is the commonest read."""

    created_at: datetime
    updated_at: datetime
    id: str
    version_id: str
    path: str
    sha256: str
    size: int
    content: str | None
    """None unless it was asked for."""


def files_where(access: Access, where: str, values: Sequence[object], *, with_content: bool) -> list[File]:
    """`where` is SQL on `memory`, and answers for the reader's scope."""
    content = "head.content" if with_content else "NULL"
    rows = db.fetch(
        f"SELECT memory.created_at, head.created_at, memory.id, head.id, memory.path, head.sha256, head.size, {content}"
        " FROM stores_memory memory JOIN stores_version head ON head.id = memory.head_id"
        f" WHERE memory.store_id = %s AND {where}",
        [access.store.id, *values],
    )
    return list(map(File._make, rows))


def read_memory(access: Access, memory_id: str, *, with_content: bool = True) -> File:
    for file in files_where(access, "memory.id = %s", [memory_id], with_content=with_content):
        if file.path and access.allows(Right.READ, file.path):
            return file
    raise NotFound("There is no such memory.")


def create_memory(access: Access, path: str, content: str) -> File:
    (head,) = commit(access, [Write(path, None, content)], Cause.EDIT).versions
    return _file(head, head.created_at)


def update_memory(
    access: Access, memory_id: str, content: str | None, path: str | None, expected_sha256: str | None
) -> File:
    """None keeps what is there. The file is read under the lock, so without a hash to expect this never conflicts."""
    if path is not None:
        check_path(path)
    with access.locked():
        file = read_memory(access, memory_id)
        # In Anthropic's protocol, an update that is already so succeeds whatever hash it expected.
        if content in (None, file.content) and path in (None, file.path) and (content, path) != (None, None):
            expected_sha256 = None
        write = Write(file.path, expected_sha256 or file.sha256, file.content if content is None else content, path)
        versions = commit(access, [write], Cause.EDIT).versions
    return _file(versions[0], file.created_at) if versions else file


def delete_memory(access: Access, memory_id: str, expected_sha256: str | None) -> None:
    with access.locked():
        file = read_memory(access, memory_id, with_content=False)
        commit(access, [Write(file.path, expected_sha256 or file.sha256, None)], Cause.EDIT)


def _file(head: Version, created_at: datetime) -> File:
    return File(created_at, head.created_at, head.memory_id, head.id, head.path, head.sha256, head.size, head.content)
