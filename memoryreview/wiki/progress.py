"""How far the wiki has got: what is still to be compiled, which pages cite what, and its size."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import F, QuerySet, Sum

from memoryreview.sources.models import Source
from memoryreview.stores.access import Access, Right
from memoryreview.wiki.linking import visible_references
from memoryreview.wiki.models import Role


def to_compile(access: Access) -> QuerySet[Source]:
    """With the deleted ones whose quotes may still be on a page."""
    access.require(Right.TRANSCRIPTS)
    return access.store.sources.exclude(compiled_revision=F("revision"))


def compile_again(access: Access) -> None:
    """Makes every source due, as after allowing Claude. A page that comes out the same is not proposed again."""
    access.require(Right.DECIDE)
    with access.locked() as store:
        store.sources.filter(deleted_at=None).update(compiled_revision=0)


def pages_citing(access: Access, names: Sequence[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    rows = visible_references(access).filter(role=Role.CITATION, key__in=names)
    for name, path in rows.order_by("path").values_list("key", "path"):
        found[name].append(path)
    return dict(found)


def wiki_bytes(access: Access) -> int:
    """Of the pages that were compiled, or that cite a source."""
    # Every row has a key. Asking for one leads SQLite to the index by role, not through every link.
    paths = access.store.references.filter(role__in=[Role.COMPILED, Role.CITATION], key__gt="").values("path")
    size: int = access.memories().filter(path__in=paths).aggregate(size=Sum("head__size", default=0))["size"]
    return size
