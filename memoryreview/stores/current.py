"""A store's files as they stand. These know no actor: the caller answers for who sees what."""

from collections.abc import Collection

from memoryreview import db
from memoryreview.stores.models import Store, Version
from memoryreview.text.paths import ancestors


def heads(store: Store, paths: Collection[str]) -> dict[str, Version]:
    """The current version at each of the paths that has one."""
    found = {}
    for chunk in db.chunks(list(paths)):
        live = f"id IN (SELECT head_id FROM stores_memory WHERE store_id = %s AND path IN ({db.marks(chunk)}))"
        found.update({version.path: version for version in db.select(Version, live, [store.id, *chunk])})
    return found


def paths_near(store: Store, paths: Collection[str]) -> set[str]:
    """The paths in use that clash with one of these: the same, those of its folders, and all under it."""
    found = []
    for chunk in db.chunks(list(paths), 1000):
        places = {place for path in chunk for place in (path, *ancestors(path))}
        # CROSS JOIN has SQLite look up each range, whatever it takes their number to be.
        found += db.fetch(
            f"WITH wanted (place) AS (VALUES {', '.join(['(%s)'] * len(chunk))}) SELECT path FROM wanted"
            " CROSS JOIN stores_memory WHERE store_id = %s AND path > (place || '/') AND path < (place || '0')"
            f" UNION ALL SELECT path FROM stores_memory WHERE store_id = %s AND path IN ({db.marks(places)})",
            [*chunk, store.id, store.id, *places],
        )
    return {path for (path,) in found}


def deletions(store: Store, memory_ids: Collection[str]) -> dict[str, Version]:
    """By memory id, the last version of each of these files that is deleted now."""
    gone = store.memories.filter(path=None).select_related("head")
    return {memory.id: memory.head for chunk in db.chunks(list(memory_ids)) for memory in gone.filter(id__in=chunk)}
