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
    """Paths in use, among them all that could clash with one of these."""
    if not paths:
        return set()
    in_use = "SELECT path FROM stores_memory WHERE store_id = %s AND path"
    span = [min(paths), max(prefix_end(path + "/") for path in paths)]
    found = db.fetch(f"{in_use} >= %s AND path < %s", [store.id, *span])
    for folders in db.chunks(list({folder for path in paths for folder in ancestors(path)})):
        found += db.fetch(f"{in_use} IN ({db.marks(folders)})", [store.id, *folders])
    return {path for (path,) in found}


def deletions(store: Store, memory_ids: Collection[str]) -> dict[str, Version]:
    """By memory id, the last version of each of these files that is deleted now."""
    gone = store.memories.filter(path=None).select_related("head")
    return {memory.id: memory.head for chunk in db.chunks(list(memory_ids)) for memory in gone.filter(id__in=chunk)}
