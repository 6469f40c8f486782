"""Locks that reach across hosts. With SQLite there is only one host, and its file locks do."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import connection
from django.db.backends.signals import connection_created

from memoryreview import db
from memoryreview.jobs.leases import LEASE

_LIMITS = {
    "idle_in_transaction_session_timeout": f"{4 * LEASE // timedelta(milliseconds=1)}ms",
    # The system's own default is two hours.
    "tcp_keepalives_idle": "60",
    "tcp_keepalives_interval": "10",
    "tcp_keepalives_count": "6",
}


@contextmanager
def alone_everywhere() -> Iterator[None]:
    """`db.alone`, which also keeps out processes that have another data folder."""
    with db.alone():
        if connection.vendor == "sqlite":
            yield
            return
        db.fetch("SELECT pg_advisory_lock(%s)", [_number("alone")])
        try:
            yield
        finally:
            db.fetch("SELECT pg_advisory_unlock(%s)", [_number("alone")])


def leads(duty: str) -> bool:
    """True for one thread in the whole installation, until its connection ends. Then the next to ask takes over.

    With SQLite it is true for all, so the duty needs a file lock of its own.
    """
    return connection.vendor == "sqlite" or bool(db.fetch("SELECT pg_try_advisory_lock(%s)", [_number(duty)])[0][0])


def let_go_when_frozen() -> None:
    """Has PostgreSQL free this process's locks if it falls silent in a transaction, or its host vanishes."""
    if connection.vendor != "sqlite":
        connection_created.connect(_limit_silence)


def _limit_silence(**_: object) -> None:
    settings = "SELECT set_config(name, value, false) FROM unnest(%s::text[], %s::text[]) AS given (name, value)"
    db.fetch(settings, [list(_LIMITS), list(_LIMITS.values())])


def _number(name: str) -> int:
    return zlib.crc32(f"memoryreview {name}".encode())
