"""A store's files as they stand. These know no actor: the caller answers for who sees what."""

from collections.abc import Collection

from memoryreview import db
from memoryreview.stores.models import Memory, Store, Version
from memoryreview.text.paths import ancestors, prefix_end


def heads(store: Store, paths: Collection[str]) -> dict[str, Version]:
    """The current version at each of the paths that has one."""
    found = {}
    for chunk in db.chunks(list(paths)):
        live = Memory.objects.filter(store=store, path__in=chunk).values("head")
        found.update({version.path: version for version in Version.objects.filter(id__in=live)})
    return found


def paths_near(store: Store, paths: Collection[str]) -> set[str]:
    """Paths in use, among them all that could clash with one of these."""
    if not paths:
        return set()
    in_use = Memory.objects.filter(store=store).values_list("path", flat=True)
    found = list(in_use.filter(path__gte=min(paths), path__lt=max(prefix_end(path + "/") for path in paths)))
    for folders in db.chunks(list({folder for path in paths for folder in ancestors(path)})):
        found += in_use.filter(path__in=folders)
    return set(filter(None, found))
