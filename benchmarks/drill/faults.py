"""The faults. Each returns whether it was seen to strike, and only those that did are counted."""

import random
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue
from statistics import median

import psutil
from celery import Celery
from kombu.exceptions import OperationalError

from benchmarks.drill import disks
from benchmarks.drill.programs import happens, send
from benchmarks.drill.site import Site
from benchmarks.drill.traffic import Traffic

_AIMING_SECONDS = 20


class Faults:
    def __init__(self, site: Site, traffic: Traffic, seed: int) -> None:
        self.site, self.traffic, self.random = site, traffic, random.Random(seed)
        self.kinds: dict[str, Callable[[], bool]] = {
            "kill -9 a web process": self.kill_web,
            "kill -9 a web process in mid-apply": self.kill_applying_web,
            "kill -9 a worker": self.kill_worker,
            "kill -9 a worker that waits for the model": self.kill_asking_worker,
            "freeze a worker past its lease": self.freeze_worker,
            "deliver a job twice": self.resend_jobs if site.team else self.race_for_a_job,
        }
        if disks.method(site):
            self.kinds[f"fill the disk ({disks.method(site)})"] = self.fill_disk
        if site.team:
            self.kinds |= {
                "kill -9 Redis, and lose its messages": lambda: self._take_down("redis", signal.SIGKILL),
                "restart PostgreSQL": lambda: self._take_down("postgresql", signal.SIGINT),
                "kill -9 PostgreSQL": lambda: self._take_down("postgresql", signal.SIGKILL),
            }

    def _take_down(self, name: str, how: int) -> bool:
        program = self.site.programs[name]
        with program.lock:
            was_up = bool(program.family())
            program.stop(how)
            time.sleep(self.random.uniform(0, 1))
        return was_up

    def kill_web(self) -> bool:
        return self._take_down(self.random.choice(self.site.webs), signal.SIGKILL)

    def kill_applying_web(self) -> bool:
        """It has struck if the apply got no answer."""
        site, tally, ports = self.site, self.traffic.tally, SimpleQueue[int]()
        webs = {port: site.programs[name] for name, port in zip(site.webs, site.web_ports, strict=True)}
        # Listed beforehand, because an apply takes only milliseconds.
        families = {port: web.family() for port, web in webs.items()}
        unanswered, usual = tally.unanswered["apply"], median(tally.seconds["apply"][-9:] or [0.01])
        tally.when_sending = lambda what, port: what == "apply" and ports.put(port)
        with suppress(Empty):
            port = ports.get(timeout=_AIMING_SECONDS)
            time.sleep(self.random.uniform(0.1, 0.9) * usual)
            send(signal.SIGKILL, families[port])
            webs[port].stop()
        return happens(lambda: tally.unanswered["apply"] > unanswered, 1)

    def kill_worker(self) -> bool:
        happens(self._running, _AIMING_SECONDS)
        send(signal.SIGKILL, worker := self.site.worker_process(self.random.choice(self.site.workers)))
        return bool(worker)

    def kill_asking_worker(self) -> bool:
        return bool(self._signal_next_to_ask(signal.SIGKILL))

    def freeze_worker(self) -> bool:
        """It has struck once the other worker has taken a job over. The frozen one then wakes, and goes on."""

        def was_taken_over() -> bool:
            # Which job is its own is unknown, so none may be left as it was.
            attempts = dict(self.site.peek("SELECT id, attempt FROM jobs_job WHERE attempt > 1"))
            taken = any(attempts.get(job, 0) > attempt for job, attempt in before.items())
            return taken and not before.items() & self._running().items()

        frozen = self._signal_next_to_ask(signal.SIGSTOP)
        try:
            before = self._running()
            # The other worker may be busy. On SQLite, it may also be waiting for a lock that the frozen one holds.
            return bool(frozen) and happens(was_taken_over, 60 if self.site.team else 10)
        finally:
            send(signal.SIGCONT, frozen)

    def _running(self) -> dict[str, int]:
        return dict(self.site.peek("SELECT id, attempt FROM jobs_job WHERE status = 'running'"))

    def _signal_next_to_ask(self, how: int) -> list[psutil.Process]:
        first, struck = threading.Lock(), []

        def strike(name: str) -> None:
            if first.acquire(blocking=False):
                send(how, worker := self.site.worker_process(name))
                struck.append(worker)

        for name in self.site.workers:
            self.site.models[name].when_asked = lambda name=name: strike(name)
        happens(lambda: struck, _AIMING_SECONDS)
        if first.acquire(blocking=False):
            return []
        happens(lambda: struck, _AIMING_SECONDS)
        return struck[0]

    def resend_jobs(self) -> bool:
        """The newest, whether they are waiting, running or over."""
        jobs = self.site.peek("SELECT id FROM jobs_job ORDER BY created_at DESC LIMIT 5")
        with suppress(OperationalError), Celery(broker=self.site.env["REDIS_URL"], set_as_current=False) as app:
            for (job,) in jobs * 2:
                app.send_task("memoryreview.run_job", [job], queue="memoryreview")
            return bool(jobs)
        return False

    def race_for_a_job(self) -> bool:
        """There are no messages without Redis, so two commands and the workers all go for the same dream."""
        store = self.random.choice(list(self.traffic.keys))
        with ThreadPoolExecutor() as pool:
            commands = list(pool.map(lambda _: self.site.run("dream", "--store", store), range(2)))
        return any(command.returncode == 0 for command in commands)

    def fill_disk(self) -> bool:
        """It has struck once a request has been refused."""
        statuses = self.traffic.tally.statuses
        with disks.full(self.site, room=self.random.randrange(200_000)):
            refused = statuses[503] + statuses[500]
            has_struck = happens(lambda: statuses[503] + statuses[500] > refused, _AIMING_SECONDS)
            time.sleep(self.random.uniform(0, 2))
        return has_struck
