"""What is done by the clock. Every chore is harmless when done twice, and catches up when done late."""

import logging
import threading
import time
from collections.abc import Callable

from django.db import connection

from memoryreview.dreams.batches import discard_batches
from memoryreview.dreams.schedule import start_due_dreams
from memoryreview.jobs.leases import OUTAGE
from memoryreview.jobs.presence import BEAT
from memoryreview.notices.sending import send_due
from memoryreview.redaction.traces import clear_old_traces
from memoryreview.transcripts.keeping import delete_expired_sessions

Chore = Callable[[], object]
SCHEDULED: dict[str, Chore] = {
    chore.__name__: chore
    for chore in (start_due_dreams, delete_expired_sessions, discard_batches, send_due, clear_old_traces)
}

logger = logging.getLogger(__name__)


def start_clock(chores: dict[str, Chore]) -> None:
    """Each has a thread of its own, so that a slow mail server or a locked store holds up no other."""

    def repeat(name: str) -> None:
        while True:
            attempt(name, chores[name])
            time.sleep(BEAT.total_seconds())

    for name in chores:
        threading.Thread(target=repeat, args=[name], daemon=True).start()


def attempt(name: str, chore: Chore) -> None:
    """It holds a connection to the database no longer than it runs."""
    try:
        chore()
    except Exception as error:
        recover(name, error)
    connection.close()


def recover(name: str, error: Exception) -> None:
    if isinstance(error, OUTAGE):
        logger.warning("%s must wait for the database: %s", name, error)
    else:
        logger.error("%s will be tried again", name, exc_info=error)
    connection.close()
