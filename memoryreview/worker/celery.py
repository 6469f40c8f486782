"""The worker that takes word of jobs from Redis."""

import logging
import threading
import time
from datetime import timedelta

from celery.signals import worker_ready
from django.db import DatabaseError, close_old_connections, connection
from django.utils import timezone

from memoryreview.jobs import broker
from memoryreview.jobs.leases import due
from memoryreview.worker.running import run_job

_SWEEP = timedelta(seconds=10)

logger = logging.getLogger(__name__)


def work(concurrency: int) -> None:
    app = broker.celery_app()
    app.task(name=broker.TASK)(_run)
    worker_ready.connect(_start_sweeping)
    connection.close()
    app.worker_main(["--quiet", "worker", f"--concurrency={concurrency}", "--without-mingle", "--without-gossip"])


def _run(job_id: str) -> None:
    close_old_connections()
    run_job(job_id)


def _start_sweeping(**_: object) -> None:
    threading.Thread(target=_sweep, daemon=True).start()


def _sweep() -> None:
    """Announces again the jobs whose message was lost or whose worker died."""
    while True:
        try:
            for job_id in due().filter(created_at__lt=timezone.now() - _SWEEP).values_list("id", flat=True):
                broker.send(job_id)
        except DatabaseError as error:
            logger.warning("The sweep is waiting for the database: %s", error)
        connection.close()
        time.sleep(_SWEEP.total_seconds())
