"""The worker that needs no broker: it watches the job table, and keeps the schedules itself."""

import math
import resource
import time

from memoryreview.jobs.leases import next_up
from memoryreview.jobs.presence import beat
from memoryreview.worker.clock import SCHEDULED, recover, start_clock
from memoryreview.worker.running import run_job

_POLL_SECONDS = 0.15
_IDLE_SECONDS = 10
_GROWTH = 1.5


def work(*, is_restarted: bool) -> None:
    """Python keeps the memory that a large job took. So a worker that will be restarted ends once it is idle."""
    start_clock({"beat": beat, **SCHEDULED})
    bloated, rest_at = _GROWTH * _peak_memory(), math.inf
    while time.monotonic() < rest_at:
        try:
            if any(run_job(job_id) for job_id in list(next_up().values_list("id", flat=True)[:50])):
                if is_restarted and _peak_memory() > bloated:
                    rest_at = time.monotonic() + _IDLE_SECONDS
            else:
                time.sleep(_POLL_SECONDS)
        except Exception as error:
            recover("The worker", error)
            time.sleep(1)


def _peak_memory() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
