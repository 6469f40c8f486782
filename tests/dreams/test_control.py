from datetime import timedelta

import pytest
from django.utils import timezone

from memoryreview.accounts.models import User
from memoryreview.audit.actors import operator
from memoryreview.dreams.control import start_dream
from memoryreview.dreams.models import Dream, Feed, Policy
from memoryreview.dreams.policy import accept_feed, end_feed, offer_sessions, set_policy
from memoryreview.dreams.schedule import start_due_dreams
from memoryreview.errors import Forbidden, Invalid
from memoryreview.jobs.models import Job
from memoryreview.jobs.presence import beat
from memoryreview.mcp.registry import TOOLS
from memoryreview.review.queue import pending
from memoryreview.stores.access import open_store
from memoryreview.stores.grants import grant
from memoryreview.stores.manage import create_store
from memoryreview.worker.running import see_through
from tests.support.cast import client_of, converse, judge, put

BOILER = ("user", "Remember that the boiler is serviced every September.")
BINS = ("user", "Remember that the bins go out on Monday evenings.")


def tick():
    start_due_dreams()
    for job in Job.objects.all():
        see_through(job)
    return Dream.objects.count()


def test_dreams_start_on_a_schedule(owner):
    assert tick() == 0
    set_policy(owner, {"every_hours": 24})
    assert (tick(), tick()) == (1, 1)
    Job.objects.update(created_at=timezone.now() - timedelta(hours=25))
    assert (tick(), tick()) == (2, 2)
    assert set(Dream.objects.values_list("status", "actor_name")) == {("completed", "the schedule")}


def test_dreams_start_after_so_many_new_sessions(owner):
    set_policy(owner, {"after_sessions": 2})
    counts = []
    for name in "abcde":
        converse(owner, ("user", "hello"), name=name)
        counts.append(tick())
    assert counts == [0, 1, 1, 2, 2]


def test_an_overdue_dream_and_an_absent_worker_show(owner):
    set_policy(owner, {"every_hours": 1})
    Policy.objects.update(changed_at=timezone.now() - timedelta(hours=1))

    def shown():
        html = client_of(owner).get(f"/stores/{owner.store.id}/").text
        return "overdue" in html, "No worker is running" in html

    assert shown() == (True, True)
    beat()
    tick()
    assert shown() == (False, False)


def test_a_dream_on_chosen_sessions_leaves_the_others_unread(owner):
    chosen = converse(owner, BOILER, name="a")
    converse(owner, BINS, name="b")
    for session_ids, word in (([chosen.id], "boiler"), (None, "bins")):
        see_through(dream := start_dream(owner, session_ids))
        assert [word in made.title for made in pending(owner).filter(dream_id=dream.id)] == [True]


def test_a_store_learns_from_another_only_while_both_owners_agree(owner, member):
    lender = create_store(operator(), "lender")
    lending = User.objects.get(id=member("auditor", name="lending").actor.id)
    grant(lender, lending, "owner")
    converse(lender, ("assistant", "Private context."), BOILER, name="Private title")

    def learned():
        see_through(dream := start_dream(owner))
        return dream.proposed

    offer_sessions(open_store(lending.actor, lender.store.id), open_store(lending.actor, owner.store.id))
    assert learned() == 0
    accept_feed(owner, Feed.objects.get().id)
    assert learned() == 1
    html = client_of(owner).get(f"/stores/{owner.store.id}/review/").text
    assert ("boiler" in html, "Private" in html) == (True, False)
    see_through(own := start_dream(lender))
    assert own.proposed == 1
    end_feed(lender, Feed.objects.get().id)
    converse(lender, BINS, name="later")
    assert learned() == 0


@pytest.mark.parametrize("choice", [{"rounds": 21}, {"rounds": 0}, {"model": " "}, {"tokens_per_day": 0}])
def test_choices_out_of_range_are_refused(owner, choice):
    with pytest.raises(Invalid):
        set_policy(owner, choice)


def test_only_an_owner_allows_a_model(reviewer):
    with pytest.raises(Forbidden):
        set_policy(reviewer, {"model_allowed": True})


def test_someones_own_agent_dreams_through_the_same_checks_into_the_same_queue(owner, agent):
    actor = agent("propose,transcripts").key.actor
    head = put(owner, {"/a.md": "- Blue\n- Red\n"}).versions[0]
    session = converse(owner, ("user", "Which colour?"))
    set_policy(owner, {"guidelines": "Be brief."})

    def call(tool, **arguments):
        return TOOLS[tool].call(actor, arguments)

    brief = call("begin_dream")
    assert (brief["guidelines"], brief["unread_sessions"][0]["session_id"]) == ("Be brief.", session.id)
    assert call("read_session", session_id=session.id)["messages"][0]["text"] == "Which colour?"
    for colour in ("Blue", "Red"):
        changes = [{"path": "/a.md", "base_sha256": head.sha256, "content": f"- {colour}\n"}]
        asked = {"title": colour, "reason": "", "changes": changes, "kind": "conflict", "question": "Colour?"}
        with pytest.raises(Invalid, match="not found"):
            call("propose_changes", **asked, evidence=[{"session_id": session.id, "quote": "invented"}])
        call("propose_changes", **asked)
    call("finish_dream", sessions=[{"session_id": session.id, "message_count": 1}])
    judge(owner, "accept", pending(owner).first())
    assert (list(pending(owner)), call("begin_dream")["unread_sessions"]) == ([], [])


@pytest.mark.parametrize(("lines", "proposed"), [(200, 0), (5, 1)])
def test_the_index_is_kept_within_the_stores_own_limit(owner, lines, proposed):
    filler = "".join(f"Fact {word} stands.\n" for word in ("one", "two", "red", "blue", "cold", "warm"))
    put(
        owner, {"/MEMORY.md": f"# Index\n{filler}- [Boats](boats.md) — berths\n", "/boats.md": "Berths are numbered.\n"}
    )
    set_policy(owner, {"index_lines": lines})
    see_through(dream := start_dream(owner))
    assert dream.proposed == proposed
