"""The worker that takes word of jobs from Redis."""

from collections.abc import Callable

from celery.signals import worker_ready
from django.db import close_old_connections, connection
from django.utils import timezone

from memoryreview.jobs import broker
from memoryreview.jobs.leases import due
from memoryreview.jobs.presence import BEAT
from memoryreview.worker.clock import start_clock
from memoryreview.worker.running import run_job


def work(concurrency: int, when_ready: Callable[[], None]) -> None:
    def start_threads(**_: object) -> None:
        start_clock(_sweep)
        when_ready()

    app = broker.celery_app()
    app.task(name=broker.TASK)(_run)
    worker_ready.connect(start_threads)
    connection.close()
    app.worker_main(["--quiet", "worker", f"--concurrency={concurrency}", "--without-mingle", "--without-gossip"])


def _run(job_id: str) -> None:
    close_old_connections()
    run_job(job_id)


def _sweep() -> None:
    """Announces again the jobs whose message was lost or whose worker died."""
    for job_id in due().filter(created_at__lt=timezone.now() - BEAT).values_list("id", flat=True):
        broker.send(job_id)
