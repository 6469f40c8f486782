"""What a store and another place last agreed on, which tells whose turn it was to change a file."""

from collections.abc import Collection, Mapping
from pathlib import Path

from django.db.models import QuerySet

from memoryreview import db
from memoryreview.audit.chain import locked
from memoryreview.audit.models import digest
from memoryreview.mirrors.models import Agreed
from memoryreview.mirrors.sides import Agreement, agreed_texts
from memoryreview.stores.models import Store
from memoryreview.text.content import sha256

_COLUMNS = ("store_id", "place", "path", "sha256", "version_id", "text", "waiting", "imported")


class Place:
    """A `Memo` for a folder or a hosted store. Zips and uploads have no location, and nothing is remembered of them."""

    def __init__(self, store: Store, location: Path | str | None) -> None:
        self.store, self.key = store, digest(str(location)) if location else ""

    def _rows(self) -> QuerySet[Agreed]:
        return Agreed.objects.filter(store=self.store, place=self.key)

    def was_imported(self) -> bool:
        return self._rows().filter(imported=True).exists()

    def agreements(self) -> dict[str, Agreement]:
        return {path: Agreement(*rest) for path, *rest in self._rows().values_list("path", "sha256", "waiting")}

    def texts(self, paths: Collection[str]) -> dict[str, str]:
        rows = self._rows().exclude(sha256="").values_list("path", "text", "version__content")
        found = (row for chunk in db.chunks(list(paths)) for row in rows.filter(path__in=chunk))
        texts = {path: content if text is None else text for path, text, content in found}
        return {path: text for path, text in texts.items() if text is not None}

    def last_seen(self, paths: Collection[str], there_now: Mapping[str, str]) -> dict[str, str]:
        return agreed_texts(self, self.agreements(), paths, there_now)

    def save(self, texts: Mapping[str, str | None], waiting: str = "", *, imported: bool = True) -> None:
        if not self.key or not texts:
            return
        with locked(Store, self.store.id) as store:
            heads: dict[str, tuple[str, str]] = {}
            rows = []
            for chunk in db.chunks(list(texts)):
                found = store.memories.filter(path__in=chunk).values_list("path", "head", "head__sha256")
                heads |= {path: (version_id, held) for path, version_id, held in found}
                self._rows().filter(path__in=chunk).delete()
            for path, text in texts.items():
                if (text is not None or waiting) and not store.deleted_at:
                    version_id, held = heads.get(path, (None, None))
                    seen = "" if text is None else sha256(text)
                    rows.append(
                        [store.id, self.key, path, seen, version_id, None if seen == held else text, waiting, imported]
                    )
            db.insert_values(Agreed, _COLUMNS, rows)
