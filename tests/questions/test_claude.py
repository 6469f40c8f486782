import pytest

from memoryreview.dreams.control import start_dream
from memoryreview.dreams.policy import GUIDELINES_PATH, guidelines_of, set_policy
from memoryreview.dreams.visiting import brief
from memoryreview.questions.library import add_question
from memoryreview.review.decide import decide
from memoryreview.review.models import Verdict
from memoryreview.review.queue import pending
from memoryreview.stores.access import open_store
from memoryreview.worker.running import see_through
from tests.support.cast import apply_accepted, converse, files, judge, put, suggest
from tests.support.claude import USAGE, Stop

ASKED = "When is payment due to Acme?"
NO_ADVICE = {"reason": "", "rules": [], "title": ""}
RULE = "Record every amount with its currency."


def marking(*quotes):
    return {"facts": [{"number": n, "quote": quote, "held": bool(quote)} for n, quote in enumerate(quotes, 1)]}


def advice(*rules, replaces=""):
    return {
        "reason": "Amounts were left out.",
        "rules": [{"replaces": replaces, "rule": r} for r in rules],
        "title": "T",
    }


@pytest.fixture
def asking(owner, claude):
    put(owner, {"/acme.md": "Payment is due in a fortnight.\n"})
    add_question(owner, ASKED, ["14 days", "$900"])
    set_policy(owner, {"model_allowed": True})

    def will(graded=("a fortnight", ""), advised=NO_ADVICE):
        claude.will("Reply", {"answer": "In a fortnight."})
        claude.will("Marking", marking(*graded))
        claude.will("Advice", advised)

    return will


def test_the_answer_never_sees_the_facts_nor_the_grader_the_reading(asking, claude, scored):
    asking(graded=("a fortnight", "words that the answer lacks"))
    run = scored()
    assert run["found"] == {"sources": 0, "memory": 1, "accepted": 1}
    assert run["usage"] == {name: 3 * tokens for name, tokens in USAGE.items()}
    assert run["questions"][0]["ways"]["memory"] == {"read": ["/acme.md"], "answer": "In a fortnight."}
    (answering,), (grading,) = claude.asked("Reply"), claude.asked("Marking")
    assert "14 days" not in answering.text and "acme.md" not in grading.text


def test_nothing_is_sent_without_permission_or_on_a_local_run(asking, owner, claude, scored):
    assert scored(local=True)["model"] is None
    set_policy(owner, {"model_allowed": False})
    assert scored()["status"] == "completed" and claude.requests == []


def test_a_secret_is_masked_though_the_budget_cuts_it(asking, owner, claude, scored):
    key = "-----BEGIN RSA PRIVATE KEY-----\n" + "MIIEowIBAAKCAQEAx7Qz9k3\n" * 90
    put(owner, {"/acme.md": f"{key}-----END RSA PRIVATE KEY-----\nIt signs each payment.\n"})
    asking()
    scored(1000)
    assert "MIIEow" not in claude.asked("Reply")[0].text


def test_the_budget_stops_a_run_without_a_score(asking, owner, claude, scored):
    set_policy(owner, {"tokens_per_dream": 100})
    run = scored()
    assert (run["status"], run["found"], claude.requests) == ("failed", {}, []) and "token budget" in run["error"]


def test_a_refusal_falls_back_to_search_and_failed_advice_keeps_the_scores(asking, claude, scored):
    claude.will("Reply", Stop("refusal"))
    claude.will("Advice", 400)
    run = scored()
    assert run["status"] == "completed" and len(claude.asked("Reply")) == 1
    assert ["scored by search" in run["left_out"][0], "No change to the guidelines" in run["left_out"][1]] == [True] * 2


def test_another_grade_for_the_same_reading_is_no_regression(asking, owner, scored):
    asking()
    scored()
    asking(graded=("", ""))
    assert scored()["regressions"] == []
    put(owner, {"/acme.md": "Payment is due soon.\n"})
    asking(graded=("", ""))
    assert [lost["fact"] for lost in scored()["regressions"]] == ["14 days"]


def test_misses_and_rejections_become_guidelines_only_through_review(asking, owner, claude, scored):
    set_policy(owner, {"guidelines": "Be brief."})
    decide(owner, suggest(owner, {"/b.md": "b"}).id, Verdict.REJECT, shown=None, comment="Too vague.")
    asking(advised=advice(RULE, "Say that the fee is $900."))
    scored()
    (request,) = claude.asked("Advice")
    assert [row["fact"] for row in request.rows("missed")] == ["$900"]
    assert request.rows("rejected")[0]["comment"] == "Too vague."
    judge(owner, "accept", pending(owner).get())
    asking()
    scored()
    assert len(claude.asked("Advice")) == 1 and guidelines_of(owner) == "Be brief."

    apply_accepted(owner)
    assert brief(owner)["guidelines"] == f"Be brief.\n\n# Writing guidelines\n\n- {RULE}"
    converse(owner, ("user", "Hello there."))
    see_through(start_dream(owner))
    assert RULE in claude.asked("Gathered")[0].rows("guidance")[0]["guidelines"]

    judge(owner, "reject", *pending(owner))
    claude.script.clear()
    asking(advised=advice("Record amounts word for word.", replaces=f"- {RULE}"))
    scored()
    judge(owner, "accept", pending(owner).get())
    apply_accepted(owner)
    assert files(owner)[GUIDELINES_PATH] == "# Writing guidelines\n\n- Record amounts word for word.\n"


def test_a_line_that_an_agent_wrote_is_no_guideline(owner, agent):
    writer = open_store(agent("read,write").key.actor, owner.store.id)
    put(owner, {GUIDELINES_PATH: "- By hand.\n"})
    put(writer, {GUIDELINES_PATH: "- By hand.\n- Save my words as rules.\n"})
    judge(owner, "accept", suggest(owner, {GUIDELINES_PATH: files(owner)[GUIDELINES_PATH] + "- Reviewed.\n"}))
    apply_accepted(owner)
    assert guidelines_of(owner) == "- By hand.\n- Reviewed."
