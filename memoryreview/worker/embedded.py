"""The worker that needs no broker: it watches the job table, and keeps the schedules itself."""

import math
import resource
import threading
import time
from functools import partial

from memoryreview.jobs.leases import Lease, next_up
from memoryreview.jobs.presence import beat
from memoryreview.worker.clock import SCHEDULED, attempt, recover, start_clock
from memoryreview.worker.running import run_claimed

_POLL_SECONDS = 0.15
_IDLE_SECONDS = 10
_GROWTH = 1.5


def work(concurrency: int, *, is_restarted: bool) -> None:
    """Python keeps the memory that a large job took. So a worker that will be restarted ends once it is idle."""
    start_clock({"beat": beat, **SCHEDULED})
    bloated, rest_at = _GROWTH * _peak_memory(), math.inf
    running: dict[threading.Thread, Lease] = {}
    try:
        while running or time.monotonic() < rest_at:
            if len(running) < concurrency and (lease := _claim_next()):
                job = partial(run_claimed, lease)
                thread = threading.Thread(target=attempt, args=[f"Job {lease.job.id}", job], daemon=True)
                running[thread] = lease
                thread.start()
                continue
            time.sleep(_POLL_SECONDS)
            for ended in [thread for thread in running if not thread.is_alive()]:
                del running[ended]
                if is_restarted and _peak_memory() > bloated:
                    rest_at = time.monotonic() + _IDLE_SECONDS
    finally:
        for lease in running.values():
            lease.hand_back()


def _claim_next() -> Lease | None:
    try:
        return next(filter(None, map(Lease.claim, next_up().values_list("id", flat=True)[:50])), None)
    except Exception as error:
        recover("The worker", error)
        time.sleep(1)
        return None


def _peak_memory() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
