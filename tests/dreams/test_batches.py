"""A large dream's requests, spread over workers. Threads stand in for the other workers here."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from memoryreview.dreams.batches import discard_batches
from memoryreview.dreams.claude import gather
from memoryreview.dreams.claude.sizes import MAX_OUTPUT_TOKENS
from memoryreview.dreams.control import cancel_dream, start_dream
from memoryreview.dreams.ledger import usage_of
from memoryreview.dreams.models import Answer, Batch
from memoryreview.dreams.policy import set_policy
from memoryreview.jobs import broker
from memoryreview.jobs.models import Job
from memoryreview.redaction.versions import redact_version
from memoryreview.worker.running import run_job
from tests.dreams.test_claude import GATHERED, SAID, dream, proposing, unread_count
from tests.support.cast import converse, put
from tests.support.claude import Stop
from tests.support.services import wait_for

BATCHES = 6


@pytest.fixture
def db(committing_db):
    """In place of the usual one, for the cast."""


def elsewhere(function, *arguments):
    try:
        return function(*arguments)
    finally:
        connection.close()


@pytest.fixture
def store(owner, claude, settings, monkeypatch):
    """Each session is a batch, and every message to the workers is lost."""
    settings.REDIS_URL = "unused"
    monkeypatch.setattr(broker, "send", lambda _: None)
    monkeypatch.setattr(gather, "BATCH_CHARACTERS", 1)
    put(owner, {"/calendar.md": "- Meetings last 25 minutes.\n"})
    for number in range(BATCHES):
        converse(owner, ("assistant", f"Slot {number}?"), ("user", SAID), name=f"s{number}")
    set_policy(owner, {"model_allowed": True})
    return owner


@pytest.fixture
def workers(store, monkeypatch):
    """Three more, who hear of every batch twice."""
    with ThreadPoolExecutor(3) as pool:
        sent = []

        def send(ids):
            sent.extend(pool.submit(elsewhere, run_job, each) for each in ids * 2 if each.count("_") > 1)

        monkeypatch.setattr(broker, "send", send)
        yield pool
    assert [future.exception() for future in sent] == [None] * len(sent)


def test_one_worker_alone_does_all_its_batches(store, claude):
    claude.will("Gathered", *[GATHERED] * BATCHES)
    claude.will("Consolidated", proposing())
    job = dream(store)
    assert (job.status, job.proposed, unread_count(store)) == ("completed", 1, 0)
    assert len(claude.asked("Gathered")) == len(claude.asked("Consolidated")[0].rows("observations")) == BATCHES
    assert list(Job.objects.values_list("kind", flat=True)) == ["dream"]


def test_workers_ask_at_the_same_time_and_each_batch_is_paid_for_once(store, claude, workers):
    together = threading.Barrier(3, timeout=60)
    claude.will("Gathered", *[lambda _: [together.wait(), GATHERED][1]] * 3)
    assert (dream(store).status, together.broken, len(claude.asked("Gathered"))) == ("completed", False, BATCHES)


def test_requests_under_way_never_exceed_the_budget_nor_fail_a_dream_that_fits_it(store, claude, workers):
    budget, held = MAX_OUTPUT_TOKENS * 3 // 2, []
    set_policy(store, {"tokens_per_dream": budget})
    job = start_dream(store)

    def answer(_):
        held.append(elsewhere(lambda: sum(usage_of(job.spends.all()).values())))
        return GATHERED

    claude.will("Gathered", *[answer] * BATCHES)
    assert (dream(store).status, len(claude.asked("Gathered"))) == ("completed", BATCHES)
    assert MAX_OUTPUT_TOKENS < max(held) <= budget
    assert {request.body["max_tokens"] for request in claude.asked("Gathered")} == {MAX_OUTPUT_TOKENS}


@pytest.mark.parametrize("stop", ["cancel", "forbid", "redact"])
def test_no_batch_is_sent_or_kept_once_the_dream_is_stopped(store, claude, stop):
    old = store.memories().get().head_id
    put(store, {"/calendar.md": "- Meetings are short.\n"})
    job = start_dream(store)
    stopping = {
        "cancel": lambda: cancel_dream(store.actor, job),
        "forbid": lambda: set_policy(store, {"model_allowed": False}),
        "redact": lambda: redact_version(store, old),
    }
    claude.will("Gathered", lambda _: [elsewhere(stopping[stop]), GATHERED][1])
    run_job(job.id)
    for batch_id in Batch.objects.values_list("id", flat=True):
        run_job(batch_id)
    discard_batches()
    job.refresh_from_db()
    assert (job.status, len(claude.requests)) == ("canceled" if stop == "cancel" else "failed", 1)
    assert (Batch.objects.count(), Answer.objects.count()) == (0, stop == "forbid")


def test_a_dream_that_is_taken_over_joins_its_batches_under_way(store, claude):
    job, may_answer = start_dream(store), threading.Event()
    claude.will("Gathered", lambda _: may_answer.wait(60) and GATHERED)
    with ThreadPoolExecutor(2) as pool:
        slow = pool.submit(elsewhere, run_job, job.id)
        wait_for(lambda: claude.requests, "the first request")
        # Handed back rather than expired, which the first worker's renewal could undo.
        Job.objects.filter(id=job.id).update(status="pending", lease_until=None)
        second = pool.submit(elsewhere, run_job, job.id)
        wait_for(lambda: len(claude.requests) == BATCHES, "the other requests")
        may_answer.set()
    job.refresh_from_db()
    assert (slow.result(), second.result(), job.status, job.attempt) == (True, True, "completed", 2)
    assert len(claude.asked("Gathered")) == BATCHES


def test_a_batch_that_the_model_declines_is_not_asked_again_and_stays_unread(store, claude):
    claude.will("Gathered", Stop("refusal"))
    job = dream(store)
    assert (job.status, len(claude.asked("Gathered")), unread_count(store)) == ("completed", BATCHES, 1)


def test_a_failing_api_is_not_tried_with_every_batch(store, claude):
    claude.will("Gathered", *[401] * 20)
    job = dream(store)
    assert (job.status, "No 401" in job.error, len(claude.requests)) == ("failed", True, 2)
