"""The worker that needs no broker: it watches the job table, and keeps the schedules itself."""

import time
from typing import NoReturn

from memoryreview.jobs.leases import next_up
from memoryreview.jobs.presence import beat
from memoryreview.worker.clock import SCHEDULED, recover, start_clock
from memoryreview.worker.running import run_job

_POLL_SECONDS = 0.15


def work() -> NoReturn:
    start_clock({"beat": beat, **SCHEDULED})
    while True:
        try:
            if not any(run_job(job_id) for job_id in list(next_up().values_list("id", flat=True)[:50])):
                time.sleep(_POLL_SECONDS)
        except Exception as error:
            recover("The worker", error)
            time.sleep(1)
