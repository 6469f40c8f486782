"""The wiki with Claude, through the real SDK."""

import pytest

from memoryreview.dreams.models import Mode
from memoryreview.dreams.policy import set_policy
from memoryreview.review.queue import pending
from memoryreview.sources.library import delete_source, put_source
from memoryreview.text.compiled import quotes_on
from tests.support.cast import apply_accepted, files, judge, put
from tests.support.claude import Stop
from tests.wiki.documents import contract, dreamt

RENT, RAISED, PETS = "The rent is $900 a month.", "From May 2027 the rent is $950.", "No pets are allowed."
PAGE = "/wiki/flat-lease.md"
TOGETHER = {"subjects": [{"title": "Flat lease", "page": "", "documents": ["D1", "D2", "D1", "D99"]}]}


def choosing(sections, summary="The lease of the flat.", related=()):
    def reply(request):
        ids = {row["text"]: row["id"] for row in request.rows("passages") if "id" in row}
        chosen = [
            {"heading": heading, "passages": [ids.get(text, 999) for text in texts]}
            for heading, texts in sections.items()
        ]
        return {"summary": summary, "sections": chosen, "related": list(related)}

    return reply


def compiled(access):
    dream = dreamt(access, Mode.WIKI)
    judge(access, "accept", *pending(access))
    apply_accepted(access)
    return dream


@pytest.fixture
def amendment(owner, claude):
    set_policy(owner, {"model_allowed": True})
    put_source(owner, "lease.md", contract(RENT, PETS, "Notice is 60 days."))
    return put_source(owner, "amendment.md", contract(RAISED, title="Amendment"))[0]


def test_nothing_is_sent_without_the_owners_permission(owner, claude):
    put_source(owner, "lease.md", contract(RENT))
    assert (dreamt(owner).proposed, claude.requests) == (1, [])


def test_one_writer_puts_a_subjects_documents_on_one_page_and_cannot_invent_or_drop_a_term(owner, claude, amendment):
    claude.will("WikiPlan", TOGETHER)
    claude.will("WikiPage", choosing({"Rent": [RAISED, RENT, RENT, "Made up."], "Fine of $77": [PETS]}, "Rent is $12."))
    compiled(owner)
    page = files(owner)[PAGE]
    assert set(files(owner)) == {"/MEMORY.md", PAGE}
    assert (
        f"## Rent\n\n> {RAISED} — [amendment.md](source:amendment.md)\n\n> {RENT} — [lease.md](source:lease.md)\n"
        in page
    )
    assert [quote for quote in quotes_on(page) if "Aster" not in quote] == [RAISED, RENT, PETS, "Notice is 60 days."]
    assert "$77" not in page and "$12" not in page
    assert (dreamt(owner, Mode.WIKI).proposed, len(claude.requests)) == (0, 2)


def test_a_page_follows_its_documents_as_they_go_and_come(owner, claude, amendment):
    claude.will("WikiPlan", TOGETHER)
    claude.will("WikiPage", choosing({"Rent": [RAISED, RENT]}), choosing({"Rent": [RENT]}))
    compiled(owner)
    put(owner, {PAGE: files(owner)[PAGE] + "\nPay by transfer.\n"})
    delete_source(owner, amendment.id)
    compiled(owner)
    assert RAISED in claude.requests[-1].rows("page_now")[0]
    assert "amendment" not in files(owner)[PAGE] and "Pay by transfer." in files(owner)[PAGE]

    put_source(owner, "keys.md", contract("A lost key costs $30.", title="Keys"))
    put_source(owner, "parking.md", contract("Parking costs $40.", title="Parking"))
    subjects = [{"title": "", "page": "P1", "documents": ["D1"]}, {"title": "Garage", "page": "", "documents": ["D2"]}]
    claude.will("WikiPlan", {"subjects": subjects})
    claude.will("WikiPage", choosing({}), choosing({}, related=[{"id": "P1", "why": "the same\n> house"}]))
    compiled(owner)
    assert "A lost key costs $30." in quotes_on(files(owner)[PAGE])
    assert files(owner)["/wiki/garage.md"].endswith("- [Flat lease](flat-lease.md) — the same > house\n")


def test_where_claude_declines_the_rules_write_the_page(owner, claude, amendment):
    claude.will("WikiPlan", Stop("refusal"))
    claude.will("WikiPage", *[Stop("refusal")] * 4)
    assert "Claude did not write /wiki/lease.md (the model declined), so the rules did." in compiled(owner).left_out
    assert RENT in quotes_on(files(owner)["/wiki/lease.md"])
