import signal
import sys

import click
from django.conf import settings
from django.db import connection

from memoryreview.cli.common import prepare_database
from memoryreview.cli.processes import end_with
from memoryreview.errors import Invalid
from memoryreview.jobs.locks import let_go_when_frozen


@click.command()
@click.option("--concurrency", default=2, type=click.IntRange(1), show_default=True, help="Jobs at once.")
@click.option("--folders", is_flag=True, help="With PostgreSQL: the linked folders are on this machine, so sync them.")
@click.option("--parent", type=int, hidden=True)
def worker(concurrency: int, folders: bool, parent: int | None) -> None:
    """With REDIS_URL it is a Celery worker; without, it watches the database. Run as many as you like."""
    from memoryreview.worker.links import start_watching

    if parent:
        end_with(parent)
    prepare_database()
    connection.close()
    let_go_when_frozen()
    # On another machine, the same path could be missing or hold something else.
    start_watching(folders or bool(parent) or connection.vendor == "sqlite")
    if settings.REDIS_URL:
        from memoryreview.worker import celery

        celery.work(concurrency)
    else:
        from memoryreview.worker import embedded

        # Exiting by exception hands running jobs back to the queue at once.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: sys.exit(0))
        embedded.work(concurrency, is_restarted=bool(parent))


@click.command()
def beat() -> None:
    """It tells the workers when scheduled dreams, notices and clean-ups are due. A second one does no harm."""
    if not settings.REDIS_URL:
        raise Invalid("beat needs REDIS_URL. Without Redis, the worker keeps the schedules itself.")
    from memoryreview.worker.celery import keep_time

    keep_time()
