"""Copies the whole database as of one moment, while the server runs."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import IO

import msgspec
from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from django.utils.crypto import salted_hmac

from memoryreview import db
from memoryreview.accounts.people import require_admin
from memoryreview.audit.actors import Actor
from memoryreview.errors import Conflict, Invalid
from memoryreview.home import secret_key_is_given
from memoryreview.operations import archive
from memoryreview.operations.tables import (
    LEFT_OUT,
    Migration,
    Table,
    columns_of,
    read_rows,
    refuse_later_release,
    tables_after,
)

FORMAT = 1


class Header(msgspec.Struct):
    """The first line. Each table follows as a line of `Section`, then a line for each row."""

    memoryreview_backup: int
    release: str
    taken_at: datetime
    database: str
    secret_key: str
    """Empty if the admin keeps it, in MEMORYREVIEW_SECRET_KEY. Second factors and channels are encrypted with it."""
    secret_key_mark: str
    migrations: list[Migration]


class Section(msgspec.Struct):
    table: str
    columns: list[str]


@dataclass
class Taken:
    taken_at: datetime
    rows: int = 0
    size: int = 0
    sha256: str = ""


def secret_key_mark() -> str:
    """Enough to tell whether another key is the same one."""
    return salted_hmac("backup", "", algorithm="sha256").hexdigest()[:8]


def back_up(actor: Actor, stream: IO[bytes]) -> Taken:
    """It changes nothing, not even to migrate, so a new release can copy an old database before upgrading it."""
    require_admin(actor)
    with db.reading():
        loader = MigrationLoader(connection)
        applied = sorted(loader.applied_migrations)
        if not applied:
            raise Invalid("There is no installation here to back up. Check MEMORYREVIEW_HOME and DATABASE_URL.")
        refuse_later_release(loader)
        taken = Taken(timezone.now())
        key = "" if secret_key_is_given() else settings.SECRET_KEY
        release = version("memoryreview")
        header = Header(FORMAT, release, taken.taken_at, connection.vendor, key, secret_key_mark(), applied)
        taken.size, taken.sha256 = archive.write(stream, _chunks(header, tables_after(loader, applied), taken))
    return taken


def _chunks(header: Header, tables: dict[str, Table], taken: Taken) -> Iterator[bytes]:
    as_lines = msgspec.json.Encoder().encode_lines
    yield as_lines([header])
    for name, table in tables.items():
        if name not in LEFT_OUT:
            yield as_lines([Section(name, list(columns_of(table)))])
            for rows in read_rows(table):
                taken.rows += len(rows)
                yield as_lines(rows)


@contextmanager
def new_file(path: Path) -> Iterator[IO[bytes]]:
    """Only its owner can read it, and it gets its name only once it is whole and on the disk."""
    if os.path.lexists(path):
        raise Conflict(f"{path} exists already. Choose another name.")
    if not path.parent.is_dir():
        raise Invalid(f"There is no folder {path.parent}.")
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".memoryreview-", suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as stream:
            yield stream
            stream.flush()
            os.fsync(descriptor)
        Path(draft).rename(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
