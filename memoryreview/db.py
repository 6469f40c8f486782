"""Transactions, ids and bulk statements that behave alike on SQLite and PostgreSQL."""

import fcntl
import secrets
import threading
import time
from collections.abc import Callable, Iterator, Sequence, Sized
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from datetime import datetime
from functools import cache, lru_cache, wraps
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, TypeVar, cast

from django.conf import settings
from django.core.exceptions import EmptyResultSet
from django.db import connection, connections, models, transaction
from django.db.backends.sqlite3.base import Database  # type: ignore[attr-defined]
from django.db.models.base import ModelState
from django.db.models.query import get_related_populators

T = TypeVar("T")
P = ParamSpec("P")
M = TypeVar("M", bound=models.Model)
_thread_lock = threading.Lock()
_is_alone = ContextVar("is_alone", default=False)
_Fields = tuple["models.Field[Any, Any]", ...]
_UNSET: Any = object()
_MANY = "(%s/* and so on */)"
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


class Lines(models.Aggregate):
    """Texts joined by newlines, in no particular order."""

    function = "STRING_AGG"
    template = "%(function)s(%(expressions)s, '\n')"

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        return self.as_sql(compiler, connection, function="GROUP_CONCAT", **extra)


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
    everything = _selecting(model)
    return everything.to_models(fetch(f"{everything.sql} WHERE {where}", values))


def prepared(build: Callable[P, models.QuerySet[M]]) -> Callable[P, list[M]]:
    """Turns a function that builds a queryset into one that runs it, and builds the SQL only once.

    Positional texts, numbers and lists of them are blanks to fill in: `build` can filter by them, and nothing else.
    The SQL is kept for each value of the other arguments, and of those that are empty. It must depend on no more, such
    as the time or a store's settings."""

    @lru_cache(maxsize=512)
    def compiled(*shape: Any, **named: Any) -> _Compiled[M]:
        query = _Compiled(build(*shape, **named))
        assert all(part in query.parameters for part in shape if isinstance(part, _Blank)), "A blank was lost."
        return query

    @wraps(build)
    def run(*arguments: P.args, **named: P.kwargs) -> list[M]:
        values: list[Any] = []

        def blank(value: object) -> object:
            if not value or type(value) not in (str, int, list):
                return () if value == [] else value
            values.append(value)
            return _blank(len(values) - 1, _MANY if isinstance(value, list) else "%s")

        try:
            query = compiled(*map(blank, arguments), **cast(Any, named))
        except EmptyResultSet:
            return []
        return query.run(values)

    return run


class _Blank(models.Expression):
    def __init__(self, at: int, mark: str) -> None:
        super().__init__()
        self.at, self.mark = at, mark

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return self.mark, [self]


_blank = cache(_Blank)


class _Compiled(Generic[M]):
    """A queryset's SQL, and the way from its rows to models."""

    def __init__(self, queryset: models.QuerySet[M]) -> None:
        compiler: Any = queryset.query.get_compiler("default")
        self.model, (self.sql, self.parameters) = queryset.model, compiler.as_sql()
        columns = [column for column, *_ in compiler.select]
        self.names = [columns[at].target.attname for at in compiler.klass_info["select_fields"]]
        self.related = get_related_populators(compiler.klass_info, compiler.select, "default")  # type: ignore[call-arg]
        self.converters = [
            (at, convert, column)
            for at, (converters, column) in compiler.get_converters(columns).items()
            for convert in converters
            if not isinstance(column.output_field, models.DateTimeField)
        ]
        assert not queryset.query.annotation_select

    def run(self, values: Sequence[Any]) -> list[M]:
        sql, filled = self.sql, []
        for parameter in self.parameters:
            if not isinstance(parameter, _Blank):
                filled.append(parameter)
            elif parameter.mark == _MANY:
                sql = sql.replace(_MANY, f"({marks(values[parameter.at])})", 1)
                filled += values[parameter.at]
            else:
                filled.append(values[parameter.at])
        return self.to_models(fetch(sql, filled))

    def to_models(self, rows: Sequence[Sequence[Any]]) -> list[M]:
        database, found = connections["default"], []
        for row in map(list, rows):
            for at, convert, column in self.converters:
                row[at] = convert(row[at], column, database)
            # As unpickling does it. `from_db` takes five times as long.
            model = self.model.__new__(self.model)
            model.__dict__.update(zip(self.names, row, strict=False))
            model._state = state = ModelState()
            state.db, state.adding = "default", False
            for related in self.related:
                related.populate(row, model)
            found.append(model)
        return found


def _moment(stored: bytes) -> datetime | None:
    try:
        return datetime.fromisoformat(stored.decode() + "Z")
    except ValueError:
        return None


# In place of Django's, which leaves the zone to a slower, second step that `fetch` does not take.
Database.register_converter("datetime", _moment)


@cache
def _selecting(model: type[M]) -> _Compiled[M]:
    return _Compiled(model._base_manager.all())


def insert(rows: Sequence[models.Model]) -> None:
    """`bulk_create` as one prepared statement, which is several times faster for one row and for thousands."""
    if rows:
        sql, fields = _inserting(type(rows[0]))
        _execute(sql, fields, _values(rows, fields))


def insert_values(model: type[models.Model], names: tuple[str, ...], values: list[list[Any]]) -> None:
    """For many thousands of rows, where making a model of each would take as long as storing it."""
    if values:
        _execute(*_inserting(model, names), values)


def update(rows: Sequence[models.Model], *names: str) -> None:
    """`bulk_update` as one prepared statement."""
    if rows:
        sql, fields = _updating(type(rows[0]), names)
        _execute(sql, fields, _values(rows, fields))


@cache
def _inserting(model: type[models.Model], names: tuple[str, ...] = ()) -> tuple[str, _Fields]:
    meta = model._meta
    by_name = {field.attname: field for field in meta.concrete_fields if field is not meta.auto_field}
    fields = tuple(by_name[name] for name in names or by_name)
    columns = ", ".join(f'"{field.column}"' for field in fields)
    return f"INSERT INTO {meta.db_table} ({columns}) VALUES ({marks(fields)})", fields


@cache
def _updating(model: type[models.Model], names: tuple[str, ...]) -> tuple[str, _Fields]:
    meta = model._meta
    fields = [field for field in meta.concrete_fields if field.name in names]
    columns = ", ".join(f'"{field.column}" = %s' for field in fields)
    return f"UPDATE {meta.db_table} SET {columns} WHERE {meta.pk.column} = %s", (*fields, meta.pk)


def _values(rows: Sequence[models.Model], fields: _Fields) -> list[list[Any]]:
    read = attrgetter(*(field.attname for field in fields))
    return [list(read(row)) for row in rows]


def _execute(sql: str, fields: _Fields, values: list[list[Any]]) -> None:
    database = connections["default"]
    for at, field in enumerate(fields):
        if not isinstance(field, _PLAIN_FIELDS):
            # Neighbouring rows mostly share their moments and their nulls.
            given = ready = _UNSET
            for row in values:
                if row[at] is not given:
                    given, ready = row[at], field.get_db_prep_save(row[at], database)
                row[at] = ready
    with database.cursor() as cursor:
        cursor.executemany(sql, values)
