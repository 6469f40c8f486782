"""Where a file's links lead, and what links to it, among the files that the reader may see."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import QuerySet

from memoryreview.stores.access import Access, Right
from memoryreview.text.links import NAMED, name_key
from memoryreview.wiki.models import Reference, Role
from memoryreview.wiki.references import NOTE_ENDINGS

_ATTACHMENTS = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".pdf")
Row = tuple[int, str, str, str]
"""A reference's role, key, path and target."""


def visible_references(access: Access) -> QuerySet[Reference]:
    return access.store.references.filter(access.scope())


class Targets:
    """Takes the key and path of every name that the links to be resolved could mean."""

    def __init__(self, access: Access, names: Iterable[tuple[str, str]]) -> None:
        self._access = access
        self._unimported: set[str] | None = None
        self._first: dict[str, str] = {}
        self._shared: defaultdict[str, dict[str, str]] = defaultdict(dict)
        """For a name that several files have: the one in each folder."""
        self.paths: set[str] = set()
        for key, path in names:
            self.paths.add(path)
            if (first := self._first.setdefault(key, path)) != path:
                self._first[key] = min(first, path, key=lambda each: _rank(each, key))
                for each in (first, path):
                    folders, folder = self._shared[key], each.rpartition("/")[0]
                    folders[folder] = min(folders.get(folder, each), each, key=lambda other: _rank(other, key))

    def resolve(self, source: str, key: str, target: str) -> str | None:
        """A name means the nearest file that has it: in the same folder, or else in the closest one above."""
        if not target.startswith(NAMED):
            return target if target in self.paths else target + ".md" if target + ".md" in self.paths else None
        if "/" in (name := target.removeprefix(NAMED)):
            places = (posixpath.normpath(posixpath.join(start, name)) for start in (posixpath.dirname(source), "/"))
            return next(filter(None, (self.resolve(source, key, place) for place in places)), None)
        folder = source
        while folder and key in self._shared:
            if near := self._shared[key].get(folder := folder.rpartition("/")[0]):
                return near
        return self._first.get(key)

    def is_dead(self, target: str) -> bool:
        """For a target that did not resolve. A folder, code, an image or a place out of the reader's sight is not."""
        if target.startswith(NAMED):
            return not target.lower().endswith(_ATTACHMENTS)
        if not target.lower().endswith(NOTE_ENDINGS) or not self._access.allows(Right.READ, target):
            return False
        if self._unimported is None:
            self._unimported = set(self._access.store.unimported.values_list("path", flat=True))
        return target not in self._unimported


def _rank(path: str, key: str) -> tuple[bool, int, str]:
    """A file's own name beats one in front matter."""
    return name_key(path) != key, path.count("/"), path


def as_written(target: str) -> str:
    return f"{target}]]" if target.startswith(NAMED) else target


@dataclass(frozen=True)
class FileLinks:
    path: str
    resolved: dict[str, str | None]
    """By target; None for a dead link."""
    backlinks: list[str]
    sources: list[str]

    @property
    def outgoing(self) -> list[str]:
        return sorted({path for path in self.resolved.values() if path and path != self.path})

    @property
    def dead(self) -> list[str]:
        return sorted(as_written(target) for target, path in self.resolved.items() if path is None)


def _around(access: Access, path: str) -> list[Row]:
    """The file's own references, the links that could lead to it, and the names that either could mean."""
    visible = visible_references(access)
    own = visible.filter(path=path)
    names, both = (own.filter(role__in=roles).values("key") for roles in ([Role.NAME], [Role.NAME, Role.LINK]))
    parts = (own, visible.filter(role=Role.NAME, key__in=both), visible.filter(role=Role.LINK, key__in=names))
    first, *others = (part.values_list("role", "key", "path", "target") for part in parts)
    # As a union, each part uses its own index.
    return list(first.union(*others))


def links_of(access: Access, path: str) -> FileLinks:
    rows = _around(access, path)
    targets = Targets(access, ((key, named) for role, key, named, _ in rows if role == Role.NAME))
    found = [
        (source, target, targets.resolve(source, key, target))
        for role, key, source, target in rows
        if role == Role.LINK
    ]
    return FileLinks(
        path,
        {target: to for source, target, to in found if source == path and (to or targets.is_dead(target))},
        sorted({source for source, _, to in found if to == path != source}),
        sorted(key for role, key, *_ in rows if role == Role.CITATION),
    )
