"""A worker holds a job by an expiring lease. The attempt number fences off one that comes back too late."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.db import IntegrityError, InterfaceError, InternalError, OperationalError, connection
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from memoryreview import db
from memoryreview.errors import Refusal
from memoryreview.jobs.models import ACTIVE, Job, Status

LEASE = timedelta(seconds=settings.LEASE_SECONDS)
MAX_ATTEMPTS = 3
_REPORT_SECONDS = 0.2
OUTAGE = (OperationalError, InterfaceError, InternalError)
"""The database is away, full or read-only, or has ended a silent transaction. That is no fault of the job's."""

logger = logging.getLogger(__name__)


class LeaseLost(Exception):
    """The job was cancelled or given to another worker."""


def due() -> QuerySet[Job]:
    abandoned = Q(status=Status.RUNNING, lease_until__lt=timezone.now())
    return Job.objects.filter(Q(status=Status.PENDING) | abandoned).order_by("created_at")


def next_up() -> QuerySet[Job]:
    """In each lane, the one job that is worth a worker's look: an abandoned one, or else the oldest if none runs."""
    lane = Job.objects.filter(lane=OuterRef("lane"))
    ahead = Q(status=Status.RUNNING) | Q(status=Status.PENDING, created_at__lt=OuterRef("created_at"))
    return due().filter(Q(status=Status.RUNNING) | ~Exists(lane.filter(ahead)))


def cancel(job: Job) -> bool:
    with db.writing():
        return bool(Job.objects.filter(pk=job.pk, status__in=ACTIVE).update(**_ended(Status.CANCELED)))


def fail(jobs: QuerySet[Job], why: str) -> None:
    """A worker that is running one finds its lease gone."""
    with db.writing():
        jobs.filter(status__in=ACTIVE).update(**_ended(Status.FAILED, why))


def _ended(status: Status, error: str = "") -> dict[str, object]:
    return {"status": status, "error": error, "ended_at": timezone.now(), "lease_until": None}


class Lease:
    def __init__(self, job: Job) -> None:
        self.job = job
        self._progress, self._reported_at = ("", 0, 0), 0.0
        self._mine = Job.objects.filter(pk=job.pk, attempt=job.attempt, status=Status.RUNNING)

    @classmethod
    def claim(cls, job_id: str) -> "Lease | None":
        now = timezone.now()
        running = {"status": Status.RUNNING, "attempt": F("attempt") + 1, "lease_until": now + LEASE, "started_at": now}
        try:
            with db.writing():
                return cls(Job.objects.get(pk=job_id)) if due().filter(pk=job_id).update(**running) else None
        except IntegrityError:
            return None  # Its lane is busy.

    def run(self, work: Callable[["Lease"], None]) -> None:
        """`work` ends with `finishing`. Whatever else ends it, the job records no success."""
        try:
            if self.job.attempt > MAX_ATTEMPTS:
                raise Refusal(f"It was interrupted {MAX_ATTEMPTS} times.")
            with self._renewing():
                work(self)
        except LeaseLost:
            pass
        except Refusal as refusal:
            logger.warning("Job %s failed, and its page says why: %s", self.job.id, refusal)
            self._update(**_ended(Status.FAILED, str(refusal)))
        except OUTAGE as error:
            # Its lease is left to run out, so that a short outage does not use up every attempt.
            logger.warning("Job %s will be tried again: %s", self.job.id, error)
            connection.close()
        except Exception:
            logger.exception("Job %s failed", self.job.id)
            self._update(**_ended(Status.FAILED, "An unexpected error; the server's log has the details."))
        except BaseException:
            self.hand_back()
            raise

    def hand_back(self) -> None:
        """So that the next worker need not wait for the lease to run out."""
        self._update(status=Status.PENDING, lease_until=None)

    def report(self, step: str, done: int, total: int) -> None:
        is_new_step, self._progress = step != self._progress[0], (step, done, total)
        if is_new_step or time.monotonic() - self._reported_at > _REPORT_SECONDS:
            self._reported_at = time.monotonic()
            if not self._update(step=step, done=done, total=total):
                raise LeaseLost

    def report_again(self) -> None:
        """For a long wait, so that it still ends when the job is cancelled."""
        self.report(*self._progress)

    def end_with(self, job_id: str) -> None:
        """From here on, this lease is lost once that other job has ended."""
        self._mine = self._mine.filter(Exists(Job.objects.filter(pk=job_id, status__in=ACTIVE)))

    def held(self) -> bool:
        return self._mine.exists()

    def confirm(self) -> None:
        if not self.held():
            raise LeaseLost

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """What is written inside commits together with the job's success, or not at all."""
        with db.writing():
            yield
            if not self._update(**_ended(Status.COMPLETED)):
                raise LeaseLost

    def _update(self, **fields: object) -> bool:
        with db.writing():
            return bool(self._mine.update(**fields))

    @contextmanager
    def _renewing(self) -> Iterator[None]:
        finished = threading.Event()

        def renew() -> None:
            while not finished.wait(LEASE.total_seconds() / 4):
                try:
                    self._update(lease_until=timezone.now() + LEASE)
                except OUTAGE as error:
                    logger.warning("Could not renew the lease on %s: %s", self.job.id, error)
                finally:
                    connection.close()

        threading.Thread(target=renew, daemon=True).start()
        try:
            yield
        finally:
            finished.set()
