"""The check with Claude, through the real SDK against a mock."""

import pytest

from memoryreview.dreams.policy import set_policy
from memoryreview.review.queue import pending
from tests.support.cast import apply_accepted, converse, files, judge
from tests.trust.notes import ago, checked, imported, standings

KEY = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
NOTE = f"- Fridays are free of meetings.\r\n- Retries stop after 3 attempts, token {KEY}.\r\n- Zebras.\r\n"
PARAPHRASE, OTHER_NUMBER = "keep my fridays clear", "give up retries at 5"


def verdict(passage, kind, source, quote, corrected=""):
    quotes = [{"source": source, "quote": quote}]
    return {"passage": passage, "reason": "Why.", "quotes": quotes, "verdict": kind, "corrected": corrected}


@pytest.fixture
def store(owner, claude):
    imported(owner, {"/a.md": NOTE}, ago(days=30))
    turns = [("user", PARAPHRASE), ("assistant", "Fridays are free of meetings."), ("user", OTHER_NUMBER)]
    turns += [("tool", "Retries stop after 3"), ("user", "Summarise:\n\nFrom: x\nno meetings on fridays")]
    converse(owner, *turns, at=ago(days=31).isoformat())
    return owner


def test_nothing_is_sent_without_permission(store, claude):
    assert {found["verdict"] for found in checked(store)[1]} == {"no_evidence"}
    assert claude.requests == []


def test_a_paraphrase_supports_and_a_correction_goes_to_review(store, claude):
    set_policy(store, {"model_allowed": True})
    mended = verdict(2, "Contradicted", "S1#2", OTHER_NUMBER, "- Retries stop after 5 attempts.")
    claude.will("Checked", {"passages": [verdict(1, "supported", "S1#0", PARAPHRASE), mended]})
    assert [found["verdict"] for found in checked(store)[1]] == ["supported", "contradicted", "no_evidence"]
    (request,) = claude.requests
    assert KEY not in request.text and len(request.rows("passages")) == 2
    judge(store, "accept", *pending(store))
    apply_accepted(store)
    assert files(store)["/a.md"].splitlines(True)[1] == "- Retries stop after 5 attempts.\r\n"
    set_policy(store, {"model_allowed": False})
    checked(store)
    assert standings(store, "/a.md") == ["supported", "backed", "imported"]


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (verdict(1, "supported", "S1#0", "keep Fridays free"), "not found word for word"),
        (verdict(1, "supported", "S1#1", "Fridays are free of meetings."), "not found word for word"),
        (verdict(2, "supported", "S1#3", "Retries stop after 3"), "not found word for word"),
        (verdict(1, "supported", "/a.md", "Fridays are free of meetings."), "not found word for word"),
        (verdict(1, "supported", "S1#4", "no meetings on fridays"), "pasted"),
        (verdict(2, "supported", "S1#2", OTHER_NUMBER), "another number"),
        (verdict(2, "contradicted", "S1#2", OTHER_NUMBER, "- 5, token [secret removed]."), "would write"),
    ],
)
def test_a_verdict_without_a_persons_quote_is_dropped(store, claude, answer, why):
    set_policy(store, {"model_allowed": True})
    claude.will("Checked", {"passages": [answer, {**answer, "passage": 99}]})
    dream, found = checked(store)
    assert {each["verdict"] for each in found} == {"no_evidence"}
    assert why in dream.dropped[0][1]
