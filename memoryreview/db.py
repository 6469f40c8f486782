"""Transactions, ids and bulk statements that behave alike on SQLite and PostgreSQL."""

import fcntl
import secrets
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache, partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar

from django.conf import settings
from django.db import connection, connections, models, transaction

T = TypeVar("T")
M = TypeVar("M", bound=models.Model)
_thread_lock = threading.Lock()
_is_alone = ContextVar("is_alone", default=False)
_Fields = tuple["models.Field[Any, Any]", ...]
_PLAIN_FIELDS = (models.CharField, models.TextField, models.IntegerField, models.BooleanField, models.ForeignKey)


def new_id(prefix: str) -> str:
    """Begins with the time, so that new rows land at the end of their indexes."""
    return f"{prefix}_{time.time_ns() // 1000:013x}{secrets.token_hex(5)}"


if TYPE_CHECKING:
    _TextField = models.TextField[Any, Any]
else:
    _TextField = models.TextField


class OrderedText(_TextField):
    """Compares in byte order on every database, so that a range of values is a range of the index."""

    def db_type(self, connection: Any) -> str:
        return 'text COLLATE "C"' if connection.vendor == "postgresql" else "text"


@contextmanager
def alone() -> Iterator[None]:
    """Keeps out every other thread and process that uses this data folder. It can be entered again from inside."""
    if _is_alone.get():
        yield
        return
    with _thread_lock, open(f"{settings.HOME}/write.lock", "ab", buffering=0) as lock:  # noqa: PTH123
        fcntl.flock(lock, fcntl.LOCK_EX)
        token = _is_alone.set(True)
        try:
            yield
        finally:
            _is_alone.reset(token)


@contextmanager
def writing() -> Iterator[None]:
    """A transaction that writes. SQLite's own lock starves waiters under load, so its writers queue here instead."""
    queue: AbstractContextManager[None] = alone() if connection.vendor == "sqlite" else nullcontext()
    with queue, transaction.atomic():
        yield


@contextmanager
def reading() -> Iterator[None]:
    """Every query inside sees the database as of one moment, and no writer waits."""
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def chunks(items: Sequence[T], size: int = 2000) -> Iterator[Sequence[T]]:
    """Both databases limit the number of values in one statement."""
    return (items[at : at + size] for at in range(0, len(items), size))


def marks(values: Sized) -> str:
    """Placeholders for an IN list."""
    return ", ".join(["%s"] * len(values))


def fetch(sql: str, values: Sequence[Any]) -> list[tuple[Any, ...]]:
    with connections["default"].cursor() as cursor:
        cursor.execute(sql, values)
        return list(cursor.fetchall())


def select(model: type[M], where: str, values: Sequence[Any]) -> list[M]:
    """For the few queries that every request makes: building a queryset takes ten times as long as running these."""
    sql, names, convert = _selecting(model)
    return [model.from_db("default", names, row) for row in convert(fetch(f"{sql} WHERE {where}", values))]


@cache
def _selecting(model: type[models.Model]) -> tuple[str, list[str], Callable[[list[Any]], Iterable[Any]]]:
    compiler = model._base_manager.all().query.get_compiler("default")
    sql, _ = compiler.as_sql()
    converters = compiler.get_converters([column for column, *_ in compiler.select])
    names = [field.attname for field in model._meta.concrete_fields]
    return sql, names, partial(compiler.apply_converters, converters=converters)


def insert(rows: Sequence[models.Model]) -> None:
    """`bulk_create` as one prepared statement, which is several times faster for one row and for thousands."""
    if rows:
        _execute(*_inserting(type(rows[0])), rows)


def update(rows: Sequence[models.Model], *names: str) -> None:
    """`bulk_update` as one prepared statement."""
    if rows:
        _execute(*_updating(type(rows[0]), names), rows)


@cache
def _inserting(model: type[models.Model]) -> tuple[str, _Fields]:
    meta = model._meta
    fields = tuple(field for field in meta.concrete_fields if field is not meta.auto_field)
    columns = ", ".join(f'"{field.column}"' for field in fields)
    return f"INSERT INTO {meta.db_table} ({columns}) VALUES ({marks(fields)})", fields


@cache
def _updating(model: type[models.Model], names: tuple[str, ...]) -> tuple[str, _Fields]:
    meta = model._meta
    fields = [field for field in meta.concrete_fields if field.name in names]
    columns = ", ".join(f'"{field.column}" = %s' for field in fields)
    return f"UPDATE {meta.db_table} SET {columns} WHERE {meta.pk.column} = %s", (*fields, meta.pk)


def _execute(sql: str, fields: _Fields, rows: Sequence[models.Model]) -> None:
    database = connections["default"]
    read = attrgetter(*(field.attname for field in fields))
    values = [list(read(row)) for row in rows]
    for at, field in enumerate(fields):
        if not isinstance(field, _PLAIN_FIELDS):
            for row in values:
                row[at] = field.get_db_prep_save(row[at], database)
    with database.cursor() as cursor:
        cursor.executemany(sql, values)
