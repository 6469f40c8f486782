"""The one write path. Every change to a store's files is a call to `commit`."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from django.conf import settings
from django.utils import timezone

from memoryreview import db
from memoryreview.audit.chain import record
from memoryreview.audit.models import by
from memoryreview.errors import Conflict, Invalid, NotFound
from memoryreview.stores import derived, search_index
from memoryreview.stores.access import Access, Right
from memoryreview.stores.current import deletions, heads, paths_near
from memoryreview.stores.lineage import origins_after, origins_kept
from memoryreview.stores.models import Cause, Changeset, Memory, Operation, Store, Version
from memoryreview.stores.writes import Dated, Write
from memoryreview.text.content import check_content
from memoryreview.text.paths import PathSet, check_path


class PreconditionFailed(Conflict):
    pass


class PathTaken(Conflict):
    def __init__(self, path: str, other: str, other_id: str = "") -> None:
        super().__init__(f"{path} already exists." if path == other else f"{path} cannot exist beside {other}.")
        self.other, self.other_id = other, other_id


@dataclass(frozen=True)
class Commit:
    changeset: Changeset | None
    """None when every write left its file as it was."""
    versions: list[Version]


def commit(
    access: Access,
    writes: Sequence[Write],
    cause: Cause,
    *,
    proposal_ids: Sequence[str] = (),
    session_id: str = "",
    undoes: str = "",
) -> Commit:
    """Permission, preconditions, versions, search index and audit event, all or nothing."""
    encoded = [_check(access, write, cause) for write in writes]
    if len({(write.path, write.memory_id) for write in writes}) < len(writes):
        raise Invalid("One commit can change each file only once.")
    with access.locked() as store:
        if store.archived_at and cause != Cause.REDACT and any(write.content is not None for write in writes):
            raise Invalid("This store is archived: its files can be read and deleted, but not written.")
        now, author = timezone.now(), by(access.actor)
        current = heads(store, [write.path for write in writes if write.base_sha256 is not None])
        returning = {write.memory_id for write in writes if write.memory_id}
        deleted = deletions(store, returning) if returning else {}
        changeset_id = db.new_id("chg")
        origins = origins_kept if cause == Cause.REDACT else origins_after
        versions: list[Version] = []
        for write, data in zip(writes, encoded, strict=True):
            head = None if write.memory_id else current.get(write.path)
            sha256 = "" if data is None else hashlib.sha256(data).hexdigest()
            # The hash comes first: two writers who both turn 5 into 6 have not both added one.
            _check_base(write, head)
            if head and (head.sha256, head.path) == (sha256, write.destination):
                continue
            written = write.written or Dated(now, exactly=True)
            previous = head or deleted.pop(write.memory_id, None)
            number = store.version_count + len(versions) + 1
            versions.append(
                Version(
                    id=db.new_id("memver"),
                    store_id=store.id,
                    number=number,
                    memory_id=previous.memory_id if previous else db.new_id("mem"),
                    changeset_id=changeset_id,
                    previous=previous,
                    operation=Operation.DELETED if data is None else Operation.MODIFIED if head else Operation.CREATED,
                    path=write.destination,
                    content=write.content or "",
                    origins=origins(head, write.content, number) if head and write.content else "",
                    sha256=sha256,
                    size=len(data or b""),
                    written_at=written.at,
                    written_exactly=written.exactly,
                    session_id=session_id,
                    created_at=now,
                    **author,
                )
            )
        if not versions:
            return Commit(None, [])
        _check_count(store, versions)
        _check_room(access, versions)
        _move_heads(store, versions)
        store.version_count += len(versions)
        store.byte_count += sum(v.size - (v.previous.size if v.previous else 0) for v in versions)
        changeset = Changeset(
            id=changeset_id,
            store_id=store.id,
            number=store.chain_length + 1,
            cause=cause,
            file_count=len(versions),
            proposal_ids=list(proposal_ids),
            undoes=undoes,
            memory_count=store.memory_count,
            byte_count=store.byte_count,
            version_count=store.version_count,
            created_at=now,
            **author,
        )
        db.insert([changeset])
        db.insert(versions)
        for update in (search_index.update, *derived.INDEXES):
            update(store, versions)
        record(store, access.actor, "changeset.committed", [changeset, *versions], changeset=changeset.id, cause=cause)
    return Commit(changeset, versions)


def _check(access: Access, write: Write, cause: Cause) -> bytes | None:
    for path in {write.path, write.destination}:
        check_path(path)
        if cause == Cause.REDACT:
            access.require(Right.MANAGE, path)
        elif cause in (Cause.APPLY, Cause.RESTORE, Cause.REVERT):
            access.require(Right.DECIDE, path)
        else:
            access.require_write(path)
    if write.new_path and (write.content is None or write.base_sha256 is None):
        raise Invalid(f"{write.path} cannot be moved while it is created or deleted.")
    if write.content is None and write.base_sha256 is None:
        raise Invalid(f"Deleting {write.path} takes the hash of its content.")
    return None if write.content is None else check_content(write.content, write.path)


def _check_base(write: Write, head: Version | None) -> None:
    if head is None and write.base_sha256 is not None:
        raise NotFound(f"There is no file at {write.path}; it may have been moved or deleted.")
    if head and head.sha256 != write.base_sha256:
        raise PreconditionFailed(f"{write.path} has changed since it was read. Read it again, then redo the change.")


def _moves(version: Version) -> bool:
    return version.operation == Operation.MODIFIED and version.path != cast(Version, version.previous).path


def _check_count(store: Store, versions: Sequence[Version]) -> None:
    """A store that is over the limit, because the limit was lowered, can still be edited and thinned out."""
    growth = sum((v.operation == Operation.CREATED) - (v.operation == Operation.DELETED) for v in versions)
    if growth > 0 and store.memory_count + growth > settings.MAX_FILES_PER_STORE:
        raise Invalid(
            f"A store holds at most {settings.MAX_FILES_PER_STORE:,} files, so nothing was written. Delete some, use "
            "another store, or ask an admin to raise MEMORYREVIEW_MAX_FILES_PER_STORE."
        )


def _check_room(access: Access, versions: Sequence[Version]) -> None:
    arriving = [version.path for version in versions if version.operation == Operation.CREATED or _moves(version)]
    leaving = {v.previous.path for v in versions if v.previous and (_moves(v) or v.operation == Operation.DELETED)}
    in_use = PathSet(paths_near(access.store, arriving) - leaving)
    for path in arriving:
        if other := in_use.clash(path):
            if not access.allows(Right.READ, other):
                raise PathTaken(path, path)
            holder = heads(access.store, [other]).get(other)
            raise PathTaken(path, other, holder.memory_id if holder else "")
        in_use.add(path)


def _move_heads(store: Store, versions: Sequence[Version]) -> None:
    known: list[Memory] = []
    new: list[Memory] = []
    for version in versions:
        path = None if version.text is None else version.path
        (known if version.previous else new).append(
            Memory(
                id=version.memory_id, store_id=store.id, path=path, head_id=version.id, created_at=version.created_at
            )
        )
        store.memory_count += (version.operation == Operation.CREATED) - (path is None)
    # Paths are given up before any is taken, so that files can trade places.
    db.update([Memory(id=v.memory_id, path=None) for v in versions if _moves(v) or v.text is None], "path")
    db.update(known, "path", "head")
    db.insert(new)
