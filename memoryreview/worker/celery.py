"""The worker that takes word of jobs from Redis, and the beat that tells workers when a chore is due."""

from datetime import timedelta
from functools import partial

from django.conf import settings
from django.utils import timezone

from memoryreview.jobs import broker
from memoryreview.jobs.leases import next_up
from memoryreview.jobs.models import Job
from memoryreview.jobs.presence import BEAT, beat, take_turn
from memoryreview.worker.clock import SCHEDULED, Chore, attempt, start_clock
from memoryreview.worker.running import run_job

_CHORE_TASK = "memoryreview.do_chore"
_STAND_IN_AFTER = 3 * BEAT
_SWEPT_AT_ONCE = 50


def work(concurrency: int) -> None:
    app = broker.celery_app(settings.REDIS_URL)
    app.task(name=broker.TASK)(_job_task)
    app.task(name=_CHORE_TASK)(_chore_task)
    # Where there is no beat, or its word waits behind long jobs, the workers stand in for it.
    overdue: dict[str, Chore] = {name: partial(_in_turn, name, c, _STAND_IN_AFTER) for name, c in SCHEDULED.items()}
    start_clock({"beat": beat, "sweep": partial(_in_turn, "sweep", sweep, BEAT / 2), **overdue})
    # Threads, because a forked process would inherit the locks that the clock and the links hold at that moment.
    options = ["--pool=threads", f"--concurrency={concurrency}", "--without-mingle", "--without-gossip"]
    app.worker_main(["--quiet", "worker", "--without-heartbeat", *options])


def keep_time() -> None:
    app, seconds = broker.celery_app(settings.REDIS_URL), BEAT.total_seconds()
    app.conf.beat_schedule = {name: {"task": _CHORE_TASK, "args": [name], "schedule": seconds} for name in SCHEDULED}
    # What is due is in the database, so the scheduler needs no file.
    app.Beat(scheduler="celery.beat:Scheduler", quiet=True).run()


def sweep() -> None:
    """Announces again the jobs whose message was lost or whose worker died."""
    waiting = next_up().filter(created_at__lt=timezone.now() - BEAT)
    broker.send(list(waiting.values_list("id", flat=True)[:_SWEPT_AT_ONCE]))


def _job_task(job_id: str) -> None:
    def run() -> None:
        # Word of the next in its lane came while the lane was busy.
        lane = Job.objects.filter(id=job_id).values_list("lane", flat=True).first()
        if run_job(job_id):
            broker.send(list(next_up().filter(lane=lane).values_list("id", flat=True)))

    attempt(f"Job {job_id}", run)


def _chore_task(name: str) -> None:
    attempt(name, lambda: _in_turn(name, SCHEDULED[name], BEAT / 2))


def _in_turn(name: str, chore: Chore, gap: timedelta) -> None:
    if take_turn(name, gap):
        chore()
