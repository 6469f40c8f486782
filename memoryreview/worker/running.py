"""Runs a job, whichever way word of it arrived."""

import gc
import time

from memoryreview.dreams.dreaming import run_dream
from memoryreview.dreams.models import Dream
from memoryreview.jobs.leases import Lease
from memoryreview.jobs.models import Job
from memoryreview.mirrors.models import Upload
from memoryreview.mirrors.uploads import discard_finished_uploads, run_upload


def _dream(lease: Lease) -> None:
    from memoryreview.dreams.local.engine import dream  # Compiles many patterns, which only a dream needs.

    # A dream builds millions of small objects that live to its end; collecting at the usual rate only slows it.
    gc.set_threshold(100_000)
    run_dream(lease, dream)


_WORK = {Dream.KIND: _dream, Upload.KIND: run_upload}


def run_job(job_id: str) -> bool:
    """False if the job is not to be had: finished, running elsewhere, or behind another in its lane."""
    if not (lease := Lease.claim(job_id)):
        return False
    lease.run(_WORK[lease.job.kind])
    discard_finished_uploads()
    return True


def see_through(job: Job) -> None:
    """Runs the job here, or waits for the worker that got to it first."""
    while job.active:
        if not run_job(job.id):
            time.sleep(0.1)
        job.refresh_from_db()
