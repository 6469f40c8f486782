"""Another store as a rewrite of this one."""

from django.db.models import Max

from memoryreview.errors import Invalid
from memoryreview.mirrors.rewrites.proposing import Rewrite
from memoryreview.stores.access import Access, Right
from memoryreview.stores.models import Operation, Store, Version


def store_rewrite(access: Access, other: Access) -> Rewrite:
    if other.store.id == access.store.id:
        raise Invalid("Choose another store: this is the one that it would be compared with.")
    texts = {memory.head.path: memory.head.content for memory in other.memories().select_related("head")}
    unsure: dict[str, str] = {}
    if other.store.copied_from_id == access.store.id:
        bases, unsure = _when_copied(access, other.store, set(texts))
    else:
        bases = {memory.head.path: memory.head for memory in access.memories().select_related("head")}
    return Rewrite(
        f"the store “{other.store.name}”",
        # What the actor cannot see in the other store was not deleted.
        {path: base for path, base in bases.items() if other.allows(Right.READ, path) and path not in unsure},
        {path: text for path, text in texts.items() if path not in unsure},
        sorted(unsure.items()),
    )


def _when_copied(access: Access, copy: Store, copied: set[str]) -> tuple[dict[str, Version], dict[str, str]]:
    """The files that a dream's output was made from, and those of which that cannot be told, with why."""
    earlier = Version.objects.filter(store=access.store, created_at__lte=copy.created_at)
    latest = earlier.values("memory").annotate(last=Max("number")).values("last")
    then = list(access.versions().filter(number__in=latest).exclude(operation=Operation.DELETED))
    unsure = {base.path: "The text that the dream read has been redacted." for base in then if base.redacted_at}
    # A dream reads the files when it begins, and makes its copy when it ends.
    if began := access.store.dreams.filter(output_store=copy).values_list("created_at", flat=True).first():
        for paths in earlier.filter(access.scope(), created_at__gt=began).values_list("path", "previous__path"):
            unsure |= {p: "It changed while the dream ran." for p in paths if p and access.allows(Right.READ, p)}
    # A dream that was started by someone limited to a folder copied only that folder.
    seen = tuple(access.store.grants.filter(holder_id=copy.copied_for).values_list("prefix", flat=True)) or "/"
    return {base.path: base for base in then if base.path in copied or base.path.startswith(seen)}, unsure
