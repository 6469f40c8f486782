"""Packages above this one add their indexes of the current files here. The commit updates each in its transaction."""

from collections.abc import Callable, Sequence

from memoryreview.stores.models import Store, Version

INDEXES: list[Callable[[Store, Sequence[Version]], None]] = []
