"""Clears what is left of erased text in the data folder."""

import logging
from datetime import timedelta

from django.db import OperationalError, connection, transaction
from django.utils import timezone

from memoryreview import db
from memoryreview.mirrors.uploads import discard_finished_uploads
from memoryreview.redaction.models import Leftover
from memoryreview.stores import search_index

TRACES = (
    "Erased text is still in SQLite's files, because a long read or a full disk kept them from being rewritten. "
    "A running server tries again each minute."
)
_RETRY = timedelta(minutes=1)
_ATTEMPTS, _WAIT_MILLISECONDS = 10, 1000

logger = logging.getLogger(__name__)


def clear_traces() -> None:
    """SQLite keeps old text in the search index's segments, in gaps within its pages, and in its log."""
    transaction.on_commit(discard_finished_uploads)
    if connection.vendor != "sqlite":
        return
    with db.writing():
        if leftovers := list(Leftover.objects.values_list("id", flat=True)):
            Leftover.objects.update(tried_at=timezone.now())
            search_index.purge()
    if leftovers:
        transaction.on_commit(lambda: _rewrite_files(max(leftovers)))


def has_traces() -> bool:
    return Leftover.objects.exists()


def clear_old_traces() -> None:
    """For the worker: what a crash, a full disk or a long read kept a redaction from finishing."""
    if Leftover.objects.filter(tried_at__lt=timezone.now() - _RETRY).exists():
        clear_traces()


def _rewrite_files(up_to: int) -> None:
    try:
        if not _empty_log():
            return
        with db.alone():
            db.fetch("VACUUM", [])
        if _empty_log():
            with db.writing():
                Leftover.objects.filter(id__lte=up_to).delete()
    except OperationalError as error:
        logger.warning("Erased text is still in SQLite's files, which will be tried again: %s", error)


def _empty_log() -> bool:
    """A reader of the old pages holds it up. Short waits let writers through meanwhile."""
    ((usual,),) = db.fetch("PRAGMA busy_timeout", [])
    db.fetch(f"PRAGMA busy_timeout = {_WAIT_MILLISECONDS}", [])
    try:
        for _ in range(_ATTEMPTS):
            with db.alone():
                ((is_busy, *_),) = db.fetch("PRAGMA wal_checkpoint(TRUNCATE)", [])
            if not is_busy:
                return True
        return False
    finally:
        db.fetch(f"PRAGMA busy_timeout = {usual}", [])
