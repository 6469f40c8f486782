"""Runs a job, whichever way word of it arrived."""

import time

from django.utils.module_loading import import_string

from memoryreview.dreams.batches import run_batch
from memoryreview.dreams.models import Batch, Dream, Mode
from memoryreview.dreams.run import Run
from memoryreview.jobs.leases import Lease
from memoryreview.jobs.models import Job
from memoryreview.mirrors.models import Upload
from memoryreview.mirrors.uploads import discard_finished_uploads, run_upload

# By name, because each compiles many patterns that only its own work needs.
_MODES = {
    Mode.LEARN: "memoryreview.wiki.compiling.learn_and_compile",
    Mode.CHECK: "memoryreview.trust.checking.check_notes",
    Mode.WIKI: "memoryreview.wiki.compiling.compile_wiki",
    Mode.SCORE: "memoryreview.questions.running.run_questions",
}


def _dream(lease: Lease) -> None:
    run = Run(lease)
    import_string(_MODES[Mode(run.dream.mode)])(run)


_WORK = {Dream.KIND: _dream, Batch.KIND: run_batch, Upload.KIND: run_upload}


def run_job(job_id: str) -> bool:
    """False if the job is not to be had: finished, running elsewhere, or behind another in its lane."""
    if lease := Lease.claim(job_id):
        run_claimed(lease)
    return bool(lease)


def run_claimed(lease: Lease) -> None:
    lease.run(_WORK[lease.job.kind])
    discard_finished_uploads()


def see_through(job: Job) -> None:
    """Runs the job here, or waits for the worker that got to it first."""
    while job.active:
        if not run_job(job.id):
            time.sleep(0.1)
        job.refresh_from_db()
