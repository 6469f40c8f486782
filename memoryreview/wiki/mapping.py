"""The map of a store or of one folder: what links to what, which files nothing leads to, and which links are dead."""

from collections import Counter
from dataclasses import dataclass, field
from heapq import nlargest
from typing import cast

from django.core.cache import cache

from memoryreview.audit.models import digest
from memoryreview.stores.access import Access, Right, under
from memoryreview.text.paths import INDEX_PATH
from memoryreview.wiki.linking import Targets, around, as_written, visible_references
from memoryreview.wiki.models import Role

MAX_PLACES = 60
# The map of a store with more files is kept for a few minutes, or until a file changes.
_WORTH_KEEPING = 5000


@dataclass
class Place:
    """A file or, where there are too many of those to draw, a folder. A folder's path ends in a slash."""

    path: str
    files: int = 0
    incoming: int = 0
    orphans: int = 0
    dead: int = 0
    leads_to: set[int] = field(default_factory=set)
    """Positions among the places."""

    @property
    def is_folder(self) -> bool:
        return self.path.endswith("/")

    @property
    def is_index(self) -> bool:
        return self.path.endswith(INDEX_PATH)


@dataclass(frozen=True)
class Map:
    places: list[Place]
    undrawn: int
    files: int
    links: int
    orphans: list[str]
    dead: list[tuple[str, str]]
    """The file, and the target as it is written there."""


def map_of(access: Access, folder: str = "/") -> Map:
    """Links from outside the folder count too."""
    if access.store.memory_count < _WORTH_KEEPING:
        return _draw(access, folder)
    key = digest(access.store.id, access.store.version_count, access.prefixes(Right.READ), folder)
    return cast(Map, cache.get_or_set(f"map:{key}", lambda: _draw(access, folder)))


def _draw(access: Access, folder: str) -> Map:
    everything = visible_references(access).values_list("role", "key", "path", "target")
    rows = list(everything) if folder == "/" else around(access, under(folder))
    name, link = Role.NAME.value, Role.LINK.value
    targets = Targets(access, ((key, path) for role, key, path, _ in rows if role == name))
    edges, dead = set(), []
    for _, key, source, target in (row for row in rows if row[0] == link):
        if path := targets.resolve(source, key, target):
            if path != source:
                edges.add((source, path))
        elif source.startswith(folder) and targets.is_dead(target):
            dead.append((source, as_written(target)))
    incoming = Counter(path for _, path in edges)
    files = [path for path in targets.paths if path.startswith(folder)]
    # Agents load the index without being led to it.
    orphans = sorted(path for path in files if path not in incoming and not path.endswith(INDEX_PATH))

    is_large = len(files) > MAX_PLACES
    place_of = {path: path[: path.find("/", len(folder)) + 1] or path if is_large else path for path in files}
    sizes = Counter(place_of.values())
    drawn = nlargest(MAX_PLACES, sizes, lambda p: (p.endswith(INDEX_PATH), sizes[p], incoming.get(p, 0), p))
    places = [Place(path, sizes[path]) for path in sorted(drawn, key=_reading_order)]
    at = {place.path: position for position, place in enumerate(places)}
    position = {path: at[place] for path, place in place_of.items() if place in at}
    for source, path in edges:
        if (to := position.get(path)) is not None and (start := position.get(source)) != to:
            places[to].incoming += 1
            if start is not None:
                places[start].leads_to.add(to)
    for path in filter(position.__contains__, orphans):
        places[position[path]].orphans += 1
    for path in (source for source, _ in dead if source in position):
        places[position[path]].dead += 1
    inside = sum(source in place_of for source, _ in edges)
    return Map(places, len(files) - len(position), len(files), inside, orphans, sorted(dead))


def _reading_order(path: str) -> tuple[str, bool, str]:
    folder, _, name = path.rpartition("/")
    return folder, not path.endswith(INDEX_PATH), name.casefold()
