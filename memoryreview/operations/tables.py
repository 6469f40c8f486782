"""Moves rows out of and into any table, going by its model as a given set of migrations left it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

from django.db import connection, connections, models
from django.db.migrations.loader import MigrationLoader
from django.db.models.functions import Cast

from memoryreview import db
from memoryreview.errors import Invalid

Migration = tuple[str, str]
Table = type[models.Model]
Row = Sequence[Any]

# A sign-in is as good as a password, and a worker's heartbeat would be a lie.
LEFT_OUT = ("django_session", "jobs_heartbeat")
_BATCH = 200
# JSON travels as its text, so that nothing respells it and its null stays apart from SQL's.
_AS_THEY_ARE = (models.CharField, models.TextField, models.IntegerField, models.BooleanField, models.JSONField)


def tables_after(loader: MigrationLoader, migrations: Collection[Migration]) -> dict[str, Table]:
    found = loader.project_state(list(migrations)).apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in found if model._meta.managed and not model._meta.proxy}


def unknown_to(loader: MigrationLoader, migrations: Collection[Migration]) -> list[str]:
    return sorted(".".join(key) for key in migrations if key not in loader.graph.nodes)


def refuse_later_release(loader: MigrationLoader) -> None:
    """This one would misread its rows, or write some that it cannot use."""
    if unknown := unknown_to(loader, loader.applied_migrations):
        raise Invalid(
            f"The database has migration {unknown[0]}, from a later release. "
            "Use that release, or restore an earlier backup into an empty database."
        )


def columns_of(table: Table) -> dict[str, "models.Field[Any, Any]"]:
    return {str(field.column): field for field in table._meta.local_concrete_fields if not field.generated}


def read_rows(table: Table) -> Iterator[list[Row]]:
    wanted = [
        Cast(field.attname, models.TextField()) if isinstance(field, models.JSONField) else field.attname
        for field in columns_of(table).values()
    ]
    return batches(table._base_manager.order_by().values_list(*wanted).iterator(_BATCH))


def batches(rows: Iterable[Any]) -> Iterator[list[Any]]:
    return iter(partial(lambda rest: list(islice(rest, _BATCH)), iter(rows)), [])


def write_rows(table: Table, columns: Sequence[str], rows: Iterable[list[Any]]) -> None:
    fields, quoted = columns_of(table), connection.ops.quote_name
    converters = [(at, convert) for at, column in enumerate(columns) if (convert := _converter(fields[column]))]

    def prepared(row: list[Any]) -> list[Any]:
        for at, convert in converters:
            if row[at] is not None:
                row[at] = convert(row[at])
        return row

    target = f"{quoted(table._meta.db_table)} ({', '.join(map(quoted, columns))})"
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            for batch in batches(map(prepared, rows)):
                cursor.executemany(f"INSERT INTO {target} VALUES ({db.marks(columns)})", batch)
            return
        with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(prepared(row))


def _converter(field: "models.Field[Any, Any]") -> Callable[[Any], Any] | None:
    while isinstance(field, models.ForeignKey):
        field = field.target_field
    if isinstance(field, _AS_THEY_ARE):
        return None
    database = connections["default"]
    return lambda value: field.get_db_prep_save(field.to_python(value), database)
