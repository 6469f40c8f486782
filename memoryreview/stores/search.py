"""Ranked search over the files that the reader may see."""

from dataclasses import dataclass

from django.db.models import QuerySet

from memoryreview import db
from memoryreview.stores import search_index
from memoryreview.stores.access import Access, Right
from memoryreview.stores.models import Version
from memoryreview.text.paths import as_prefix
from memoryreview.text.terms import query_terms, snippet, stem

DEFAULT_RESULTS = 20
MAX_RESULTS = 100


@dataclass(frozen=True)
class Hit:
    version: Version
    snippet: str

    @property
    def path(self) -> str:
        return str(self.version.path)


def search(access: Access, typed: str, prefix: str = "/", limit: int = DEFAULT_RESULTS) -> list[Hit]:
    """Files that hold every word; if there are none, those that hold any. Nothing typed has a special meaning."""
    terms, prefix, limit = query_terms(typed[:2000]), as_prefix(prefix), min(max(limit, 1), MAX_RESULTS)
    nested = (sorted((prefix, granted), key=len) for granted in access.prefixes(Right.READ))
    prefixes = [inner for outer, inner in nested if inner.startswith(outer)]
    if not terms or not prefixes:
        return []
    numbers = search_index.find(access.store, terms, prefixes, limit, every_term=True)
    if not numbers and len(terms) > 1:
        numbers = search_index.find(access.store, terms, prefixes, limit, every_term=False)
    if not numbers:
        return []
    found, stems = _texts(access.store.id, numbers), list(map(stem, terms))
    found.sort(key=lambda version: numbers.index(version.number))
    return [Hit(version, snippet(version.content, stems)) for version in found]


@db.prepared
def _texts(store_id: str, numbers: list[int]) -> QuerySet[Version]:
    found = Version.objects.filter(store=store_id, number__in=numbers)
    return found.only("store", "number", "memory", "path", "sha256", "origins", "content")
