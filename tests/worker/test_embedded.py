import threading
from types import SimpleNamespace

import pytest

from memoryreview.jobs.models import Job
from memoryreview.mirrors.models import Link
from memoryreview.worker import embedded, links
from tests.support.services import wait_for


class Stopped(BaseException):
    pass


@pytest.fixture
def db(committing_db):
    """In place of the usual one."""


@pytest.fixture
def work(db, monkeypatch):
    """Runs the worker, with `job` for every job's work. `rest` stands for its pauses. False if that stopped it."""

    def run(job, rest, is_restarted=False):
        monkeypatch.setattr(embedded, "start_clock", lambda chores: None)
        monkeypatch.setattr(embedded, "run_claimed", job)
        monkeypatch.setattr(embedded, "time", SimpleNamespace(sleep=rest, monotonic=embedded.time.monotonic))
        try:
            embedded.work(2, is_restarted=is_restarted)
        except Stopped:
            return False
        return True

    return run


def statuses():
    return dict(Job.objects.values_list("id", "status"))


def finish(lease):
    with lease.finishing():
        pass


def test_a_long_job_holds_up_only_its_own_lane_and_is_handed_back_at_a_stop(work):
    for name, lane in (("long", "one"), ("behind it", "one"), ("short", "two")):
        Job.objects.create(id=name, lane=lane)
    released = threading.Event()

    def rest(seconds):
        wait_for(lambda: statuses()["short"] == "completed", "the short job")
        assert statuses() == {"long": "running", "behind it": "pending", "short": "completed"}
        raise Stopped

    work(lambda lease: released.wait() if lease.job.id == "long" else finish(lease), rest)
    released.set()
    assert statuses() == {"long": "pending", "behind it": "pending", "short": "completed"}


@pytest.mark.parametrize(("is_restarted", "peak", "ends"), [(True, 200, True), (True, 110, False), (False, 200, False)])
def test_it_ends_only_if_a_job_made_it_large_and_it_will_be_restarted(work, monkeypatch, is_restarted, peak, ends):
    Job.objects.create(id="large")
    before, peaks, rests = set(threading.enumerate()), iter([100, peak]), []

    def rest(seconds):
        if rests:
            raise Stopped
        rests.append([thread.join() for thread in set(threading.enumerate()) - before])

    monkeypatch.setattr(embedded, "_peak_memory", lambda: next(peaks))
    monkeypatch.setattr(embedded, "_IDLE_SECONDS", 0)
    assert (work(finish, rest, is_restarted), statuses()) == (ends, {"large": "completed"})


def test_a_link_that_fails_holds_up_no_other(admin, monkeypatch):
    def step(link):
        tried.append(link.id)
        raise ValueError

    def rest(seconds):
        raise Stopped

    for name in "ab":
        Link.objects.create(id=name, store=admin.store, kind=Link.FOLDER, location=name)
    tried = []
    monkeypatch.setattr(links, "time", SimpleNamespace(sleep=rest, monotonic=links.time.monotonic))
    with pytest.raises(Stopped):
        links._repeat(Link.FOLDER, step, 1)
    assert sorted(tried) == ["a", "b"]
