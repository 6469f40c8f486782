"""Figures that take every file of a store to work out."""

from collections.abc import Callable
from typing import TypeVar, cast

from django.core.cache import cache

from memoryreview.audit.models import digest
from memoryreview.stores.access import Access, Right

T = TypeVar("T")
_FEWEST_FILES = 5000


def kept(access: Access, work_out: Callable[[], T], *depends_on: object) -> T:
    """A large store's are kept for a few minutes, for readers of the same scope."""
    if access.store.memory_count < _FEWEST_FILES:
        return work_out()
    key = digest(access.store.id, access.prefixes(Right.READ), *depends_on)
    if (found := cache.get(key)) is None:
        cache.set(key, found := work_out())
    return cast(T, found)
