"""Keeps linked places from bringing redacted text back."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from memoryreview import db
from memoryreview.errors import Refusal
from memoryreview.mirrors.agreement import Place
from memoryreview.mirrors.folder_links import project_of, sync_notes
from memoryreview.mirrors.links import release_deletions, remove_link
from memoryreview.mirrors.models import Agreed, Link
from memoryreview.mirrors.reconcile import Synced
from memoryreview.stores.access import Access
from memoryreview.text.redacting import Needle


def bring_in_step(access: Access, needle: Needle) -> list[str]:
    """Returns the places that could not be reached."""
    unreached = {link.id: link for link in access.store.links.all()}
    for link in list(unreached.values()):
        with suppress(Refusal, OSError):
            # Files that were both renamed and changed look like a wipe, which is held for a person.
            if (held := _sync(link).held) and all(map(needle.is_in, held)):
                release_deletions(access, link.id, "confirm")
                held = _sync(link).held
            if not held:
                del unreached[link.id]
    return [link.location for link in unreached.values()]


def _sync(link: Link) -> Synced:
    if link.kind == Link.HOSTED:
        from memoryreview.mirrors.hosted.syncing import sync_hosted  # The SDK is slow to import.

        return sync_hosted(link)
    if not Path(link.location).is_dir():
        raise FileNotFoundError(link.location)
    return sync_notes(link, project_of(link))


def forget_agreements(
    access: Access, needle: Needle, ids: Collection[int], version_ids: Collection[object]
) -> list[str]:
    """Returns the places that had to be unlinked: they hold a file with the text in its name, which would return."""
    places: set[str] = set()
    for chunk in db.chunks(list(ids)):
        rows = Agreed.objects.filter(id__in=chunk)
        named = {row.id: row.place for row in rows.only("path", "place") if needle.is_in(row.path)}
        places.update(named.values())
        rows.filter(id__in=named).delete()
        # A waiting proposal has the rest of that side's change, so its file can be written over.
        rows.update(version=None, text=None, waiting="")
    forget_versions(access.store.id, version_ids)
    unlinked = []
    for link in access.store.links.all():
        place = link.location if link.kind == Link.HOSTED else project_of(link).notes.root
        if Place(access.store, place).key in places:
            remove_link(access, link.id)
            unlinked.append(link.location)
    return unlinked


def forget_versions(store_id: str, version_ids: Collection[object]) -> None:
    """The hash stays until the next sync, which must still write over that text and not take it back in."""
    gone = set(version_ids)
    agreed = Agreed.objects.filter(store=store_id).values_list("id", "version")
    for chunk in db.chunks([row_id for row_id, version_id in agreed.iterator() if version_id in gone]):
        Agreed.objects.filter(id__in=chunk).update(version=None, text=None)
