"""Remembers what was worked out for each word. A dream looks up millions, and `lru_cache` takes twice as long."""

from collections.abc import Callable

_MOST = 200_000
_Reading = Callable[[str], tuple[str, ...]]


class _Known(dict[str, tuple[str, ...]]):
    def __init__(self, read: _Reading) -> None:
        self._read = read

    def __missing__(self, chunk: str) -> tuple[str, ...]:
        if len(self) >= _MOST:
            self.clear()
        found = self[chunk] = self._read(chunk)
        return found


def by_chunk(read: _Reading) -> _Reading:
    return _Known(read).__getitem__
