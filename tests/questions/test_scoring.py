import pytest
from hypothesis import given
from hypothesis import strategies as st

from memoryreview.dreams.control import start_in_mode
from memoryreview.dreams.models import Mode
from memoryreview.dreams.policy import GUIDELINES_PATH
from memoryreview.errors import Conflict, Invalid
from memoryreview.questions.files.entries import Entry
from memoryreview.questions.library import add_question, save_questions
from memoryreview.questions.reading import Shelf, Text
from memoryreview.questions.runs import run_json, runs_of, settle, start_run
from memoryreview.redaction.text import redact_text
from memoryreview.redaction.versions import redact_version
from memoryreview.sources.library import put_source
from memoryreview.text.redacting import Needle
from memoryreview.worker.running import see_through
from tests.support.cast import converse, judge, put, suggest

ASKED = "When is payment due to Acme?"
FILLER = "Payment to Acme is a matter of importance, and is due care. " * 60


def marks(run):
    return [[fact[way] for way in ("sources", "memory", "accepted")] for q in run["questions"] for fact in q["facts"]]


def test_three_ways_within_one_budget(owner, scored):
    put_source(owner, "acme.txt", f"{FILLER}\n\nInvoices fall after 30 days. Interest is 2%.")
    put(owner, {"/acme.md": "- Payment is due in 30 days.\n"})
    judge(owner, "accept", suggest(owner, {"/late.md": "Late payment to Acme costs 2%.\n"}))
    suggest(owner, {"/undecided.md": "Payment to Acme is by cheque.\n"})
    add_question(owner, ASKED, ["30 days", "2%", "cheque"])
    run = scored(500)
    assert marks(run) == [["not reached", "found", "found"], ["not reached", "not there", "found"], ["not there"] * 3]
    assert [finding[:7] for finding in run["findings"]] == ["A gain."] * 2
    roomy = scored(10_000)
    assert roomy["found"] == {"sources": 2, "memory": 1, "accepted": 2}
    assert roomy["findings"][0] == "No gain. Memory finds 1 of 3 facts, 1 fewer than the sources alone."
    assert roomy["regressions"] == []


def test_the_same_text_scores_the_same_as_a_source_and_as_memory(owner, scored):
    text = "".join(f"## Part {n}\nAcme item{n} costs {n}00 euros. {FILLER[:300]}\n" for n in range(1, 9))
    put_source(owner, "/acme.md", text)
    put(owner, {"/acme.md": text})
    add_question(owner, "What does Acme charge for item3?", [f"{n}00 euros" for n in range(1, 9)])
    run = scored(900)
    assert 0 < run["found"]["memory"] < 8 and all(len(set(row)) == 1 for row in marks(run))
    assert run["findings"][0].startswith("No gain.") and "the same as" in run["findings"][0]


def test_sessions_are_sources_but_the_memory_loaded_into_them_is_not(owner, scored):
    converse(owner, ("system", "Memory: payment is by cheque."), ("user", "Payment is due in 30 days."))
    add_question(owner, ASKED, ["30 days", "cheque"])
    assert [row[0] for row in marks(scored())] == ["found", "not there"]


def test_the_facts_do_not_steer_the_search(owner, scored):
    put(owner, {"/other.md": "Thirty days hath September.\n", GUIDELINES_PATH: "Payment to Acme is due by cheque.\n"})
    add_question(owner, ASKED, ["30 days", "cheque"])
    assert [row[1] for row in marks(scored())] == ["not reached", "not there"]


def test_the_same_figure_in_another_subjects_note_does_not_count(owner, scored):
    put(owner, {"/acme.md": "Payment is due in 130 days.\n", "/globex.md": "Payment is due in 30 days.\n"})
    add_question(owner, ASKED, ["30 days"])
    assert scored()["found"]["memory"] == 0


@given(
    st.lists(st.sampled_from(["pay ", "x" * 90, ". ", "\n", "\n\n", "\n# pay\n", "\n- ", "支払"]), max_size=150),
    st.integers(100, 900),
)
def test_no_reading_passes_the_budget(parts, budget):
    shelf = Shelf([Text(name, "".join(parts)) for name in "ab"], ["pay"])
    assert sum(len(piece.shown) for piece in shelf.read("pay", budget)) <= budget


def test_a_loss_is_a_regression_until_it_is_mended_or_settled(owner, scored):
    add_question(owner, ASKED, ["30 days", "2%"])
    put(owner, {"/acme.md": "Payment is due in 30 days.\n"})
    assert scored()["regressions"] == []
    put(owner, {"/acme.md": "Late payment costs 2%.\n"})
    lost = [{"question": ASKED, "fact": "30 days", "way": "memory"}]
    assert scored()["regressions"] == scored()["regressions"] == lost
    assert scored(500)["regressions"] == []
    with pytest.raises(Conflict):
        settle(owner, runs_of(owner)[2])
    settle(owner, runs_of(owner)[1])
    assert scored()["regressions"] == []


def test_an_accepted_loss_is_a_regression_though_the_words_stay_elsewhere(owner, scored):
    put(owner, {"/terms.md": "- Acme: payment in 30 days\n- Globex: payment in 30 days\n"})
    judge(owner, "accept", suggest(owner, {"/terms.md": "- Globex: payment in 30 days\n"}))
    add_question(owner, ASKED, ["30 days"])
    assert scored()["regressions"] == [{"question": ASKED, "fact": "30 days", "way": "accepted"}]


def test_starting(owner):
    with pytest.raises(Invalid, match="no questions yet"):
        start_run(owner)
    add_question(owner, ASKED, ["30 days"])
    see_through(start_in_mode(owner, Mode.SCORE))
    assert runs_of(owner).get().facts == 1
    with pytest.raises(Invalid, match="budget"):
        start_run(owner, 0)
    assert start_run(owner) == start_run(owner)
    with pytest.raises(Conflict):
        start_run(owner, 500)


def test_importing_again_updates_and_typing_again_adds(owner):
    save_questions(owner, [Entry("A?", ["x"]), Entry("B?", ["y"])])
    assert save_questions(owner, [Entry("A?", ["z"]), Entry("C?", ["w"])]).sentence == "Questions: 1 added, 1 changed."
    add_question(owner, "a", ["v", "Z"])
    assert [q.facts for q in owner.store.questions.order_by("position")] == [["z", "v"], ["y"], ["w"]]
    assert save_questions(owner, [Entry("B?", ["y"])], replace=True).sentence == "Questions: 1 unchanged, 2 removed."


def test_a_past_run_loses_redacted_text_and_keeps_its_marks(owner, scored):
    version = put(owner, {"/kim.md": "Payment is due in 30 days.\n"}).versions[0]
    add_question(owner, ASKED, ["30 days", "not there yet"])
    before = scored()
    assert "/kim.md" in str(before)
    put(owner, {"/kim.md": None})
    redact_version(owner, version.id)
    redact_text([owner], Needle("not there"), "Asked for.")
    after = run_json(runs_of(owner).get())
    assert "/kim.md" not in str(after) and "not there yet" not in str(after) and marks(after) == marks(before)
