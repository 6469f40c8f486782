"""The worker that needs no broker: it watches the job table."""

import logging
import time
from typing import NoReturn

from django.db import DatabaseError, connection

from memoryreview.jobs.leases import due
from memoryreview.worker.clock import start_clock
from memoryreview.worker.running import run_job

_POLL_SECONDS = 0.15

logger = logging.getLogger(__name__)


def work() -> NoReturn:
    start_clock()
    while True:
        try:
            if not any(run_job(job_id) for job_id in list(due().values_list("id", flat=True)[:50])):
                time.sleep(_POLL_SECONDS)
        except DatabaseError as error:
            logger.warning("The worker is waiting for the database: %s", error)
            connection.close()
            time.sleep(1)
