"""Pages of a folder in order of path, within the reader's scope. `after` is the last path of the page before."""

from operator import itemgetter

from memoryreview import db
from memoryreview.errors import Invalid
from memoryreview.stores.access import Access, Right
from memoryreview.stores.memories import File, files_where
from memoryreview.text.content import check_text
from memoryreview.text.paths import check_path, prefix_end

_PATHS_PER_SCAN = 200
# Newest first, so that a file's earliest path is the one that a dict keeps. A redacted version has no path.
_RENAMES = (
    "SELECT later.memory_id, earlier.path FROM stores_version later"
    " JOIN stores_version earlier ON earlier.id = later.previous_id"
    " WHERE later.store_id = %s AND later.number > %s AND earlier.path NOT IN (later.path, '')"
    " ORDER BY later.number DESC"
)


def subtree(
    access: Access, prefix: str, after: str, limit: int, *, since: int, with_content: bool
) -> list[tuple[str, File]]:
    """Each file with its place in the order: its path at version number `since`, which no rename changes."""
    _check(prefix, after)
    if not after:
        found = files_where(access, *_next_readable(access, prefix, after, limit), with_content=with_content)
        return [(file.path, file) for file in found]
    with db.reading():
        old_paths = dict(db.fetch(_RENAMES, [access.store.id, since]))
        where = _next_readable(access, prefix, after, limit + len(old_paths))
        placed = [(f.path, f) for f in files_where(access, *where, with_content=with_content) if f.id not in old_paths]
        ahead = [key for key, path in old_paths.items() if path > after and _listed(access, prefix, path)]
        for ids in db.chunks(ahead):
            moved = files_where(access, f"memory.id IN ({db.marks(ids)})", ids, with_content=with_content)
            placed += [(old_paths[file.id], file) for file in moved if _listed(access, prefix, file.path or "")]
    return sorted(placed, key=itemgetter(0))[:limit]


def _listed(access: Access, prefix: str, path: str) -> bool:
    return path.startswith(prefix) and access.allows(Right.READ, path)


def children(access: Access, prefix: str, after: str, limit: int, *, with_content: bool) -> list[File | str]:
    """The files directly inside, and as a prefix each folder that holds something readable."""
    _check(prefix, after)
    with db.reading():
        if not (paths := _child_paths(access, prefix, after, limit)):
            return []
        found = files_where(access, f"memory.path IN ({db.marks(paths)})", paths, with_content=with_content)
    files = {file.path: file for file in found}
    return [files.get(path, path) for path in paths]


def _child_paths(access: Access, prefix: str, after: str, limit: int) -> list[str]:
    """Each scan starts past the last folder seen, so a folder's size does not matter."""
    found: dict[str, None] = {}
    while len(found) < limit:
        where, values = _next_readable(access, prefix, after, _PATHS_PER_SCAN)
        rows = db.fetch(
            f"SELECT path FROM stores_memory memory WHERE store_id = %s AND {where}", [access.store.id, *values]
        )
        for (path,) in rows:
            name, slash, _ = path.removeprefix(prefix).partition("/")
            found[after := prefix + name + slash] = None
        if len(rows) < _PATHS_PER_SCAN:
            break
    return list(found)[:limit]


def _next_readable(access: Access, prefix: str, after: str, limit: int) -> tuple[str, list[object]]:
    # No path holds a control character, so none sorts between `after` and this.
    start = prefix_end(after) if after.endswith("/") else after + "\x01"
    where, values = "memory.path >= %s AND memory.path < %s", list[object]([max(start, prefix), prefix_end(prefix)])
    if not access.allows(Right.READ, prefix):
        granted = access.prefixes(Right.READ)
        where += f" AND ({' OR '.join([where] * len(granted)) or 'FALSE'})"
        values += [bound for folder in granted for bound in (folder, prefix_end(folder))]
    return f"{where} ORDER BY memory.path LIMIT %s", [*values, limit]


def _check(prefix: str, after: str) -> None:
    check_text(after, "The cursor")
    if not prefix.endswith("/"):
        raise Invalid("A path prefix must end with /.")
    if prefix != "/":
        check_path(prefix[:-1])
