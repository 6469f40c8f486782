"""What a store and a folder on this machine last agreed on, which tells whose turn it was to change a file."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from memoryreview import db
from memoryreview.audit.models import digest
from memoryreview.mirrors.models import Agreed
from memoryreview.stores.access import Access
from memoryreview.stores.models import Store


class Past(NamedTuple):
    sha256: str
    cause: str


def history(access: Access, paths: Collection[str]) -> dict[str, list[Past]]:
    """Every version that has stood at each path."""
    found = defaultdict(list)
    for chunk in db.chunks(list(paths)):
        for path, *past in access.versions().filter(path__in=chunk).values_list("path", "sha256", "changeset__cause"):
            found[path].append(Past(*past))
    return found


def agreed_versions(store: Store, folder: Path | None, paths: Collection[str]) -> dict[str, str]:
    agreed = Agreed.objects.filter(store=store, place=digest(str(folder))).values_list("path", "version")
    return {path: version for chunk in db.chunks(list(paths)) for path, version in agreed.filter(path__in=chunk)}


def agree(store: Store, folder: Path | None, versions: Mapping[str, str]) -> None:
    """`versions` are ids by path. Zips and uploads have no folder, and nothing is remembered of them."""
    if folder is None:
        return
    place = digest(str(folder))
    with db.writing():
        for chunk in db.chunks(list(versions)):
            Agreed.objects.filter(store=store, place=place, path__in=chunk).delete()
        db.insert([Agreed(store_id=store.id, place=place, path=p, version_id=v) for p, v in versions.items()])
