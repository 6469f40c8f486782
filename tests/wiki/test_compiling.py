from contextlib import ExitStack

import pytest
import yaml

from memoryreview.dreams.models import Mode
from memoryreview.errors import Forbidden, Invalid
from memoryreview.mirrors.sources import from_disk
from memoryreview.redaction.text import redact_text
from memoryreview.review.drafts import Quote
from memoryreview.review.queue import pending
from memoryreview.sources.library import delete_source, put_source
from memoryreview.stores.commit import commit
from memoryreview.stores.current import heads
from memoryreview.stores.manage import create_store
from memoryreview.stores.models import Cause
from memoryreview.stores.writes import Write
from memoryreview.text.compiled import quotes_on, sources_of
from memoryreview.text.content import MAX_CONTENT_BYTES
from memoryreview.text.document import Document
from memoryreview.text.redacting import Needle
from memoryreview.wiki.importing import import_documents
from memoryreview.wiki.mapping import map_of
from tests.support.cast import apply_accepted, client_of, files, judge, put, suggest
from tests.web.test_pages import url
from tests.wiki.documents import CONTRACTS, contract, dreamt, landed

PAGE = "/wiki/lease.md"
RENT, DEPOSIT, NOTICE = "The rent is $900 a month.", "The deposit is $1,800.", "Notice is 60 days."


def titles(access):
    return sorted(proposal.title for proposal in pending(access))


def edit(access, old, new, path=PAGE):
    assert old in files(access)[path]
    put(access, {path: files(access)[path].replace(old, new)})


@pytest.fixture
def lease(owner):
    source, _ = put_source(owner, "lease.md", contract(RENT, DEPOSIT, NOTICE))
    landed(owner)
    return source


def test_the_contracts_compile_to_a_small_linked_wiki_in_which_every_quote_is_verbatim(owner):
    with ExitStack() as closing:
        assert len(import_documents(owner, [from_disk(CONTRACTS, closing)]).added) == 12
    landed(owner)
    wiki, sources = files(owner), {source.name: source.text for source in owner.store.sources.all()}
    quotes = [(quote, *sources_of(Document.parse(page))) for page in wiki.values() for quote in quotes_on(page)]
    assert {name for _, name in quotes} == set(sources)
    for quote, name in quotes:
        original = sources[name] if name.endswith(".html") else (CONTRACTS / name).read_text()
        assert quote in " ".join(original.split())
    facts = [fact for each in yaml.safe_load((CONTRACTS / "questions.yaml").read_text()) for fact in each["facts"]]
    # The rules look for exact terms, and these two prohibitions hold none.
    assert [fact for fact in facts if not any(fact in quote for quote, _ in quotes)] == [
        "shall not make any structural alteration",
        "must not grant sub-licences",
    ]
    assert len("".join(wiki.values())) < 0.4 * len("".join(sources.values()))
    assert "(eskdale-term-loan.md)" in wiki["/wiki/oakhollow-brewing-company.md"]
    assert (map_of(owner).orphans, map_of(owner).dead) == ([], [])
    assert dreamt(owner).proposed == 0


def test_tidying_leaves_alike_and_expired_contracts_alone(owner):
    terms = ("The lease expires on 1 March 2020.", "Rent is due from tomorrow, within 3 days.")
    for year, rent in (("2018", RENT), ("2019", RENT.replace("900", "950")), ("2019 copy", RENT.replace("900", "950"))):
        put_source(owner, f"lease {year}.md", contract(rent, *terms, title=f"Lease until March {year[:4]}"))
    put(owner, {"/rent.md": f"# Lease\n\n{RENT}\n", "/MEMORY.md": "- [Rent](rent.md)\n"})
    landed(owner)
    dreamt(owner)
    assert titles(owner) == []


def test_an_update_keeps_what_people_added_cut_and_moved(owner, lease):
    edit(owner, f"> {RENT}\n", f"> {RENT}\n\nAsk Dana before paying.\n")
    edit(owner, f"\n> {DEPOSIT}\n", "")
    head = heads(owner.store, [PAGE])[PAGE]
    commit(owner, [Write(PAGE, head.sha256, head.content + "\n## Ours\n\nRenew early.\n", "/flat.md")], Cause.EDIT)
    put_source(owner, "lease.md", contract(RENT.replace("900", "950"), DEPOSIT, NOTICE, "Parking costs $40."))
    dreamt(owner, Mode.WIKI)
    assert [found.quote for found in pending(owner).get().evidence] == [
        "The rent is $950 a month.",
        "Parking costs $40.",
    ]
    judge(owner, "accept", *pending(owner))
    apply_accepted(owner)
    assert files(owner)["/flat.md"].partition("## Terms\n\n")[2].split("\n\n") == [
        *("> The rent is $950 a month.", "Ask Dana before paying.", f"> {NOTICE}", "> Parking costs $40."),
        *("## Ours", "Renew early.\n"),
    ]


def test_a_reviewers_edit_of_the_proposal_is_a_persons_edit_too(owner):
    put_source(owner, "lease.md", contract(RENT, DEPOSIT))
    dreamt(owner)
    proposal = pending(owner).get()
    page, index = (change.patch.apply(Document(())) for change in proposal.changes)
    edited = page.replace(f"\n> {DEPOSIT}\n", "").replace(RENT, f"{RENT} Too much!")
    client_of(owner).post(url(owner, "proposal", proposal.id), {"shown": proposal.shown, "text": [edited, index]})
    apply_accepted(owner)
    put_source(owner, "lease.md", contract(RENT.replace("900", "950"), DEPOSIT))
    dreamt(owner)
    assert "is in no source of the page: “The rent is $900 a month. Too much!”" in pending(owner).get().warnings[0]
    landed(owner)
    assert sorted(quotes_on(files(owner)[PAGE])[1:]) == [f"{RENT} Too much!", "The rent is $950 a month."]


def test_a_change_that_touches_no_term_proposes_nothing(owner, lease):
    put_source(owner, "lease.md", contract(RENT, DEPOSIT, "Headings are for convenience.", NOTICE))
    assert dreamt(owner).proposed == 0


def test_a_waiting_proposal_gives_way_when_its_source_changes_again(owner, lease):
    for rent in ("950", "990"):
        put_source(owner, "lease.md", contract(RENT.replace("900", rent), DEPOSIT, NOTICE))
        dreamt(owner)
        assert [found.quote for found in pending(owner).get().evidence] == [f"The rent is ${rent} a month."]
    put_source(owner, "lease.md", contract(RENT, DEPOSIT, NOTICE))
    assert (dreamt(owner).proposed, titles(owner)) == (0, [])


def test_a_stale_proposal_comes_back_and_a_rejected_one_does_not(owner):
    put_source(owner, "lease.md", contract(RENT))
    dreamt(owner)
    put(owner, {PAGE: "Someone's own note.\n"})
    dreamt(owner)
    assert pending(owner).get().changed_paths[0] == "/wiki/lease-2.md"
    judge(owner, "reject", pending(owner).get())
    assert dreamt(owner).proposed == 0


def test_a_deleted_source_takes_its_page_and_its_connections_but_not_peoples_words(owner, lease):
    other, _ = put_source(owner, "other.md", contract(NOTICE, title="Other"))
    landed(owner)
    assert {"/wiki/aster-ltd.md", "/wiki/birch-gmbh.md"} < set(files(owner))
    edit(owner, NOTICE, f"{NOTICE}\n\nWe moved out.")
    put(
        owner,
        {
            "/mine.md": "See [the lease](source:lease.md).\n",
            "/MEMORY.md": files(owner)["/MEMORY.md"] + "- [Mine](mine.md)\n",
        },
    )
    for source in (lease, other):
        delete_source(owner, source.id)
    assert "/mine.md cites lease.md, which has changed or gone" in dreamt(owner).left_out[0]
    landed(owner)
    assert files(owner)["/MEMORY.md"] == "- [Lease](wiki/lease.md) — Aster Ltd; Birch GmbH\n- [Mine](mine.md)\n"
    assert set(files(owner)) == {"/MEMORY.md", "/mine.md", PAGE}
    assert files(owner)[PAGE].endswith("# Lease\n\nWe moved out.\n")
    assert dreamt(owner).proposed == 0


def test_a_page_is_still_updated_after_a_redaction(owner, lease):
    redact_text([owner], Needle("Birch"), "A former party.")
    put_source(owner, "lease.md", contract(RENT, DEPOSIT, "Notice is 90 days.", parties="Aster Ltd and Cedar AG"))
    landed(owner)
    assert quotes_on(files(owner)[PAGE]) == [
        "Made between Aster Ltd and Cedar AG.",
        RENT,
        DEPOSIT,
        "Notice is 90 days.",
    ]


def test_pages_that_came_from_another_store_are_updated_in_place(owner, lease, admin):
    other = create_store(admin.actor, "copy")
    put(other, {**files(owner), PAGE: files(owner)[PAGE] + "\nA remark.\n"})
    put_source(other, "lease.md", contract(RENT, DEPOSIT, "Notice is 90 days."))
    landed(other)
    assert files(other)[PAGE] == files(owner)[PAGE].replace("60", "90") + "\nA remark.\n"


def test_many_documents_go_over_several_dreams(owner):
    for number in range(53):
        put_source(owner, f"{number}.md", contract(f"The fee is ${number}.", title=f"Order {number}"))
    dreams = [dreamt(owner) for _ in range(3)]
    assert [(dream.proposed, dream.held_back) for dream in dreams] == [(50, {"new_fact": 3}), (5, {}), (0, {})]


def test_a_long_document_is_split_into_pages_that_fit(owner):
    terms = [f"Item {number} of the schedule, {'é' * 300}, costs ${number}." for number in range(400)]
    put_source(owner, "lease.md", contract(*terms))
    assert "The wiki outgrows its sources" in dreamt(owner).left_out[0]
    landed(owner)
    pages = [text for path, text in files(owner).items() if path.startswith("/wiki/")]
    assert len(pages) == 4 and all(len(page.encode()) < MAX_CONTENT_BYTES for page in pages)
    assert set(terms) < {quote for page in pages for quote in quotes_on(page)}
    put_source(owner, "lease.md", contract(*terms[:50]))
    landed(owner)
    assert sorted(files(owner)) == ["/MEMORY.md", PAGE]


def test_a_quote_must_be_in_a_source_that_its_author_may_read(owner, lease, member):
    found = suggest(owner, {"/a.md": "a"}, quotes=(Quote(RENT, source_id=lease.id, offset=10**6),)).evidence[0]
    assert (found.speaker, found.source_name, found.offset) == ("document", "lease.md", lease.text.index(RENT))
    assert suggest(owner, {"/c.md": "c"}, quotes=(Quote(RENT, path="lease.md"),)).evidence == [found]
    for access, words in ((owner, RENT.lower()), (owner, "%"), (member("owner", "/b/"), RENT)):
        with pytest.raises(Invalid, match="not found word for word"):
            suggest(access, {"/b/b.md": "b"}, quotes=(Quote(words, source_id=lease.id),))


def test_only_an_owner_adds_sources(reviewer):
    with pytest.raises(Forbidden):
        import_documents(reviewer, [])


def brought(access, path, text=None):
    if text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    with ExitStack() as closing:
        return import_documents(access, [from_disk(path, closing)])


def test_a_namesake_from_another_folder_replaces_only_a_version_of_itself(owner, tmp_path):
    brought(owner, tmp_path / "aster/lease.md", contract(RENT))
    other = brought(owner, tmp_path / "cedar/lease.md", contract(RENT, parties="Jo Cedar and Birch GmbH"))
    assert other.added == ["cedar/lease.md"] and "beside lease.md" in other.warnings[0]["why"]
    assert brought(owner, tmp_path / "cedar/lease.md", "Rewritten: $5.").replaced == ["cedar/lease.md"]
    assert sorted(brought(owner, tmp_path).unchanged) == ["cedar/lease.md", "lease.md"]
    assert brought(owner, tmp_path / "downloads/lease.md", contract(DEPOSIT)).replaced == ["lease.md"]


def test_pages_with_one_heading_are_told_apart(owner):
    for name in "abc":
        put_source(owner, f"{name}.md", contract(RENT, parties="friends"))
    dreamt(owner)
    assert titles(owner) == ["Compile Lease", "Compile Lease (b.md)", "Compile Lease (c.md)"]
    landed(owner)
    for name in "ab":
        put_source(owner, f"{name}.md", contract(DEPOSIT, parties="friends"))
    dreamt(owner)
    assert titles(owner) == ["Update Lease", "Update Lease (b.md)"]
