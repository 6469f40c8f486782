"""What a worker does by the clock, beside whatever job it is running."""

import logging
import threading
import time
from collections.abc import Callable

from django.db import connection

from memoryreview.dreams.schedule import start_due_dreams
from memoryreview.jobs.presence import BEAT, beat
from memoryreview.transcripts.keeping import delete_expired_sessions

logger = logging.getLogger(__name__)


def start_clock(*more_chores: Callable[[], None]) -> None:
    def tick() -> None:
        while True:
            for chore in (beat, start_due_dreams, delete_expired_sessions, *more_chores):
                try:
                    chore()
                except Exception:
                    logger.exception("%s will be tried again", chore.__name__)
                    connection.close()
            time.sleep(BEAT.total_seconds())

    threading.Thread(target=tick, daemon=True).start()
