"""The map of a store or of one folder: what links to what, which files nothing leads to, and which links are dead."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from itertools import filterfalse

from memoryreview import db
from memoryreview.stores.access import Access, under
from memoryreview.stores.browse import paths_under
from memoryreview.stores.keeping import kept
from memoryreview.text.paths import INDEX_PATH, prefix_end
from memoryreview.wiki.linking import Targets, as_written, visible_references
from memoryreview.wiki.models import Role

MAX_PLACES = 60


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
    return kept(access, ("map", folder), access.store.version_count, lambda: _draw(access, folder))


def _draw(access: Access, folder: str) -> Map:
    """A large store has far more files than can be drawn, so little here is done for each of them."""
    with db.reading():
        files = paths_under(access, folder)
        edges, dead = _links(access, folder, set(files))
    incoming = Counter(path for _, path in edges)
    # Agents load the index without being led to it.
    orphans = [path for path in filterfalse(incoming.__contains__, files) if not path.endswith(INDEX_PATH)]

    def place_of(path: str) -> str:
        return path[: path.find("/", len(folder)) + 1] or path if len(files) > MAX_PLACES else path

    sizes, seen = {}, 0
    while seen < len(files):
        place = place_of(files[seen])
        sizes[place] = _count(files, place)
        seen += sizes[place]
    drawn = nlargest(MAX_PLACES, sizes, lambda p: (p.endswith(INDEX_PATH), sizes[p], incoming.get(p, 0), p))
    broken = [source for source, _ in dead]
    places = [
        Place(path, sizes[path], orphans=_count(orphans, path), dead=_count(broken, path))
        for path in sorted(drawn, key=_reading_order)
    ]
    at = {place.path: position for position, place in enumerate(places)}
    for source, path in edges:
        if (to := at.get(place_of(path))) is not None and (start := at.get(place_of(source))) != to:
            places[to].incoming += 1
            if start is not None:
                places[start].leads_to.add(to)
    inside = sum(source.startswith(folder) for source, _ in edges)
    return Map(places, len(files) - sum(place.files for place in places), len(files), inside, orphans, dead)


def _links(access: Access, folder: str, files: set[str]) -> tuple[set[tuple[str, str]], list[tuple[str, str]]]:
    """Those that lead from one file to another, and the folder's dead ones in order."""
    visible = visible_references(access).values_list("path", "key", "target")
    # Every row has a key. Asking for one leads SQLite to the index by role.
    links = visible.filter(role=Role.LINK, key__gt="")
    if folder != "/":
        own = visible.filter(under(folder))
        links = own.filter(role=Role.LINK).union(links.filter(key__in=own.filter(role=Role.NAME).values("key")))
    edges = {(source, target) for source, _, target in links if target in files and target != source}
    loose = [link for link in links if link[2] not in files]
    names = visible_references(access).filter(role=Role.NAME).values_list("key", "path")
    keys = db.chunks(list({key for _, key, _ in loose}))
    targets, dead = Targets(access, (name for chunk in keys for name in names.filter(key__in=chunk))), []
    for source, key, target in loose:
        if path := targets.resolve(source, key, target):
            if path != source:
                edges.add((source, path))
        elif source.startswith(folder) and targets.is_dead(target):
            dead.append((source, as_written(target)))
    return edges, sorted(dead)


def _count(paths: Sequence[str], place: str) -> int:
    """How many of these sorted paths are the file, or lie in the folder."""
    end = bisect_left(paths, prefix_end(place)) if place.endswith("/") else bisect_right(paths, place)
    return end - bisect_left(paths, place)


def _reading_order(path: str) -> tuple[str, bool, str]:
    folder, _, name = path.rpartition("/")
    return folder, not path.endswith(INDEX_PATH), name.casefold()
