"""Tells a fault that passes, such as a database that is restarting, from a fault in the code."""

import errno
import logging
import sqlite3
import time
from collections.abc import Iterator

from django.db import InterfaceError, OperationalError, connection

from memoryreview.errors import Refusal

_LOG_SECONDS = 5
_NO_ROOM = {"ENOSPC", "EDQUOT", "SQLITE_FULL", "53100"}
# PostgreSQL's classes: connection, rolled back, resources, operator, system. Then read-only, idle and lock timeout.
_PASSING = (
    *("SQLITE_IOERR", "SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_PROTOCOL", "EROFS"),
    *("08", "40", "53", "57", "58", "25006", "25P03", "55P03"),
)

logger = logging.getLogger(__name__)
_logged_at = float("-inf")


class Unavailable(Refusal):
    status = 503
    retry_after = 2


class Away(Unavailable):
    def __init__(self) -> None:
        super().__init__(
            "The database cannot be used just now. Try again in a few seconds. "
            "If this was a change, it was made either whole or not at all."
        )


class DiskFull(Unavailable):
    retry_after = 10

    def __init__(self) -> None:
        super().__init__("The server's disk is full, so nothing can be saved. Try again once an admin has made room.")


def causes(error: BaseException | None) -> Iterator[BaseException]:
    """The error, then what led to it."""
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def code_of(error: BaseException) -> str:
    """The system's or the database's name for it, which unlike its message cannot quote anyone's text."""
    if isinstance(error, OSError):
        return errno.errorcode.get(error.errno or 0, "")
    return getattr(error, "sqlite_errorname", None) or getattr(error, "sqlstate", None) or ""


def outage(error: BaseException) -> Unavailable | None:
    chain = list(causes(error))
    codes = set(filter(None, map(code_of, chain)))
    if codes & _NO_ROOM:
        return DiskFull()
    # A connection that is refused or cut has no code from PostgreSQL.
    is_cut = any(
        isinstance(link, OperationalError | InterfaceError)
        and not isinstance(link.__cause__, sqlite3.Error)
        and not code_of(link.__cause__ or link)
        for link in chain
    )
    return Away() if is_cut or any(code.startswith(_PASSING) for code in codes) else None


def weather(error: BaseException) -> Unavailable | None:
    """`outage`, for the thread that met it: logs it now and then, and makes the next request connect afresh."""
    global _logged_at
    if not (refusal := outage(error)):
        return None
    if time.monotonic() - _logged_at > _LOG_SECONDS:
        _logged_at = time.monotonic()
        logger.error("Requests get 503 until this passes: %s", error)
    # After a failover, the old connection may work but only read. SQLite's stays: on a full disk it could not reopen.
    if connection.vendor != "sqlite" and not connection.in_atomic_block:
        connection.close()
    return refusal
