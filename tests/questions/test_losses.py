import pytest

from memoryreview.questions.library import add_question
from memoryreview.questions.losses import lost_facts
from memoryreview.review.apply import preview
from tests.support.cast import client_of, judge, put, suggest

ASKED = "When is payment due to Acme?"
ACME, GLOBEX = "- Payment to Acme is due in 30 days.\n", "- Payment to Globex is due in 30 days.\n"
CASES = {
    "dropped": ({"/a.md": ACME + "- More.\n"}, {"/a.md": "- More.\n"}, [True]),
    "deleted": ({"/a.md": ACME}, {"/a.md": None}, [True]),
    "made longer": ({"/a.md": ACME}, {"/a.md": ACME.replace("30", "130")}, [True]),
    "worded unlike the question": ({"/a.md": "Net 30 days.\n"}, {"/a.md": None}, [True]),
    "in a heading": ({"/a.md": "# 30 days\n"}, {"/a.md": None}, [True]),
    "another's stays": ({"/a.md": ACME, "/g.md": GLOBEX}, {"/a.md": None}, [True]),
    "another's stays beside it": ({"/a.md": ACME + GLOBEX}, {"/a.md": GLOBEX}, [True]),
    "an unrelated one stays": ({"/a.md": ACME, "/logs.md": "Kept 30 days.\n"}, {"/a.md": None}, [True]),
    "another term of theirs stays": (
        {"/acme.md": ACME + "- Notice: 30 days.\n"},
        {"/acme.md": "- Notice: 30 days.\n"},
        [False],
    ),
    "another's goes": ({"/a.md": ACME, "/g.md": GLOBEX}, {"/g.md": None}, []),
    "a duplicate goes": ({"/a.md": ACME, "/acme.md": "Payment: 30 days.\n"}, {"/a.md": None}, []),
    "moved": ({"/a.md": ACME}, {"/a.md": None, "/b.md": ACME}, []),
    "reworded": ({"/a.md": ACME}, {"/a.md": "Acme: payment within thirty days.\n"}, []),
    "never there": ({"/a.md": "Acme.\n"}, {"/a.md": None}, []),
}


@pytest.mark.parametrize("case", CASES)
def test_what_the_preview_names(owner, case):
    before, change, certain = CASES[case]
    put(owner, before)
    add_question(owner, ASKED, ["30 days"])
    judge(owner, "accept", suggest(owner, change))
    assert [loss.certain for loss in lost_facts(owner, preview(owner).files)] == certain


def test_the_page_names_it_within_the_viewers_scope(owner, member):
    put(owner, {"/team/a.md": ACME, "/private/g.md": GLOBEX, "/private/fee.md": "The fee is $900.\n"})
    add_question(owner, ASKED, ["30 days", "$900"])
    judge(owner, "accept", suggest(owner, {"/team/a.md": None}), suggest(owner, {"/private/fee.md": None}))
    whole, part = (
        client_of(access).get(f"/stores/{owner.store.id}/apply/").text
        for access in (owner, member("reviewer", "/team/"))
    )
    assert "would lose 2 graded facts" in whole and ASKED in whole and "/private/g.md" in whole
    assert "would lose 1 graded fact" in part
    assert not any(hidden in part for hidden in (ASKED, "Globex", "$900", "/private/"))


def test_the_rest_of_the_store_is_read_once_and_only_for_a_loss(owner, django_assert_num_queries):
    lines = [f"- Fee {n} is ${n}00.\n" for n in range(1, 20)]
    put(owner, {"/a.md": "".join(lines)})
    add_question(owner, "Which fees?", [f"${n}00" for n in range(1, 20)])
    for change, queries, lost in (("".join(lines) + "- More.\n", 1, 0), (None, 2, 19)):
        judge(owner, "accept", proposal := suggest(owner, {"/a.md": change}))
        planned = preview(owner).files
        with django_assert_num_queries(queries):
            assert len(lost_facts(owner, planned)) == lost
        judge(owner, "reject", proposal)
