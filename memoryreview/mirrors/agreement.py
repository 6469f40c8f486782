"""What a store and a folder on this machine last agreed on, which tells whose turn it was to change a file."""

from collections.abc import Collection, Sequence
from pathlib import Path

from django.db.models import QuerySet

from memoryreview import db
from memoryreview.audit.models import digest
from memoryreview.mirrors.models import Agreed
from memoryreview.stores.models import Store, Version


class Place:
    """A folder. Zips and uploads have none, and nothing is remembered of them."""

    def __init__(self, store: Store, folder: Path | None) -> None:
        self.store, self.key = store, digest(str(folder)) if folder else ""

    def _rows(self) -> QuerySet[Agreed]:
        return Agreed.objects.filter(store=self.store, place=self.key)

    def was_imported(self) -> bool:
        return self._rows().filter(imported=True).exists()

    def last_seen(self, paths: Collection[str]) -> dict[str, str]:
        """The text that each file had on disk when it was last imported or exported."""
        rows = self._rows().values_list("path", "text", "version__content")
        found = (row for chunk in db.chunks(list(paths)) for row in rows.filter(path__in=chunk))
        return {path: content if text is None else text for path, text, content in found}

    def remember(self, seen: Sequence[tuple[Version, str]], *, imported: bool) -> None:
        """Takes each file's version in the store, and its text on disk."""
        if not self.key or not seen:
            return
        shared = {"store_id": self.store.id, "place": self.key, "imported": imported or self.was_imported()}
        rows = [
            Agreed(path=version.path, version_id=version.id, text=None if text == version.content else text, **shared)
            for version, text in seen
        ]
        with db.writing():
            for chunk in db.chunks([row.path for row in rows]):
                self._rows().filter(path__in=chunk).delete()
            db.insert(rows)
