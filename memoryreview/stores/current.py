"""A store's files as they stand. These know no actor: the caller answers for who sees what."""

from collections.abc import Collection

from memoryreview import db
from memoryreview.stores.models import Store, Version
from memoryreview.text.paths import ancestors, prefix_end


def heads(store: Store, paths: Collection[str]) -> dict[str, Version]:
    """The current version at each of the paths that has one."""
    found = {}
    for chunk in db.chunks(list(paths)):
        live = f"id IN (SELECT head_id FROM stores_memory WHERE store_id = %s AND path IN ({db.marks(chunk)}))"
        found.update({version.path: version for version in db.select(Version, live, [store.id, *chunk])})
    return found


def paths_near(store: Store, paths: Collection[str]) -> set[str]:
    """The paths in use that clash with one of these: the same, those of its folders, and all under it."""
    in_use, found = "FROM stores_memory WHERE store_id = %s AND path", set[str]()
    for chunk in db.chunks(list(paths), 1000):
        places = {place for path in chunk for place in (path, *ancestors(path))}
        # Not a join, for which PostgreSQL may compare each of these with every path of a store that has just grown.
        rows = db.fetch(
            f"WITH wanted (place) AS (VALUES {', '.join(['(%s)'] * len(chunk))}) SELECT place || '/' FROM wanted"
            f" WHERE (SELECT min(path) {in_use} > (place || '/') AND path < (place || '0')) IS NOT NULL"
            f" UNION ALL SELECT path {in_use} IN ({db.marks(places)})",
            [*chunk, store.id, store.id, *places],
        )
        found.update(path for (path,) in rows)
    for folder in [path for path in found if path.endswith("/")]:
        inside = db.fetch(f"SELECT path {in_use} > %s AND path < %s", [store.id, folder, prefix_end(folder)])
        found.remove(folder)
        found.update(path for (path,) in inside)
    return found


def deletions(store: Store, memory_ids: Collection[str]) -> dict[str, Version]:
    """By memory id, the last version of each of these files that is deleted now."""
    gone = store.memories.filter(path=None).select_related("head")
    return {memory.id: memory.head for chunk in db.chunks(list(memory_ids)) for memory in gone.filter(id__in=chunk)}
