"""Numbers that all the web processes of one `serve` share. They are in memory, so a full disk cannot touch them."""

import ctypes
import os
import threading
import zlib
from bisect import bisect_left
from http import HTTPStatus
from multiprocessing.sharedctypes import RawArray
from typing import NamedTuple

DOORS = ("v1", "api", "mcp", "pages", "probes")
BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, float("inf"))
_STATUSES = {status.value: at for at, status in enumerate(HTTPStatus)}
# A process has a row to itself, so it needs no lock that it could die holding. In a row, each door has these columns:
_FIRST_BUCKET = len(_STATUSES)
_SECONDS = _FIRST_BUCKET + len(BUCKETS)
_DOOR_WIDTH = _SECONDS + 1
_ROW_WIDTH = len(DOORS) * _DOOR_WIDTH
_KEY_SLOTS = 2**15

_lock = threading.Lock()


class Totals(NamedTuple):
    by_status: dict[int, float]
    by_bucket: list[float]
    seconds: float


class Tallies:
    def __init__(self, processes: int = 1) -> None:
        self._owners = RawArray(ctypes.c_int, processes)
        self._counts = RawArray(ctypes.c_double, processes * _ROW_WIDTH)
        self._keys = RawArray(ctypes.c_uint32, _KEY_SLOTS)
        self._paid_until = RawArray(ctypes.c_double, _KEY_SLOTS)
        self._row = 0

    def join(self) -> None:
        """Takes a free row, or carries on that of a process that has died. Call it in one process at a time."""
        self._row = next((row for row, pid in enumerate(self._owners) if not _is_running(pid)), 0)
        self._owners[self._row] = os.getpid()

    def count(self, door: str, status: int, seconds: float) -> None:
        start = self._row * _ROW_WIDTH + DOORS.index(door) * _DOOR_WIDTH
        with _lock:
            self._counts[start + _STATUSES.get(status, _STATUSES[500])] += 1
            self._counts[start + _FIRST_BUCKET + bisect_left(BUCKETS, seconds)] += 1
            self._counts[start + _SECONDS] += seconds

    def totals(self, door: str) -> Totals:
        start = DOORS.index(door) * _DOOR_WIDTH
        sums = [sum(self._counts[start + column :: _ROW_WIDTH]) for column in range(_DOOR_WIDTH)]
        by_status = {status: sums[at] for status, at in _STATUSES.items() if sums[at]}
        return Totals(by_status, sums[_FIRST_BUCKET:_SECONDS], sums[_SECONDS])

    def spend(self, key_id: str, now: float, cost: float, credit: float) -> bool:
        """A leaky bucket, in seconds. A race, or two keys in one slot, can only let a request through."""
        mark = zlib.crc32(key_id.encode())
        slot = mark % _KEY_SLOTS
        paid_until = max(now, self._paid_until[slot]) if self._keys[slot] == mark else now
        if paid_until - now >= credit:
            return False
        self._keys[slot], self._paid_until[slot] = mark, paid_until + cost
        return True


def _is_running(pid: int) -> bool:
    try:
        if pid:
            os.kill(pid, 0)
    except OSError:
        return False
    return bool(pid)


_shared: list[Tallies] = []


def share(tallies: Tallies) -> None:
    tallies.join()
    _shared[:] = [tallies]


def shared() -> Tallies:
    """Under another WSGI server, each process has its own."""
    if not _shared:
        share(Tallies())
    return _shared[0]
