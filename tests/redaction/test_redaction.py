import pytest

from memoryreview.audit.actors import operator
from memoryreview.audit.models import Event
from memoryreview.dreams.control import start_dream, start_dream_with_output
from memoryreview.errors import Forbidden, Invalid, NotFound
from memoryreview.redaction.stores import delete_store
from memoryreview.redaction.versions import redact_version
from memoryreview.review.decide import decide
from memoryreview.review.drafts import Kind, Quote
from memoryreview.review.editing import accept_edited
from memoryreview.review.models import Verdict
from memoryreview.review.queue import pending, proposals_json
from memoryreview.review.verify import verify_all
from memoryreview.stores.access import only_store, open_store
from memoryreview.stores.manage import configure
from memoryreview.worker.running import see_through
from tests.redaction.holding import MARKER, tables_holding
from tests.support.cast import apply_accepted, client_of, converse, files, judge, put, suggest


def test_redacting_a_version_erases_what_was_copied_from_and_into_it(owner):
    put(owner, {"/kept.md": "kept\n"})
    original = suggest(owner, {f"/{MARKER}.md": f"{MARKER} draft\n"}, f"Save {MARKER}")
    edited = accept_edited(owner, original.id, [f"{MARKER}\n"], shown=original.shown)
    version = apply_accepted(owner).changeset.versions.get()
    quoting = suggest(owner, {"/copy.md": MARKER}, reason=MARKER, quotes=(Quote(MARKER, path=version.path),))
    decide(owner, quoting.id, Verdict.ACCEPT, shown=None, comment=f"{MARKER} is right")
    unrelated = suggest(owner, {"/kept.md": "still kept\n"})
    with pytest.raises(Invalid, match="current version"):
        redact_version(owner, version.id)

    deletion = put(owner, {version.path: None}).versions[0]
    for version_id in (version.id, deletion.id, version.id):
        redacted = redact_version(owner, version_id)
    assert tables_holding(MARKER) == []
    assert (redacted.sha256, redacted.actor_name, redacted.redacted_by["actor_name"]) == ("", "owner", "owner")
    assert verify_all(operator()) == []
    assert list(pending(owner)) == [unrelated]
    assert apply_accepted(owner).applied == []
    assert len(proposals_json(list(owner.store.proposals.all()))) == 4
    for page in (f"versions/{version.id}", f"history/{version.changeset_id}", f"review/{edited.id}"):
        assert "edacted" in client_of(owner).get(f"/stores/{owner.store.id}/{page}/").text


def test_only_owners_redact_and_only_admins_delete(owner, reviewer):
    version = put(owner, {"/a.md": "1"}).versions[0]
    put(owner, {"/a.md": "2"})
    for attempt in (lambda: redact_version(reviewer, version.id), lambda: delete_store(owner)):
        with pytest.raises(Forbidden):
            attempt()


def test_deleting_a_store_erases_its_text_and_leaves_a_trail_that_verifies(admin, owner):
    configure(admin, name=MARKER, description=MARKER, metadata={MARKER: MARKER})
    put(owner, {f"/{MARKER}.md": MARKER})
    session = converse(owner, ("user", MARKER), name=MARKER)
    suggest(owner, {f"/{MARKER}.md": None}, MARKER, quotes=(Quote(MARKER, session.id),))
    dream = start_dream(owner)
    delete_store(admin)
    dream.refresh_from_db()
    assert (tables_holding(MARKER), files(admin), dream.status) == ([], {}, "failed")
    assert Event.objects.filter(chain_id=admin.store.id).latest("number").action == "store.deleted"
    assert verify_all(operator()) == []
    for attempt in (lambda: open_store(operator(), admin.store.id), lambda: put(owner, {"/late.md": ""})):
        with pytest.raises(NotFound):
            attempt()


def test_an_output_store_is_only_read_by_its_agent_and_loses_its_copy_of_a_redacted_version(admin, agent):
    version = put(admin, {"/a.md": MARKER, "/b.md": "kept"}).versions[0]
    actor = agent("propose,write,transcripts").key.actor
    session = converse(admin, ("user", "hello"))
    see_through(dream := start_dream_with_output(open_store(actor, admin.store.id), [session.id], "any", ""))
    output = open_store(actor, dream.output_store_id)
    assert (files(output), only_store(actor).store) == (files(admin), admin.store)
    with pytest.raises(Forbidden):
        put(output, {"/c.md": "astray"})
    put(admin, {"/a.md": "clean"})
    redact_version(admin, version.id)
    assert (tables_holding(MARKER), files(output), verify_all(operator())) == ([], {"/b.md": "kept"}, [])


def test_redacting_an_accepted_answer_reopens_its_rivals_but_none_that_was_erased(owner):
    version = put(owner, {"/a.md": f"{MARKER}\n"}).versions[0]
    put(owner, {"/b.md": "b\n"})
    asked = {"kind": Kind.CONFLICT, "question": "Which?"}
    accepted, erased, rival = (
        suggest(owner, texts, **asked) for texts in ({"/a.md": "1"}, {"/a.md": "2"}, {"/b.md": "3"})
    )
    judge(owner, "accept", accepted)
    put(owner, {"/a.md": "clean\n"})
    redact_version(owner, version.id)
    states = dict(owner.store.proposals.values_list("id", "state"))
    assert states == {accepted.id: "stale", erased.id: "stale", rival.id: "pending"}
