from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Q, Subquery

from memoryreview.audit.verify import ROWS_AT_ONCE
from memoryreview.stores.models import Memory, Operation, Store, Version
from memoryreview.text.content import sha256


def holds_its_text(version: Version) -> bool:
    """The chain vouches for a version's hash, and the hash for its text."""
    if version.operation == Operation.DELETED or version.redacted_at:
        return version.content == ""
    return isinstance(version.content, str) and version.sha256 == sha256(version.content)


def content_faults(store: Store) -> Iterator[str]:
    """Checks text against its hash, and files against their versions."""
    file = Memory.objects.filter(store=store, id=OuterRef("memory"))
    versions = store.versions.only("store", "memory", "operation", "path", "sha256", "redacted_at", "content").annotate(
        replaced=Exists(Version.objects.filter(memory=OuterRef("memory"), number__gt=OuterRef("number"))),
        file_path=Subquery(file.values("path")),
        file_head=Subquery(file.values("head")),
    )
    for version in versions.iterator(ROWS_AT_ONCE):
        if not holds_its_text(version):
            yield f"the text of {version} does not match its hash"
        path = None if version.operation == Operation.DELETED or store.deleted_at else version.path
        if not version.replaced and (version.file_path, version.file_head) != (path, version.id):
            yield f"file {version.memory_id} is not at its latest version, {version}"
    # With the store in the subquery's filter, SQLite would read all of the store's versions for each file.
    its_store = Subquery(Version.objects.filter(memory=OuterRef("pk")).values("store")[:1])
    for memory in store.memories.alias(home=its_store).filter(Q(home=None) | ~Q(home=store.id)):
        yield f"file {memory.id} at {memory.path} has no version"
