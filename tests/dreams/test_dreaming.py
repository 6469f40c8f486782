import os
from datetime import timedelta

import pytest
from django.utils import timezone

from memoryreview.audit.actors import operator
from memoryreview.demo.store import open_demo
from memoryreview.dreams.control import start_dream
from memoryreview.dreams.dreaming import learn
from memoryreview.dreams.run import MAX_PROPOSALS, Run
from memoryreview.errors import Forbidden
from memoryreview.jobs.leases import Lease, cancel
from memoryreview.jobs.models import Job
from memoryreview.review.drafts import Draft, FileChange, Kind, Quote
from memoryreview.review.queue import pending
from memoryreview.review.verify import verify_all
from memoryreview.text.patch import Edit, Patch
from memoryreview.worker.running import see_through
from tests.support.cast import apply_accepted, converse, files, judge, put


def dream_with(access, engine):
    dream = start_dream(access)
    Lease.claim(dream.id).run(lambda lease: learn(Run(lease), engine))
    dream.refresh_from_db()
    return dream


def note(name, *quotes, **parts):
    return Draft(Kind.NEW_FACT, name, "Why.", (FileChange(f"/{name}.md", Patch.between("", name)),), quotes, **parts)


def learn_every_turn(snapshot, report):
    return [
        note(turn.content, Quote(turn.content, transcript.id, position))
        for transcript in snapshot.transcripts()
        for position, turn in enumerate(transcript.turns)
        if position >= transcript.unread_from
    ]


def test_the_demo_is_a_real_dream_and_a_second_one_finds_nothing(db):
    access, dream = open_demo(operator())
    see_through(dream)
    assert {proposal.kind for proposal in pending(access)} >= {"correction", "new_fact", "duplicate", "index"}
    assert dream.dropped == []
    judge(access, "accept", *pending(access))
    assert apply_accepted(access).stale == []
    second = start_dream(access)
    see_through(second)
    assert (second.status, second.proposed) == ("completed", 0)
    assert open_demo(operator())[0].store == access.store
    assert verify_all(operator()) == []


def test_drafts_with_an_invented_quote_or_an_edit_that_does_not_fit_never_reach_the_queue(owner):
    put(owner, {"/a.md": "a\n"})
    session = converse(owner, ("user", "real"))
    misfit = Draft(Kind.EDIT, "misfit", "", (FileChange("/a.md", Patch((Edit(3, 4),))),))
    drafts = [note("invented", Quote("unsaid", session.id)), misfit, note("real", Quote("real", session.id))]
    dream = dream_with(owner, lambda *_: drafts)
    assert [proposal.title for proposal in pending(owner)] == ["real"]
    assert [title for title, _ in dream.dropped] == ["invented", "misfit"]
    assert files(owner) == {"/a.md": "a\n"}


def test_what_the_cap_holds_back_is_counted_and_comes_in_the_next_dream(owner):
    converse(owner, *(("user", f"fact{number}") for number in range(MAX_PROPOSALS + 3)))
    first = dream_with(owner, learn_every_turn)
    assert (first.proposed, first.held_back) == (MAX_PROPOSALS, {"new_fact": 3})
    assert [dream_with(owner, learn_every_turn).proposed for _ in range(2)] == [3, 0]


def test_a_lesson_whose_proposal_went_stale_is_learned_again(owner):
    converse(owner, ("user", "fact"))
    dream_with(owner, learn_every_turn)
    put(owner, {"/fact.md": "in the way"})
    judge(owner, "accept", *pending(owner))
    assert apply_accepted(owner).applied == []
    put(owner, {"/fact.md": None})
    assert dream_with(owner, learn_every_turn).proposed == 1


@pytest.mark.parametrize(("mishap", "status"), [("crash", "failed"), ("cancel", "canceled"), ("expire", "running")])
def test_an_interrupted_dream_records_no_success(owner, mishap, status):
    session = converse(owner, ("user", "fact"))

    def engine(snapshot, report):
        job = Job.objects.get()
        if mishap == "crash":
            raise OSError(os.strerror(28))
        if mishap == "cancel":
            cancel(job)
        else:
            Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
            assert Lease.claim(job.id)
        return learn_every_turn(snapshot, report)

    assert dream_with(owner, engine).status == status
    assert (session.marks.count(), list(pending(owner))) == (0, [])
    assert verify_all(operator()) == []


def test_a_store_has_one_dream_at_a_time_and_one_worker_gets_it(owner, auditor):
    dream = start_dream(owner)
    assert start_dream(owner) == dream
    assert [bool(Lease.claim(dream.id)) for _ in range(2)] == [True, False]
    with pytest.raises(Forbidden):
        start_dream(auditor)


def test_accepting_one_rival_retires_the_other_until_that_is_taken_back(owner):
    dream_with(owner, lambda *_: [note("yes", question="which?"), note("no", question="which?")])
    yes, no = pending(owner)
    for verdict, state in (("accept", "superseded"), ("undo", "pending"), ("reject", "pending")):
        judge(owner, verdict, yes)
        no.refresh_from_db()
        assert no.state == state
