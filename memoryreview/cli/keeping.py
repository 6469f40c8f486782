"""`backup` and `restore`. Neither sets up the database first, as other commands do."""

import json
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import click
from django.conf import settings
from django.db import connection
from django.utils import timezone

from memoryreview.audit.actors import operator
from memoryreview.cli.common import json_option, visible, wants_json
from memoryreview.errors import Invalid
from memoryreview.home import secret_key_is_given
from memoryreview.operations import restore as restoring
from memoryreview.operations.backup import back_up, new_file
from memoryreview.text.counting import counted

_STREAM = Path("-")
_KEY_INSIDE = "It holds all text and the server's secret key, unencrypted. Guard it as you do the data folder."
_KEY_LEFT_OUT = "It holds all text, unencrypted, but not MEMORYREVIEW_SECRET_KEY. Keep a copy of that elsewhere."


@click.command()
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True))
@json_option
def backup(file: Path, as_json: bool) -> None:
    """The server can keep running. FILE may be a folder, which gets a dated file, or - for standard output."""
    # Exiting by exception removes the unfinished file.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    if file == _STREAM:
        if sys.stdout.isatty():
            raise Invalid("A backup is not text. Give a file's name, or redirect the output.")
        taken = back_up(operator(), sys.stdout.buffer)
        sys.stdout.buffer.flush()
    else:
        if (file := file.expanduser()).is_dir():
            file /= f"memoryreview-{timezone.now():%Y%m%dT%H%M%SZ}.backup"
        with new_file(file) as stream:
            taken = back_up(operator(), stream)
    data = {"file": str(file), **vars(taken), "taken_at": taken.taken_at.isoformat()}
    lines = [
        f"Backed up {counted(taken.rows, 'row')} to {file} ({taken.size / 2**20:,.1f} MB).",
        f"SHA-256 {taken.sha256}",
    ]
    lines.append(_KEY_LEFT_OUT if secret_key_is_given() else _KEY_INSIDE)
    _report(data, lines, err=file == _STREAM)


@click.command()
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True))
@click.option("--despite-faults", is_flag=True, help="Restore even if the history in the backup does not verify.")
@json_option
def restore(file: Path, despite_faults: bool, as_json: bool) -> None:
    """The database may be of either kind, but must hold no data. FILE may be - for standard input."""
    with _seekable(file) as stream:
        done = restoring.restore(operator(), stream, despite_faults=despite_faults)
    taken_at = done.header.taken_at
    lines = [
        f"Restored {counted(done.stores, 'store')} ({counted(done.rows, 'row')}) as of {taken_at:%F %T} UTC.",
        f"SHA-256 {done.sha256}",
        *(done.faults or ["Every chain and all content verify."]),
        "Passwords and agents' keys work as before. Start or restart the server; everyone has to sign in again.",
    ]
    if not done.has_same_secret_key:
        remedy = "Unset MEMORYREVIEW_SECRET_KEY" if done.header.secret_key else "Put it in MEMORYREVIEW_SECRET_KEY"
        lines.append(f"Two-factor and notice channels need the old secret key, and this is another. {remedy}.")
    if done.links:
        lines.append(f"Syncing resumes for {counted(done.links, 'linked place')} once a worker runs.")
        if connection.vendor == "postgresql":
            lines.append("Folders are synced by the worker in `serve`, or by one started with --folders.")
    data = {
        **{name: getattr(done, name) for name in ("sha256", "rows", "stores", "links", "faults")},
        "taken_at": taken_at.isoformat(),
        "same_secret_key": done.has_same_secret_key,
    }
    _report(data, lines)


@contextmanager
def _seekable(file: Path) -> Iterator[IO[bytes]]:
    """A backup is checked to its end before any of it is used, so what comes through a pipe is kept for a while."""
    with click.open_file(str(file.expanduser()), "rb") as stream:
        if stream.seekable():
            yield stream
            return
        with tempfile.TemporaryFile(dir=settings.HOME) as kept:
            shutil.copyfileobj(stream, kept)
            yield kept


def _report(data: object, lines: list[str], *, err: bool = False) -> None:
    click.echo(json.dumps(data) if wants_json() else "\n".join(map(visible, lines)), err=err)
