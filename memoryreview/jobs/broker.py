"""With Redis, tells Celery's workers of a job. Without it, the embedded worker finds the row by itself."""

import logging
from functools import cache
from typing import Any

from django.conf import settings
from django.db import transaction

from memoryreview.jobs.models import Job

TASK = "memoryreview.run_job"

logger = logging.getLogger(__name__)


@cache
def celery_app() -> Any:
    from celery import Celery  # Slow to import, and the embedded set-up never needs it.

    app = Celery("memoryreview", broker=settings.REDIS_URL)
    app.conf.update(
        task_default_queue="memoryreview",
        task_ignore_result=True,
        task_publish_retry=False,
        broker_transport_options={"max_retries": 0, "socket_connect_timeout": 2},
        worker_prefetch_multiplier=1,
        worker_hijack_root_logger=False,
    )
    return app


def announce(job: Job) -> None:
    if settings.REDIS_URL:
        transaction.on_commit(lambda: send(job.id))


def send(job_id: str) -> None:
    try:
        celery_app().send_task(TASK, [job_id])
    except Exception as error:
        logger.warning("Job %s waits for the workers' next sweep: %s", job_id, error)
