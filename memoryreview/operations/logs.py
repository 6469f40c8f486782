"""Log lines that cannot hold anyone's text: only what the code itself says, and numbers, ids and the kinds of errors.

Masking known secrets would not do, because any path, search word or line of memory can turn up in an error's message.
"""

import linecache
import logging
import logging.config
import re
import sys
import threading
import traceback
import warnings
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache
from typing import Any

import msgspec
from django.core.exceptions import DisallowedHost, SuspiciousOperation

from memoryreview.errors import Refusal
from memoryreview.operations.outages import causes, code_of, outage

_ID = re.compile(r"\b[a-z]{1,16}_[0-9a-f]{23}\b")
_LEFT_OUT = "…"
_WRONG_HOST = "A request named a host that this server does not answer to. See MEMORYREVIEW_URL and MEMORYREVIEW_HOSTS."
_NO_REDIS = "Jobs wait until Redis can be used. Check that it runs, and REDIS_URL: %s"
_NO_REDIS_SECONDS = 30
# A connection to PostgreSQL that fails has no code, only libpq's words.
_REASONS = re.compile(
    "password authentication failed|no password supplied|no pg_hba.conf entry|does not exist|too many clients"
    "|connection slots are reserved|not currently accepting connections|starting up|shutting down|Connection refused"
    "|failed to resolve host|timeout expired|closed the connection|certificate verify failed"
)


def configure(config: dict[str, Any]) -> None:
    logging.config.dictConfig(config)
    # Python would print these itself, messages and all.
    if warnings.showwarning.__module__ == warnings.__name__:
        warnings.showwarning = _log_warning
    if threading.excepthook is threading.__excepthook__:
        threading.excepthook = lambda raised: _log_crash(raised.exc_type, raised.exc_value)


def _log_warning(
    message: object, category: type[Warning], filename: str, lineno: int, *_: object, **__: object
) -> None:
    facts = {"warning": category.__name__, "source": f"{filename}:{lineno}"}
    logging.getLogger(__name__).warning("A library gave a warning", extra={"checked_facts": facts})


def _log_crash(kind: type[BaseException], error: BaseException | None, *_: object) -> None:
    if issubclass(kind, Exception):
        logging.getLogger(__name__).critical("Nothing caught this error", exc_info=error)


class NotAnOutageAgain(logging.Filter):
    """Django logs a traceback for each page that fails. An outage has had its one line, and so has an API's 500."""

    def filter(self, record: logging.LogRecord) -> bool:
        return (error := _error_of(record)) is not None and not outage(error)


class RedisInPlainWords(logging.Filter):
    """Celery says it every few seconds, with tracebacks, and names Redis only in values that are left out."""

    _said_at = float("-inf")

    def filter(self, record: logging.LogRecord) -> bool:
        errors = (value for value in (_error_of(record), *(record.args or ())) if isinstance(value, BaseException))
        if not (record.name.startswith("celery.") and (error := next(filter(None, map(_from_redis, errors)), None))):
            return True
        if record.created - self._said_at < _NO_REDIS_SECONDS:
            return False
        self._said_at, record.msg, record.args, record.exc_info = record.created, _NO_REDIS, (error,), None
        return True


class Discreet(logging.Formatter):
    """One JSON object to a line; on a terminal, the same as plain text."""

    def __init__(self) -> None:
        self.is_for_a_person = sys.stderr.isatty()

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        line = {"time": time, "level": record.levelname.lower(), "logger": record.name, "message": _message(record)}
        line |= getattr(record, "checked_facts", {})
        if error := _error_of(record):
            line["error"] = _kind(error)
            if not isinstance(error, SuspiciousOperation):
                line["traceback"] = "\n\n".join(map(_frames, reversed(list(causes(error)))))
        return " ".join(map(str, line.values())) if self.is_for_a_person else msgspec.json.encode(line).decode()


def _error_of(record: logging.LogRecord) -> BaseException | None:
    return record.exc_info[1] if record.exc_info else None


def _message(record: logging.LogRecord) -> str:
    if isinstance(_error_of(record), DisallowedHost):
        return _WRONG_HOST
    place = f"(logged at {record.filename}:{record.lineno})"
    if not isinstance(record.msg, str):
        return f"{_safe(record.msg, record)} {place}"
    if not record.args:
        # Some libraries fill in their messages before they log them.
        return record.msg if record.msg in _source(record.pathname) else f"{_LEFT_OUT} {place}"
    try:
        if isinstance(record.args, Mapping):
            return record.msg % {name: _safe(value, record) for name, value in record.args.items()}
        return record.msg % tuple(_safe(value, record) for value in record.args)
    except (TypeError, ValueError, KeyError):
        return f"{_LEFT_OUT} {place}"


def _safe(value: object, record: logging.LogRecord) -> object:
    if isinstance(value, BaseException):
        return _kind(value)
    if not isinstance(value, str):
        return value if isinstance(value, int | float) else _LEFT_OUT
    source = _source(record.pathname) if record.name.startswith("memoryreview.") else ""
    is_our_word = f'"{value}"' in source or f" import {value}\n" in source  # A chore goes by its function's name.
    return value if is_our_word else " ".join(_ID.findall(value)) or _LEFT_OUT


@cache
def _source(path: str) -> str:
    return "".join(linecache.getlines(path))


def _kind(error: BaseException) -> str:
    """A refusal's own class says little, so it is named by what led to it."""
    chain = list(causes(error))
    named = _from_redis(error) or next((link for link in chain if not isinstance(link, Refusal)), error)
    service = "Redis" * _is_of(named, "redis")
    return " ".join(filter(None, [service, type(named).__name__, next(filter(None, map(_detail, chain)), "")]))


def _detail(error: BaseException) -> str:
    status = getattr(error, "status_code", None) or getattr(error, "smtp_code", None)
    if isinstance(status, int):
        return str(status)
    reason = _REASONS.search(str(error)) if _is_of(error, "psycopg") else None
    return code_of(error) or (f"({reason[0]})" if reason else "")


def _from_redis(error: BaseException) -> BaseException | None:
    return next((link for link in causes(error) if _is_of(link, "redis")), None)


def _is_of(error: BaseException, library: str) -> bool:
    return type(error).__module__.partition(".")[0] == library


def _frames(error: BaseException) -> str:
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"Traceback (most recent call last):\n{frames}{type(error).__name__} {_detail(error)}".strip()
