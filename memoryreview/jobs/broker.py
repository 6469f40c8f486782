"""With Redis, tells Celery's workers of a job. Without it, the embedded worker finds the row by itself."""

import logging
from collections.abc import Iterable
from functools import cache
from typing import Any

from django.conf import settings
from django.db import transaction

from memoryreview.jobs.models import Job

TASK = "memoryreview.run_job"
QUEUE = "memoryreview"

logger = logging.getLogger(__name__)


@cache
def celery_app(url: str) -> Any:
    from celery import Celery  # Slow to import, and the embedded set-up never needs it.

    # Celery's Django fixup would put the working folder on the import path.
    app = Celery("memoryreview", broker=url, fixups=[])
    app.conf.update(
        task_default_queue=QUEUE,
        task_ignore_result=True,
        task_publish_retry=False,
        broker_transport_options={"max_retries": 0, "socket_connect_timeout": 2, "socket_timeout": 2},
        broker_connection_max_retries=None,
        worker_disable_prefetch=True,
        # The acknowledgement wakes the worker's loop. Without it, a thread that is free idles for up to a second.
        task_acks_late=True,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
    )
    return app


def announce(job: Job) -> None:
    if settings.REDIS_URL:
        transaction.on_commit(lambda: send([job.id]))


def send(job_ids: Iterable[str]) -> None:
    for job_id in job_ids:
        try:
            celery_app(settings.REDIS_URL).send_task(TASK, [job_id])
        except Exception as error:
            logger.warning("Job %s waits for the workers' next sweep: %s", job_id, error)
            return
