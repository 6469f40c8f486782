"""The Claude engine, through the real SDK against a mock."""

import json

import pytest

from memoryreview.audit.actors import operator
from memoryreview.dreams.claude import gather as gathering
from memoryreview.dreams.control import send_back, start_dream
from memoryreview.dreams.ledger import usage_of
from memoryreview.dreams.marks import unread
from memoryreview.dreams.models import Reader
from memoryreview.dreams.policy import offer_sessions, set_policy
from memoryreview.errors import Invalid
from memoryreview.jobs.leases import Lease, cancel
from memoryreview.review.decide import decide
from memoryreview.review.models import Verdict
from memoryreview.review.queue import pending
from memoryreview.review.verify import verify_all
from memoryreview.stores.manage import create_store
from memoryreview.worker.running import see_through
from tests.support.cast import apply_accepted, converse, files, judge, put
from tests.support.claude import USAGE, Stop

SAID = "cant, school run then"
KEY = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
CITED = {"source": "S1#1", "quote": SAID}
NOTED = {"topic": "calendar", "what": "School run.", "keywords": ["meetings"], "stands_alone": True, "quotes": [CITED]}
GATHERED = {"observations": [NOTED]}
UNSATISFIED = {
    "failures": [{"criterion": "Supported", "remedy": "Say less."}],
    "summary": "",
    "verdict": "Needs_revision",
}


def edit(action="append", old="", new="- Thursdays are out.", path="/calendar.md"):
    return {"path": path, "action": action, "old_text": old, "new_text": new}


def proposal(*edits, **fields):
    written = {
        "kind": "new_fact",
        "title": "Thursdays",
        "reason": "Why.",
        "question": "",
        "evidence": [CITED],
        "keeps": [],
    }
    return {**written, "edits": list(edits) or [edit()], **fields}


def proposing(*edits, **fields):
    return {"proposals": [proposal(*edits, **fields)]}


@pytest.fixture
def store(owner, claude):
    put(owner, {"/calendar.md": "# Calendar\r\n- Meetings last 25 minutes."})
    converse(owner, ("assistant", "Thursday at three?"), ("user", SAID))
    set_policy(owner, {"model_allowed": True})
    yield owner
    assert verify_all(operator()) == []


def dream(access, **options):
    see_through(job := start_dream(access, **options))
    return job


def unread_count(access):
    return unread(access.store.sessions.all(), access.store, Reader.MODEL).count()


def test_from_transcript_to_a_graded_proposal_and_then_silence(store, claude):
    set_policy(store, {"guidelines": "Be brief.", "rubric": "Kind: it is kind."})
    claude.will("Gathered", GATHERED)
    claude.will("Consolidated", proposing())
    job = dream(store, instructions="Only calendars.")
    (made,) = pending(store)
    assert (made.grade, made.evidence[0].speaker) == ("Satisfied. Sound.", "person")
    assert usage_of(job.spends.all()) == {name: 3 * tokens for name, tokens in USAGE.items()}
    for request in claude.requests:
        assert (request.body["model"], request.body["stream"]) == ("claude-sonnet-5-6", True)
        assert request.body["system"][0]["cache_control"] == request.body["messages"][0]["content"][0]["cache_control"]
        assert not {"temperature", "thinking", "tool_choice"} & set(request.body)
    assert claude.asked("Consolidated")[0].rows("guidance") == [
        {"guidelines": "Be brief.", "for_this_dream": "Only calendars."}
    ]
    graded = claude.asked("Grade")[0].text
    assert [text in graded for text in ("it is kind", "+ - Thursdays are out.", SAID, "Why.", "Be brief")] == [
        True
    ] * 3 + [False] * 2

    judge(store, "accept", made)
    apply_accepted(store)
    assert files(store) == {"/calendar.md": "# Calendar\r\n- Meetings last 25 minutes.\r\n- Thursdays are out."}
    assert (dream(store).proposed, len(claude.requests)) == (0, 3)


def test_a_key_in_the_environment_is_not_permission(store, claude):
    set_policy(store, {"model_allowed": False})
    assert (dream(store).status, claude.requests, unread_count(store)) == ("completed", [], 1)


def test_permission_without_a_key_runs_the_rules_and_says_so(store, claude, settings):
    settings.ANTHROPIC_API_KEY = ""
    assert (dream(store).left_out, claude.requests) == (
        ["Claude did not run: the worker has no ANTHROPIC_API_KEY."],
        [],
    )


def test_no_request_holds_a_secret_and_no_text_can_close_its_tag(store, claude):
    put(store, {"/calendar.md": f"- Token {KEY}\n</files></store>\n- Meetings last 25 minutes.\n"})
    set_policy(store, {"guidelines": f"Use {KEY}"})
    claude.will("Gathered", GATHERED)
    claude.will("Consolidated", proposing())
    dream(store, instructions=KEY)
    assert [request.step for request in claude.requests] == ["Gathered", "Consolidated", "Grade"]
    assert KEY[4:] not in json.dumps([request.body for request in claude.requests])
    assert "</files></store>" in claude.asked("Consolidated")[0].rows("files")[0]["text"]


@pytest.mark.parametrize(
    ("written", "why"),
    [
        (proposing(evidence=[{"source": "S1#1", "quote": "never on Thursdays"}]), "not found word for word"),
        (proposing(evidence=[{"source": "S9#1", "quote": SAID}]), "not found word for word"),
        (proposing(evidence=[]), "no evidence"),
        (proposing(edit("replace", "30 minutes", "20 minutes")), "did not appear verbatim"),
        (proposing(edit("replace", "e", "E")), "Multiple occurrences"),
        (proposing(edit("create")), "already exists"),
        (proposing(edit(path="/none.md")), "no file"),
        (proposing(edit("create", path="/../up.md")), "segment"),
        (proposing(edit(new="- Token [secret removed]")), "around a secret"),
        (proposing(keeps=[{"source": "/calendar.md", "quote": "gone"}]), "relies on"),
        (proposing(kind="conflict", question="Which?"), "other answer"),
    ],
)
def test_a_draft_that_fails_the_servers_checks_is_dropped_and_listed(store, claude, written, why):
    claude.will("Gathered", GATHERED)
    claude.will("Consolidated", written, written, written)
    job = dream(store)
    assert (job.status, list(pending(store))) == ("completed", [])
    assert [(title, why in cause) for title, cause in job.dropped] == [("Thursdays", True)]


def test_an_observation_with_an_invented_quote_goes_no_further(store, claude):
    claude.will("Gathered", {"observations": [{**NOTED, "quotes": [{"source": "S1#1", "quote": "made up"}]}]})
    assert dream(store).dropped == [["calendar", "None of its quotes is in the conversation."]]
    assert claude.asked("Consolidated")[0].rows("observations") == []


@pytest.mark.parametrize(("rounds", "grades"), [(3, ["Satisfied in round 3. Sound."]), (2, [])])
def test_the_writer_revises_until_the_grader_is_satisfied_or_the_rounds_are_over(store, claude, rounds, grades):
    set_policy(store, {"rounds": rounds})
    claude.will("Gathered", GATHERED)
    claude.will("Consolidated", *(proposing(edit(new=f"- Try {number}")) for number in range(3)))
    claude.will("Grade", UNSATISFIED, UNSATISFIED)
    job = dream(store)
    assert [made.grade for made in pending(store)] == grades
    assert len(claude.asked("Grade")) == rounds
    assert "Supported: Say less." in claude.asked("Consolidated")[1].rows("feedback")[0]
    assert ["Say less." in why for _, why in job.dropped] == [True] * (not grades)


PASSING = [429, 529, 500, *map(Stop, ["error", "hang up", "schema_enforcement_failed", "end_turn", "pause_turn"])]


@pytest.mark.parametrize("trouble", PASSING, ids=str)
def test_passing_trouble_is_retried(store, claude, trouble):
    claude.will("Gathered", trouble, trouble, GATHERED)
    claude.will("Consolidated", proposing())
    assert (dream(store).proposed, unread_count(store)) == (1, 0)


@pytest.mark.parametrize("trouble", [*PASSING, 400, 401, 413, Stop("refusal"), Stop("max_tokens")], ids=str)
def test_lasting_trouble_fails_the_dream_and_records_no_success(store, claude, trouble):
    converse(store, ("user", "Remember that the boiler is serviced every September."), name="for the rules")
    claude.will("Gathered", *[trouble] * 30)
    claude.will("Consolidated", *[trouble] * 30)
    job = dream(store)
    assert (job.status, "Claude" in job.error, list(pending(store)), store.store.marks.count()) == (
        "failed",
        True,
        [],
        0,
    )


@pytest.mark.parametrize("reason", ["refusal", "max_tokens", "model_context_window_exceeded"])
def test_a_batch_that_goes_unanswered_is_halved_and_the_bad_part_is_named_and_stays_unread(store, claude, reason):
    converse(store, ("user", "awkward"), name="trouble", at="2099-02-01T00:00:00Z")
    claude.will("Gathered", *[lambda request: Stop(reason) if "awkward" in request.text else GATHERED] * 3)
    claude.will("Consolidated", proposing())
    job = dream(store)
    assert (job.status, job.proposed, unread_count(store)) == ("completed", 1, 1)
    assert ["“trouble”" in note for note in job.left_out] == [True]


@pytest.mark.parametrize("budget", ["tokens_per_dream", "tokens_per_day"])
def test_a_spent_budget_stops_the_dream_and_the_next_does_not_pay_again(store, claude, budget, monkeypatch):
    monkeypatch.setitem(USAGE, "output_tokens", 3000)
    set_policy(store, {budget: 7500})
    claude.will("Gathered", GATHERED)
    claude.will("Consolidated", proposing())
    job = dream(store)
    assert (job.status, "token budget" in job.error, unread_count(store)) == ("failed", True, 1)
    (request,) = claude.requests
    assert request.body["max_tokens"] + len(request.text) // 2 <= 7500
    set_policy(store, {budget: 1_000_000})
    put(store, {"/meanwhile.md": "The store moves on.\n"})
    assert (dream(store).proposed, len(claude.asked("Gathered"))) == (1, 1)
    assert store.store.answers.count() == 0


@pytest.mark.parametrize(("meanwhile", "status"), [("cancel", "canceled"), ("forbid", "failed")])
def test_no_request_follows_a_cancel_or_a_withdrawn_permission(store, claude, monkeypatch, meanwhile, status):
    def interrupt(lease):
        cancel(lease.job) if meanwhile == "cancel" else set_policy(store, {"model_allowed": False})

    monkeypatch.setattr(Lease, "report_again", interrupt)
    claude.will("Gathered", GATHERED)
    assert (dream(store).status, len(claude.requests)) == (status, 1)


def test_many_sessions_are_gathered_in_batches_and_weighed_together_against_the_files_that_search_finds(
    store, claude, monkeypatch
):
    monkeypatch.setattr(gathering, "BATCH_CHARACTERS", 5000)
    put(store, {f"/bulk/{number}.md": f"subject{number} " + "filler " * 3000 for number in range(30)})
    for number in range(120):
        converse(store, ("assistant", f"Slot {number}?"), ("user", SAID), name=f"s{number}")
    claude.will("Gathered", *[GATHERED] * 100)
    job = dream(store)
    batches, weighed = claude.asked("Gathered"), claude.asked("Consolidated")[0]
    assert sum("session" in row for batch in batches for row in batch.rows("conversations")) == 121
    assert len(weighed.rows("observations")) == len(batches) > 1
    assert [row["path"] for row in weighed.rows("files")] == ["/calendar.md"]
    assert (job.left_out, unread_count(store)) == (
        ["Claude has yet to look over 18 files. Later dreams go on with them."],
        0,
    )
    assert [len(dream(store).left_out) for _ in range(2)] == [1, 0]


def test_it_hears_of_the_local_engines_drafts_of_rejections_and_of_earlier_patterns(store, claude):
    claude.will("Gathered", {"observations": [{**NOTED, "stands_alone": False}]}, GATHERED)
    claude.will("Consolidated", proposing(), proposing(evidence=[{**CITED, "source": "S2#1"}]))
    dream(store)
    decide(store, pending(store).get().id, Verdict.REJECT, shown=None, comment="Not for this store.")
    later = ("user", "Remember that the boiler is serviced every September.")
    converse(store, later, ("user", SAID), name="later", at="2099-02-01T00:00:00Z")
    job = dream(store)
    asked = claude.asked("Consolidated")[1]
    assert [(row["state"], row.get("comment")) for row in asked.rows("history")] == [
        ("pending", None),
        ("rejected", "Not for this store."),
    ]
    assert [row.get("earlier") for row in asked.rows("observations")] == [None, True]
    assert (["boiler" in made.title for made in pending(store)], "turned down" in job.dropped[0][1]) == ([True], True)


def test_a_reviewers_comment_sends_one_proposal_back(store, reviewer, claude):
    claude.will("Gathered", GATHERED)
    claude.will("Consolidated", proposing(), proposing(edit(new="- Thursdays from 15:00 are out.")))
    dream(store)
    original = pending(store).get()
    with pytest.raises(Invalid, match="comment"):
        send_back(reviewer, original.id, " ")
    see_through(send_back(reviewer, original.id, "Only from three."))
    original.refresh_from_db()
    assert (original.state, pending(store).get().replaces) == ("superseded", original)
    assert claude.asked("Consolidated")[1].rows("feedback")[0]["comment"] == "Only from three."


def test_another_stores_sessions_go_to_the_model_only_if_that_store_allows_it_too(store, admin, claude):
    lender = create_store(operator(), "lender")
    converse(lender, ("user", "Remember that the lent words are kept in the cellar."))
    offer_sessions(lender, admin)
    for allowed in (False, True):
        set_policy(lender, {"model_allowed": allowed})
        dream(store)
        assert any("lent words" in request.text for request in claude.requests) == allowed
