from collections.abc import Iterator

from django.db.models import Exists, OuterRef

from memoryreview.stores.models import Memory, Operation, Store, Version
from memoryreview.text.content import sha256


def content_faults(store: Store) -> Iterator[str]:
    """The chain vouches for each version's hash. This checks text against it, and files against versions."""
    files = {row[0]: row[1:] for row in Memory.objects.filter(store=store).values_list("id", "path", "head")}
    later = Version.objects.filter(memory=OuterRef("memory"), number__gt=OuterRef("number"))
    for version in store.versions.annotate(replaced=Exists(later)).iterator():
        deleted = version.operation == Operation.DELETED
        intact = isinstance(version.content, str) and version.sha256 == sha256(version.content)
        if not (version.content == "" if deleted or version.redacted_at else intact):
            yield f"the text of {version} does not match its hash"
        if not version.replaced and files.pop(version.memory_id, None) != (
            None if deleted or store.deleted_at else version.path,
            version.id,
        ):
            yield f"file {version.memory_id} is not at its latest version, {version}"
    for memory_id, (path, _) in files.items():
        yield f"file {memory_id} at {path} has no version"
