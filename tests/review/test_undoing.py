import pytest
from hypothesis import given
from hypothesis import strategies as st

from memoryreview.errors import Conflict, Forbidden
from memoryreview.review.blame import blame
from memoryreview.review.deciders import require_approvers
from memoryreview.review.drafts import Draft, FileChange, Kind, Quote
from memoryreview.review.models import Proposal
from memoryreview.review.propose import propose
from memoryreview.review.undoing import plans
from memoryreview.review.undoing.carrying import carry_out, withdraw_session
from memoryreview.stores.browse import read_file
from memoryreview.stores.commit import commit
from memoryreview.stores.models import Cause
from memoryreview.stores.writes import Write
from memoryreview.text.patch import Patch
from memoryreview.text.rebase import Stale
from memoryreview.text.undoing import undone
from tests.support.cast import apply_accepted, client_of, converse, files, judge, put, suggest


def undo(access, plan, target):
    return carry_out(access, lambda: plan(access, target), plan(access, target).digest)


def land(access, *proposals):
    judge(access, "accept", *proposals)
    return apply_accepted(access).changeset


def states(*proposals):
    return [Proposal.objects.get(id=proposal.id).state for proposal in proposals]


def rename(access, path, new_path):
    head = read_file(access, path)
    return commit(access, [Write(path, head.sha256, head.content, new_path)], Cause.EDIT)


@pytest.mark.parametrize(
    ("before", "after", "current", "expected"),
    [
        ("a\n", "a\nb\nc\n", "a\nb\nlater\nc\n", "a\nlater\n"),
        ("a\r\nb\r\n", "a\r\nB\r\n", "top\r\na\r\nB\r\n", "top\r\na\r\nb\r\n"),
        ("a\nb\nc\n", "a\nc\n", "a\nc\nd\n", "a\nb\nc\nd\n"),
        (None, "---\nn: x\n---\n# T\n\none\n", "---\nn: x\n---\n# T\n\none\ntwo\n", "---\nn: x\n---\n# T\n\ntwo\n"),
        ("a\nb\nc\n", "a\nc\n", "b\na\nc\n", "b\na\nc\n"),
        ("a\nb\nc\n", "a\nB\nc\n", "a\nB\nc\nb\n", "a\nc\nb\n"),
        ("# A\nx\n# B\n", "# A\n# B\n", "# A\n# B\nx\n", "# A\nx\n# B\nx\n"),
        (None, "# T\none\n", "# T\r\none\r\n", None),
        ("# A\na\n", "# A\na\n\n# B\nb\n", "# A\na\n\n# B\nb\nlater\n", "# A\na\n\n# B\nlater\n"),
    ],
)
def test_an_undo_keeps_later_lines_and_what_they_stand_under(before, after, current, expected):
    assert undone(before, after, current) == expected


@pytest.mark.parametrize("before", ["limit: $100\n", "", None])
def test_an_undo_never_touches_a_line_that_has_changed_again(before):
    with pytest.raises(Stale):
        undone(before, "limit: $150\n", "limit: $900\n")


@given(st.lists(st.sampled_from(["kept", "added", "removed", "later"]), max_size=14))
def test_an_undo_takes_out_exactly_its_own_lines(fates):
    def text(*present):
        return "".join(f"line {at}\n" for at, fate in enumerate(fates) if fate in present)

    try:
        result = undone(text("kept", "removed"), text("kept", "added"), text("kept", "added", "later"))
    except Stale:
        assert {"added", "removed", "later"} <= set(fates)
    else:
        assert sorted(result.splitlines()) == sorted(text("kept", "removed", "later").splitlines())


def test_one_proposal_is_reverted_among_its_neighbours_later_edits_and_a_rename(owner):
    put(owner, {"/a.md": "one\ntwo\n"})
    first = suggest(owner, {"/a.md": "ONE\ntwo\n", "/MEMORY.md": "# Index\n- first\n", "/new.md": "new\n"})
    second = suggest(owner, {"/a.md": "one\nTWO\n", "/MEMORY.md": "# Index\n- second\n"})
    changeset = land(owner, first, second)
    put(owner, {"/a.md": "ONE\nTWO\nthree\n"})
    rename(owner, "/a.md", "/b.md")
    undo(owner, plans.revert_proposal, first.id)
    assert files(owner) == {"/b.md": "one\nTWO\nthree\n", "/MEMORY.md": "# Index\n- second\n"}
    assert states(first, second) == ["reverted", "applied"]
    undo(owner, plans.revert_changeset, changeset.id)
    assert (files(owner), states(first, second)) == ({"/b.md": "one\ntwo\nthree\n"}, ["reverted"] * 2)


def test_reverting_a_revert_brings_the_proposal_back(owner):
    proposal = suggest(owner, {"/a.md": "a\n"})
    changeset = land(owner, proposal)
    for expected in [({}, ["reverted"]), ({"/a.md": "a\n"}, ["applied"]), ({}, ["reverted"])]:
        changeset = undo(owner, plans.revert_changeset, changeset.id)
        assert (files(owner), states(proposal)) == expected


def test_states_and_receipts_hold_however_often_a_proposal_has_come_and_gone(owner):
    changesets = [land(owner, proposal := suggest(owner, {"/a.md": "a\n"}))]
    for _ in range(3):
        changesets.append(undo(owner, plans.revert_changeset, changesets[-1].id))
    undo(owner, plans.revert_changeset, changesets[1].id)
    assert (files(owner), states(proposal)) == ({"/a.md": "a\n"}, ["applied"])
    assert [stretch.proposal for stretch in blame(owner, [read_file(owner, "/a.md")])[0]] == [proposal]
    assert "reverted by owner" in client_of(owner).get(f"/stores/{owner.store.id}/history/{changesets[1].id}/").text
    undo(owner, plans.restore_store, changesets[1].version_count)
    assert (files(owner), states(proposal)) == ({}, ["reverted"])


def test_an_undo_is_all_or_nothing_and_only_as_previewed(owner):
    changeset = put(owner, {"/a.md": "a\n", "/b.md": "b\n"}).changeset
    previewed = plans.revert_changeset(owner, changeset.id).digest
    for text, why in (("b\nmore\n", "since that preview"), ("changed\n", "/b.md has changed")):
        put(owner, {"/b.md": text})
        with pytest.raises(Conflict, match=why):
            carry_out(owner, lambda: plans.revert_changeset(owner, changeset.id), previewed)
        assert files(owner) == {"/a.md": "a\n", "/b.md": text}


def test_a_reviewer_of_one_folder_cannot_undo_or_learn_of_another(owner, member):
    changeset = put(owner, {"/team/a.md": "a\n", "/private/b.md": "b\n"}).changeset
    with pytest.raises(Forbidden) as refusal:
        plans.revert_changeset(member("reviewer", "/team/"), changeset.id)
    assert "private" not in str(refusal.value)


def test_a_deleted_file_returns_with_its_history_unless_another_has_its_path(owner):
    first = put(owner, {"/a.md": "a\n"}).versions[0]
    deletion = put(owner, {"/a.md": None}).versions[0]
    put(owner, {"/a.md": "another\n"})
    with pytest.raises(Conflict, match="in the way"):
        plans.restore_version(owner, deletion.id)
    rename(owner, "/a.md", "/b.md")
    undo(owner, plans.restore_version, deletion.id)
    assert (read_file(owner, "/a.md").memory_id, files(owner)["/a.md"]) == (first.memory_id, "a\n")


def test_a_store_is_restored_through_swaps_deletions_and_reused_paths(owner):
    moment = put(owner, then := {"/a.md": "a\n", "/b.md": "b\n", "/c.md": "c\n", "/d": "d\n"}).changeset.version_count
    put(owner, {"/a.md": None, "/c.md": None, "/d": None})
    rename(owner, "/b.md", "/a.md")
    land(owner, proposal := suggest(owner, {"/c.md": "other\n", "/d/e.md": "e\n"}))
    now = files(owner)
    restored = undo(owner, plans.restore_store, moment)
    assert (files(owner), states(proposal)) == (then, ["reverted"])
    undo(owner, plans.revert_changeset, restored.id)
    assert (files(owner), states(proposal)) == (now, ["applied"])


def test_withdrawing_a_session_proposes_undoing_all_that_it_taught(owner):
    session = converse(owner, ("user", "wrong words"))
    quotes = (Quote("wrong words", session.id),)
    put(owner, {"/a.md": "old\n", "/b.md": "b\n"})
    land(owner, first := suggest(owner, {"/a.md": "old\nlesson\n"}, quotes=quotes))
    land(owner, second := suggest(owner, {"/a.md": "old\nbetter lesson\n"}, quotes=quotes))
    land(owner, overtaken := suggest(owner, {"/b.md": "B\n"}, quotes=quotes))
    commit(owner, [Write("/direct.md", None, "direct\n")], Cause.EDIT, session_id=session.id)
    put(owner, {"/a.md": "mine\nold\nbetter lesson\n", "/b.md": "mine\n"})
    waiting = suggest(owner, {"/c.md": "c\n"}, quotes=quotes)
    before = files(owner)
    proposal = withdraw_session(owner, session, plans.withdrawal(owner, session.id).digest, "It was a test.")
    session.refresh_from_db()
    assert (files(owner), session.excluded, "Proposal #3: /b.md" in proposal.reason) == (before, True, True)
    land(owner, proposal)
    assert files(owner) == {"/a.md": "mine\nold\n", "/b.md": "mine\n"}
    assert states(first, second, overtaken, waiting) == ["reverted", "reverted", "applied", "stale"]
    again = suggest(owner, {"/d.md": "lesson\n"}, quotes=quotes)
    assert ("withdrawn" in again.warnings[0], again.routine) == (True, False)


def test_where_two_must_approve_an_undo_is_only_proposed(owner, reviewer, member):
    land(owner, proposal := suggest(owner, {"/a.md": "a\n"}))
    require_approvers(owner, 2)
    undoing = undo(owner, plans.revert_proposal, proposal.id)
    judge(reviewer, "accept", undoing)
    assert (apply_accepted(owner).applied, files(owner)) == ([], {"/a.md": "a\n"})
    land(member("reviewer", name="third"), undoing)
    assert (files(owner), states(proposal)) == ({}, ["reverted"])


def test_a_proposed_restore_brings_back_proposals_and_files_whose_paths_were_reused(owner, reviewer, member):
    moment = land(owner, proposal := suggest(owner, {"/a.md": "a\n"})).version_count
    undo(owner, plans.revert_proposal, proposal.id)
    put(owner, {"/a.md": "another\n"})
    require_approvers(owner, 2)
    judge(reviewer, "accept", restoring := undo(owner, plans.restore_store, moment))
    land(member("reviewer", name="third"), restoring)
    assert (files(owner), states(proposal)) == ({"/a.md": "a\n"}, ["applied"])


def test_rivals_return_when_the_accepted_answer_is_withdrawn_unless_they_quote_that_session(owner):
    session = converse(owner, ("user", "wrong words"))
    quoted = (Quote("wrong words", session.id),)
    answers = [suggest(owner, {"/a.md": f"{n}\n"}, question="?", quotes=q) for n, q in enumerate([quoted, quoted, ()])]
    judge(owner, "accept", answers[0])
    withdraw_session(owner, session, plans.withdrawal(owner, session.id).digest, "")
    assert states(*answers) == ["stale", "stale", "pending"]


def test_blame_finds_an_edit_that_landed_with_a_move_of_its_file(owner):
    put(owner, {"/a.md": "one\n"})
    moving = Draft(Kind.MISPLACED, "Move", "", (FileChange("/a.md", Patch(), "/b.md"),))
    edit = suggest(owner, {"/a.md": "one\ntwo\n"})
    land(owner, edit, propose(owner, moving, {"/a.md": read_file(owner, "/a.md")}))
    assert [stretch.proposal for stretch in blame(owner, [read_file(owner, "/b.md")])[0]] == [None, edit]


def test_blame_leads_each_line_to_its_proposal_across_a_rename(owner):
    put(owner, {"/a.md": "one\n"})
    land(owner, top := suggest(owner, {"/a.md": "top\none\n"}), end := suggest(owner, {"/a.md": "one\nend\n"}))
    rename(owner, "/a.md", "/b.md")
    (stretches,) = blame(owner, [read_file(owner, "/b.md")])
    assert [(s.lines, s.proposal, s.version.path) for s in stretches] == [
        (["top"], top, "/a.md"),
        (["one"], None, "/a.md"),
        (["end"], end, "/a.md"),
    ]
