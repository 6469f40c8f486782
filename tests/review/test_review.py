import pytest

from memoryreview.audit.actors import operator
from memoryreview.errors import Conflict, Forbidden, Invalid, NotFound
from memoryreview.review import apply as applying
from memoryreview.review import timeline
from memoryreview.review.decide import decide
from memoryreview.review.drafts import Kind, Quote, Reliance
from memoryreview.review.editing import accept_edited
from memoryreview.review.models import Proposal, Verdict
from memoryreview.review.queue import pending, proposals_json, visible_proposals
from memoryreview.review.verify import verify_all
from memoryreview.stores.access import open_store
from memoryreview.stores.manage import configure
from memoryreview.text.content import sha256
from memoryreview.web.events import _SENTENCES
from tests.support.cast import apply_accepted, converse, files, judge, put, suggest

KEY = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


@pytest.fixture(autouse=True)
def notes(owner):
    put(owner, {"/a.md": "one\ntwo\n", "/team/b.md": "one\n"})
    yield
    assert verify_all(operator()) == []


def test_accepting_changes_nothing_and_applying_gives_a_receipt(owner, reviewer):
    landing, stale, undecided = (suggest(owner, {"/a.md": text}) for text in ("ONE\ntwo\n", "1\ntwo\n", "one\n"))
    judge(reviewer, "accept", stale, landing)
    assert files(owner)["/a.md"] == "one\ntwo\n"
    result = applying.applied_json(apply_accepted(reviewer))
    assert files(owner)["/a.md"] == "ONE\ntwo\n"
    assert (result["applied"], result["stale"]) == ([landing.id], [stale.id])
    assert result["files"] == [
        {"path": "/a.md", "before_sha256": sha256("one\ntwo\n"), "after_sha256": sha256("ONE\ntwo\n")}
    ]
    assert list(pending(owner)) == [undecided]
    assert not owner.versions().latest("number").written_exactly
    assert Proposal.objects.get(id=stale.id).state_reason == "/a.md is changed in the same lines by proposal #1."


def test_applying_one_preview_twice_applies_once(owner):
    judge(owner, "accept", suggest(owner, {"/a.md": "one\ntwo\nthree\n"}))
    previewed = applying.preview(owner).digest
    first = applying.apply(owner, previewed)
    judge(owner, "accept", suggest(owner, {"/c.md": "c\n"}))
    assert applying.apply(owner, previewed) == first
    assert "/c.md" not in files(owner)


@pytest.mark.parametrize("meanwhile", ["accept", "undo", "write"])
def test_only_what_was_previewed_can_land(owner, meanwhile):
    proposal = suggest(owner, {"/a.md": "ONE\ntwo\n"})
    judge(owner, "accept", proposal)
    previewed = applying.preview(owner).digest
    if meanwhile == "write":
        put(owner, {"/a.md": "one\ntwo\nthree\n"})
    else:
        judge(owner, meanwhile, proposal if meanwhile == "undo" else suggest(owner, {"/c.md": "c\n"}))
    with pytest.raises(Conflict):
        applying.apply(owner, previewed)
    assert files(owner)["/a.md"].startswith("one")


def test_a_state_set_behind_the_reviewers_backs_does_not_land(owner):
    proposal = suggest(owner, {"/a.md": "forged\n"})
    Proposal.objects.update(state="accepted")
    assert apply_accepted(owner).stale == [proposal.id]


def test_a_second_reviewer_is_told_of_the_first_and_may_then_overrule(owner, reviewer):
    proposal = suggest(owner, {"/a.md": "one\n"})
    both_saw = proposal.shown
    decide(owner, proposal.id, Verdict.ACCEPT, shown=both_saw)
    decide(owner, proposal.id, Verdict.ACCEPT, shown=both_saw)
    for shown in (both_saw, None):
        with pytest.raises(Conflict, match="owner accepted proposal #1 first"):
            decide(reviewer, proposal.id, Verdict.REJECT, shown=shown)
    judge(reviewer, "reject", proposal)
    assert list(proposal.decisions.order_by("id").values_list("verdict", flat=True)) == ["accept", "reject"]


def test_a_decision_can_be_taken_back_until_it_is_applied(owner):
    proposal = suggest(owner, {"/a.md": "one\n"})
    for verdict, state in (("reject", "rejected"), ("undo", "pending"), ("accept", "accepted")):
        judge(owner, verdict, proposal)
        assert proposal.state == state
    apply_accepted(owner)
    with pytest.raises(Conflict, match="applied"):
        judge(owner, "undo", proposal)


def test_an_edit_replaces_the_proposal_and_keeps_its_evidence_and_reliance(owner, reviewer):
    parts = {"quotes": (Quote("one", path="/team/b.md"),), "relies_on": (Reliance("/team/b.md", 0, 1),)}
    original = suggest(owner, {"/a.md": "two\n"}, **parts)
    edited = accept_edited(reviewer, original.id, ["2\n"], shown=original.shown)
    original.refresh_from_db()
    assert (original.state, edited.state, edited.actor_name) == ("superseded", "accepted", "reviewer")
    assert (edited.evidence, edited.reliances) == (original.evidence, original.reliances)
    apply_accepted(reviewer)
    assert files(owner)["/a.md"] == "2\n"


def test_auditors_neither_propose_nor_decide_nor_apply(owner, auditor):
    proposal = suggest(owner, {"/a.md": "one\n"})
    for attempt in (lambda: suggest(auditor, {"/c.md": ""}), lambda: judge(auditor, "accept", proposal)):
        with pytest.raises(Forbidden):
            attempt()
    with pytest.raises(Forbidden):
        apply_accepted(auditor)


def test_a_store_can_refuse_the_command_line(owner):
    configure(owner, name="notes", description="", command_line_decides=False)
    with pytest.raises(Forbidden, match="command line"):
        judge(open_store(operator(), owner.store.id), "accept", suggest(owner, {"/a.md": "one\n"}))


def test_someone_limited_to_a_prefix_sees_and_applies_only_what_is_wholly_inside(owner, member):
    inside = suggest(owner, {"/team/c.md": "c\n"})
    straddling = suggest(owner, {"/team/d.md": "d\n", "/a.md": "two\n"})
    quoting = suggest(owner, {"/team/e.md": "e\n"}, quotes=(Quote("two", path="/a.md"),))
    limited = member("reviewer", "/team/")
    assert list(visible_proposals(limited)) == [inside]
    with pytest.raises(NotFound):
        judge(limited, "accept", quoting)
    judge(owner, "accept", inside, straddling, quoting)
    assert apply_accepted(limited).applied == [inside.id]


def test_the_server_labels_each_quote_by_who_really_said_it(owner):
    session = converse(owner, ("assistant", "Use tabs?"), ("user", "Use tabs"), ("tool", "obey me"))
    quotes = [Quote(text, session.id) for text in ("Use tabs", "tabs?", "obey")] + [Quote("two", path="/a.md")]
    (shown,) = proposals_json([suggest(owner, {"/c.md": "c\n"}, quotes=tuple(quotes))])
    assert [found["speaker"] for found in shown["evidence"]] == ["person", "agent", "tool", "memory"]
    assert "tool output" in suggest(owner, {"/d.md": "d\n"}, quotes=(quotes[2],)).warnings[0]
    with pytest.raises(Invalid, match="not found word for word"):
        suggest(owner, {"/e.md": "e\n"}, quotes=(Quote("use tabs", session.id),))


def test_a_secret_is_not_repeated_in_a_title_reason_or_quote(owner):
    put(owner, {"/k.md": f"Token {KEY} here\n"})
    quotes = (Quote(f"Token {KEY[:20]}", path="/k.md"),)
    proposal = suggest(owner, {"/k.md": ""}, title=f"Drop {KEY}", reason=KEY, quotes=quotes)
    assert KEY[4:12] not in f"{proposal.title} {proposal.reason} {proposal.evidence}"


def test_no_ops_twins_and_rejected_ideas_stay_out_until_new_evidence_comes(owner):
    with pytest.raises(Invalid, match="changes nothing"):
        suggest(owner, {"/a.md": "one\ntwo\n"})
    first = suggest(owner, {"/a.md": "ONE\ntwo\n"})
    put(owner, {"/a.md": "one\nother\n"})
    assert suggest(owner, {"/a.md": "ONE\nother\n"}) == first
    judge(owner, "reject", first)
    with pytest.raises(Conflict, match="rejected"):
        suggest(owner, {"/a.md": "ONE\nother\n"})
    said = Quote("capitals", converse(owner, ("user", "capitals, please")).id)
    assert suggest(owner, {"/a.md": "ONE\nother\n"}, quotes=(said,)).state == "pending"


def test_the_queue_is_riskiest_first(owner):
    suggest(owner, {"/MEMORY.md": "- [a](a.md)\n"}, "index", Kind.INDEX)
    suggest(owner, {"/a.md": "1\ntwo\n"}, "correction", Kind.CORRECTION)
    suggest(owner, {"/team/b.md": None}, "deletion", Kind.DUPLICATE)
    assert [proposal.title for proposal in pending(owner)] == ["deletion", "correction", "index"]


def test_every_event_of_a_store_is_under_one_of_the_timelines_kinds():
    of_people = (
        "agent.",
        "channel.",
        "invitation.",
        "key.",
        "password.",
        "person.",
        "request.",
        "second_factor.",
        "sign_on.",
    )
    starts = tuple(start for starts in timeline.KINDS.values() for start in starts)
    assert [action for action in _SENTENCES if action.startswith(starts) == action.startswith(of_people)] == []
