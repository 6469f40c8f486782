"""Fills an empty database of either kind from a backup, in one transaction that commits only if everything verifies."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from itertools import groupby
from typing import IO, Any

import msgspec
from django.conf import settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from memoryreview import db
from memoryreview.accounts.people import require_admin
from memoryreview.audit.actors import Actor
from memoryreview.errors import Conflict, Invalid
from memoryreview.home import adopt_secret_key, secret_key_is_given
from memoryreview.jobs import leases
from memoryreview.jobs.locks import alone_everywhere
from memoryreview.jobs.models import Job, Status
from memoryreview.mirrors.models import Link, Upload
from memoryreview.operations import archive
from memoryreview.operations.backup import FORMAT, Header, Section, secret_key_mark
from memoryreview.operations.encoding import require_utf8
from memoryreview.operations.tables import LEFT_OUT, Table, batches, columns_of, tables_after, unknown_to, write_rows
from memoryreview.review.verify import verify_all
from memoryreview.stores import search_index
from memoryreview.stores.models import Store, Version

# All that anyone has done hangs from these. A server that has only been started has rows in other tables alone.
_ROOTS = ("audit_event", "accounts_user", "accounts_agent", "stores_store")
_UPLOAD_LOST = "The server was restored from a backup, which does not hold waiting uploads. Upload the files again."


@dataclass(frozen=True)
class Restored:
    header: Header
    sha256: str
    rows: int
    stores: int
    links: int
    faults: list[str]

    @property
    def has_same_secret_key(self) -> bool:
        is_adopted = bool(self.header.secret_key) and not secret_key_is_given()
        return is_adopted or self.header.secret_key_mark == secret_key_mark()


def restore(actor: Actor, stream: IO[bytes], *, despite_faults: bool = False) -> Restored:
    require_admin(actor)
    require_utf8()
    sha256 = archive.check(stream)
    with archive.lines(stream) as lines:
        header = _header(next(lines, b""))
        with _all_or_nothing():
            tables = _prepare_tables(header)
            rows = _fill(tables, lines)
            call_command("migrate", verbosity=0, skip_checks=True)
            if connection.vendor == "postgresql":
                connection.cursor().execute("ANALYZE")
            if (faults := verify_all(actor)) and not despite_faults:
                raise Invalid(
                    f"The backup's history does not verify, so nothing was restored. The first fault: {faults[0]}. "
                    "If there is no better backup, add --despite-faults."
                )
            _index_files()
            _settle_jobs()
            if header.secret_key:
                adopt_secret_key(settings.HOME, header.secret_key)
            return Restored(
                header, sha256, rows, Store.objects.filter(deleted_at=None).count(), Link.objects.count(), faults
            )


def _header(line: bytes) -> Header:
    try:
        if msgspec.json.decode(line, type=dict).get("memoryreview_backup", 0) > FORMAT:
            raise Invalid("This backup is from a later release. Upgrade memoryreview, then restore it.")
        return msgspec.json.decode(line, type=Header)
    except (msgspec.DecodeError, TypeError):
        raise Invalid(archive.NOT_A_BACKUP) from None


@contextmanager
def _all_or_nothing() -> Iterator[None]:
    """Both databases can roll back the making of tables, so not even a killed restore leaves any."""
    is_sqlite = connection.vendor == "sqlite"
    with alone_everywhere():
        if is_sqlite and not connection.introspection.table_names():
            db.fetch("PRAGMA journal_mode=WAL", [])
        # SQLite changes tables only with its checks off, and cannot turn them off inside a transaction.
        with connection.constraint_checks_disabled() if is_sqlite else nullcontext(), transaction.atomic():
            yield


def _prepare_tables(header: Header) -> dict[str, Table]:
    """Empty, and as they were in the release that made the backup. Later migrations run once the rows are in."""
    executor = MigrationExecutor(connection)
    loader, quoted = executor.loader, connection.ops.quote_name
    if unknown := unknown_to(loader, header.migrations):
        raise Invalid(
            f"This backup is from release {header.release} and has migration {unknown[0]}, which this release lacks. "
            "Upgrade memoryreview, then restore it."
        )
    roots = sorted(set(_ROOTS).intersection(connection.introspection.table_names()))
    with connection.cursor() as cursor:
        if roots and connection.vendor == "postgresql":
            # Otherwise a running server could add data after the look below.
            cursor.execute(f"LOCK TABLE {', '.join(roots)} IN EXCLUSIVE MODE")
        if any(db.fetch(f"SELECT 1 FROM {name} LIMIT 1", []) for name in roots):
            raise Conflict(
                "This installation holds data already, and restore never overwrites any. "
                "Point MEMORYREVIEW_HOME at a new folder, or DATABASE_URL at an empty database."
            )
        if set(loader.applied_migrations) - set(header.migrations):
            raise Conflict("This database was set up by a later release than the backup's. Restore into an empty one.")
        latest = loader.graph.leaf_nodes()
        steps = [
            step for step in executor.migration_plan(latest) if (step[0].app_label, step[0].name) in header.migrations
        ]
        executor.migrate(latest, steps)
        if connection.vendor == "postgresql":
            # Rows come in any order, and a migration leaves the foreign keys that it adds to be checked at once.
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")
        tables = tables_after(loader, header.migrations)
        for name in tables:
            cursor.execute(f"DELETE FROM {quoted(name)}")
    return tables


def _fill(tables: dict[str, Table], lines: Iterator[bytes]) -> int:
    missing, count = set(tables) - set(LEFT_OUT), 0
    section = Section("", [])

    def rows_of(group: Iterator[list[Any]]) -> Iterator[list[Any]]:
        nonlocal count
        for row in group:
            if len(row) != len(section.columns):
                raise Invalid(archive.NOT_A_BACKUP)
            count += 1
            yield row

    decoded: Iterator[Any] = map(msgspec.json.Decoder(Section | list[Any]).decode, lines)
    try:
        for kind, group in groupby(decoded, type):
            if kind is list:
                write_rows(tables[section.table], section.columns, rows_of(group))
                continue
            for section in group:
                if section.table not in tables or set(section.columns) != set(columns_of(tables[section.table])):
                    raise Invalid(f"The backup's table {section.table} does not fit this release's migrations.")
                missing.discard(section.table)
        section = Section("", [])
        if missing:
            raise Invalid(f"The backup lacks the table {min(missing)}.")
        connection.check_constraints()
    except (msgspec.DecodeError, KeyError):
        raise Invalid(archive.NOT_A_BACKUP) from None
    except (DataError, IntegrityError) as error:
        raise Invalid(
            f"This database refuses the backup's rows{section.table and f' of {section.table}'}: {error}"
        ) from None
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)
    return count


def _index_files() -> None:
    """Each database has its own kind of search index, so a backup holds none."""
    for store in Store.objects.all():
        search_index.remove_store(store)
        heads = Version.objects.filter(id__in=store.memories.exclude(path=None).values("head_id"))
        for versions in batches(heads.order_by("number").iterator(200)):
            for version in versions:
                version.previous = None  # So that it is indexed as new. It is not saved.
            search_index.update(store, versions)


def _settle_jobs() -> None:
    leases.fail(Job.objects.filter(kind=Upload.KIND), _UPLOAD_LOST)
    # As if their workers had been killed: the next one takes them over.
    Job.objects.filter(status=Status.RUNNING).update(lease_until=timezone.now())
