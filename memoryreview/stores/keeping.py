"""Figures that take every file of a store to work out."""

import time
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, TypeVar

from memoryreview.stores.access import Access, Right

T = TypeVar("T")
_FEWEST_FILES = 5000
_SECONDS = 300


def kept(access: Access, name: Hashable, state: Hashable, work_out: Callable[[], T]) -> T:
    """A large store's are shared by readers of one scope, until `state` changes or a few minutes have passed."""
    if access.store.memory_count < _FEWEST_FILES:
        return work_out()
    latest, now = _slot(access.store.id, name, *access.prefixes(Right.READ)), (state, time.monotonic() // _SECONDS)
    if (found := latest.get(now)) is None:
        latest.clear()
        found = latest[now] = work_out()
    return found


@lru_cache(maxsize=16)
def _slot(*_: Hashable) -> dict[Hashable, Any]:
    """Not Django's cache, which would copy megabytes at each look, and hold on to every earlier state."""
    return {}
