import json
import threading
import time
from datetime import timedelta

import pytest
from django.utils import timezone

from memoryreview.db import fetch
from memoryreview.jobs import broker, leases
from memoryreview.jobs.leases import Lease, LeaseLost
from memoryreview.jobs.models import Job, Turn
from memoryreview.jobs.presence import take_turn
from memoryreview.worker.celery import sweep
from tests.support.claude import QUIET
from tests.support.installation import COMMAND
from tests.support.services import running, wait_for

HOUR = timedelta(hours=1)


@pytest.fixture
def db(committing_db):
    """In place of the usual one."""


@pytest.fixture
def job(db):
    def add(name, lane="one", hours_old=1, **fields):
        return Job.objects.create(id=name, lane=lane, created_at=timezone.now() - hours_old * HOUR, **fields)

    return add


def test_a_sweep_announces_what_each_lane_waits_for_and_nothing_else(job, monkeypatch):
    now, sent = timezone.now(), []
    monkeypatch.setattr(broker, "send", sent.extend)
    job("lost", hours_old=3)
    job("behind the lost one")
    job("abandoned", "two", 2, status="running", lease_until=now - HOUR)
    job("behind the abandoned one", "two")
    job("alive", "three", status="running", lease_until=now + HOUR)
    job("behind the live one", "three")
    job("just announced", "four", 0)
    job("over", "five", status="completed")
    sweep()
    assert sent == ["lost", "abandoned"]


def test_a_worker_that_comes_back_too_late_commits_nothing(job):
    slow = Lease.claim(job("slow").id)
    assert Lease.claim("slow") is None
    Job.objects.update(lease_until=timezone.now() - HOUR)
    second = Lease.claim("slow")
    with pytest.raises(LeaseLost), slow.finishing():
        job("its result", "two")
    assert (second.held(), Job.objects.count()) == (True, 1)


def test_an_outage_leaves_a_job_to_be_tried_again_but_not_for_ever(db, settings):
    def work(lease):
        with lease.finishing():
            if settings.ON_POSTGRESQL:  # It wakes to find that its transaction was ended.
                fetch("SELECT set_config('idle_in_transaction_session_timeout', '1ms', true)", [])
                time.sleep(0.2)
            else:  # The database is full.
                fetch("PRAGMA max_page_count = 1", [])
            Job.objects.update(error="x" if settings.ON_POSTGRESQL else "Large. " * 1_000_000)

    Job.objects.create(id="unlucky")
    statuses = []
    while lease := Lease.claim("unlucky"):
        lease.run(work)
        statuses.append(Job.objects.get().status)
        Job.objects.update(lease_until=timezone.now() - HOUR)
    assert statuses == ["running"] * leases.MAX_ATTEMPTS + ["failed"]


@pytest.mark.parametrize("shift", [-2 * HOUR, 2 * HOUR], ids=["later", "with the clock set back"])
def test_one_worker_has_each_turn(db, shift):
    assert [take_turn(chore, HOUR) for chore in ("mail", "mail", "sweep")] == [True, False, True]
    Turn.objects.update(at=timezone.now() + shift)
    assert [take_turn("mail", HOUR) for _ in range(2)] == [True, False]


def test_workers_that_start_together_migrate_once_and_share_a_scheduled_dreams_batches(
    redis_url, claude, installation, settings
):
    installation.env |= claude.env | {"REDIS_URL": redis_url, "MEMORYREVIEW_LEASE_SECONDS": "3"}
    workers = []
    for name in ("one", "two"):
        # On PostgreSQL they share no folder, as if on two hosts.
        home = {"MEMORYREVIEW_HOME": str(installation.folder / name)} if settings.ON_POSTGRESQL else {}
        started = running([*COMMAND, "worker", "--concurrency=1"], env=installation.env | home)
        workers.append(installation.closing.enter_context(started))
    messages = [{"role": "assistant", "content": f"Step {number}. " * 200} for number in range(130)]
    (installation.folder / "long.json").write_text(json.dumps({"messages": messages}))
    store = installation.run("import", "--store", "s", "long.json")["store_id"]

    together = threading.Barrier(2, timeout=120)
    claude.will("Gathered", *[lambda _: [together.wait(), QUIET["Gathered"]][1]] * 2)
    script = f"""
import time
Policy.objects.create(store_id={store!r}, model_allowed=True, after_sessions=1)
while not Dream.objects.exclude(ended_at=None).exists():
    time.sleep(0.1)
assert Dream.objects.get().status == "completed"
"""
    with running([*COMMAND, "shell", "-c", script], env=installation.env) as waiting:
        wait_for(lambda: waiting.poll() is not None, "the dream", seconds=180)
    asked = [request.text for request in claude.requests]
    assert (waiting.returncode, together.broken, [worker.poll() for worker in workers]) == (0, False, [None, None])
    assert len(asked) == len(set(asked)) > 2
