import json

import pytest
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from memoryreview.accounts.models import Invitation
from memoryreview.audit.actors import operator
from memoryreview.audit.models import by
from memoryreview.dreams.control import start_dream, start_dream_with_output
from memoryreview.errors import Conflict, Forbidden, Invalid
from memoryreview.jobs.leases import Lease
from memoryreview.mirrors.folder_links import link_folder, project_of, sync_notes, sync_transcripts
from memoryreview.mirrors.models import Upload
from memoryreview.mirrors.uploads import upload_folder
from memoryreview.redaction.stores import delete_store
from memoryreview.redaction.versions import redact_version
from memoryreview.review.decide import decide
from memoryreview.review.drafts import Quote
from memoryreview.review.models import Verdict
from memoryreview.review.queue import proposals_json
from memoryreview.review.verify import verify_all
from memoryreview.sources.library import put_source
from memoryreview.stores.access import open_store
from memoryreview.stores.grants import guard
from memoryreview.stores.lineage import line_origins
from memoryreview.stores.manage import archive_store, create_store
from memoryreview.transcripts.sessions import report_session, session_json
from memoryreview.worker.running import see_through
from tests.redaction.holding import MARKER, redact, tables_holding
from tests.review.test_verify import tamper
from tests.support.cast import apply_accepted, client_of, converse, files, judge, put, suggest


def again(access):
    return open_store(access.actor, access.store.id)


def shown(proposal):
    proposal.refresh_from_db()
    return proposals_json([type(proposal).objects.get(id=proposal.id)])[0]


def test_only_the_text_goes_and_every_line_keeps_its_origin(owner, admin):
    put(owner, {"/a.md": f"one\r\nsee {MARKER.title()}\r\n", "/b.md": "untouched\n"})
    put(admin, {"/a.md": f"zero\r\none\r\nsee {MARKER.title()}\r\n"})
    untouched = owner.versions().get(path="/b.md").seal()
    redact(owner, reason=f"{MARKER.upper()} asked")

    versions = list(owner.versions().filter(path="/a.md").order_by("number"))
    assert [v.content for v in versions] == ["one\r\nsee REDACTED\r\n", *["zero\r\none\r\nsee REDACTED\r\n"] * 2]
    assert [line_origins(v) for v in versions] == [[1, 1], [3, 1, 1], [3, 1, 1]]
    assert [v.actor_name for v in versions] == ["owner", admin.actor.name, "owner"]
    assert (versions[-1].changeset.cause, owner.versions().get(path="/b.md").seal()) == ("redact", untouched)
    assert list(owner.store.redactions.values_list("actor_name", "reason")) == [("owner", "REDACTED asked")]
    assert again(owner).store.byte_count == sum(len(text.encode()) for text in files(owner).values())
    assert (tables_holding(MARKER), verify_all(operator())) == ([], [])


def test_sessions_quotes_comments_and_sources_lose_it_in_any_spelling(owner):
    name = "Zoë O'Hara"
    tool = {"role": "tool", "name": "x", "input": {name: [name, 2], "n": 1}, "content": json.dumps({"who": name})}
    session = report_session(owner, f"About {name}", [{"role": "user", "content": f"Call {name} now"}, tool])
    proposal = suggest(owner, {"/a.md": "a\n"}, name, reason=name, quotes=(Quote(f"Call {name}", session.id),))
    decide(owner, proposal.id, Verdict.REJECT, shown=None, comment=f"Not {name}")
    source, _ = put_source(owner, f"{name}.txt", f"By {name}.")
    redact(owner, name)

    for row in (session, source):
        row.refresh_from_db()
    kept, now = session_json(session), shown(proposal)
    assert (kept["title"], kept["messages"][0]["content"]) == ("About REDACTED", "Call REDACTED now")
    assert kept["messages"][1]["input"] == {"REDACTED": ["REDACTED", 2], "n": 1}
    assert json.loads(kept["messages"][1]["content"]) == {"who": "REDACTED"}
    assert (now["state"], now["comment"], now["evidence"][0]["quote"]) == ("rejected", "Not REDACTED", "Call REDACTED")
    assert (source.name, source.text, source.size) == ("REDACTED.txt", "By REDACTED.", 12)
    assert (tables_holding("hara"), verify_all(operator())) == ([], [])


@pytest.mark.parametrize(
    "word", ["pending", "person", "path", "lines", "edit", "2099", "user", "owner", "memver", "created"]
)
def test_a_word_that_the_product_itself_uses_can_be_redacted(owner, word):
    put(owner, {"/a.md": f"{word}\nb\n"})
    session = converse(owner, ("user", f"say {word}"))
    proposal = suggest(owner, {"/a.md": f"{word}\nc {word}\n"}, quotes=(Quote(f"say {word}", session.id),))
    redact(owner, word)
    assert (shown(proposal)["evidence"][0]["speaker"], proposal.state, proposal.kind) == ("person", "pending", "edit")
    judge(owner, "accept", proposal)
    apply_accepted(again(owner))
    assert (files(owner), verify_all(operator())) == ({"/a.md": "REDACTED\nc REDACTED\n"}, [])


def test_waiting_proposals_still_land_and_one_that_changed_is_reviewed_again(owner):
    put(owner, {"/a.md": f"# {MARKER}\none\ntwo\nthree\n"})
    clean = suggest(owner, {"/a.md": f"# {MARKER}\nONE\ntwo\nthree\n"})
    holding = suggest(owner, {"/a.md": f"# {MARKER}\none\ntwo\n{MARKER}!\n"})
    judge(owner, "accept", clean, holding)
    gist = clean.gist
    redact(owner)
    assert (shown(clean)["state"], shown(holding)["state"], clean.gist == gist) == ("accepted", "pending", False)
    assert suggest(owner, {"/a.md": "# REDACTED\nONE\ntwo\nthree\n"}) == clean
    judge(owner, "accept", holding)
    assert apply_accepted(owner).applied == [clean.id, holding.id]
    assert files(owner) == {"/a.md": "# REDACTED\nONE\ntwo\nREDACTED!\n"}


def test_a_proposal_cannot_complete_the_text_from_a_line_of_the_file(owner):
    put(owner, {"/a.md": "top\nask Ann\n"})
    completing = suggest(owner, {"/a.md": "new\ntop\nask Ann\nLee today\n"})
    wrapped = suggest(owner, {"/b.md": "Ann\r\nLee"})
    redact(owner, "Ann Lee")
    assert shown(completing)["changes"][0]["after"] == "new\ntop\nask Ann\nREDACTED today\n"
    assert (shown(wrapped)["changes"][0]["after"], verify_all(operator())) == ("REDACTED\r\nREDACTED", [])


def test_paths_stay_apart_and_keep_their_links_grants_and_guards(admin, member):
    paths = [f"/{MARKER}/a.md", f"/{MARKER.title()}/a.md", "/REDACTED/a.md"]
    put(admin, {**{path: path for path in paths}, "/MEMORY.md": f"- [x]({MARKER}/a.md)\n"})
    inside = member("auditor", f"/{MARKER}/", name="inside")
    guard(admin, f"/{MARKER}", None)
    archive_store(admin)
    redact(admin)
    assert files(again(inside)) == {"/REDACTED-3/a.md": "/REDACTED-3/a.md"}
    assert files(admin)["/MEMORY.md"] == "- [x](REDACTED-3/a.md)\n"
    assert (len(files(admin)), again(admin).store.guards) == (4, {"/REDACTED-3": None})
    assert (tables_holding(MARKER), verify_all(operator())) == ([], [])


def test_a_file_stays_in_its_folder(admin):
    put(admin, {"/clients/acme.md": "x"})
    redact(admin, "/clients/acme")
    assert files(admin) == {"/clients/REDACTED.md": "x"}


def test_output_stores_lose_it_and_a_dream_under_way_stops(admin, owner):
    put(owner, {"/a.md": f"{MARKER} stays"})
    see_through(done := start_dream_with_output(admin, [converse(admin, ("user", "hello")).id], "any", MARKER))
    lease = Lease.claim(start_dream(owner).id)
    preview = client_of(owner).post(reverse("redact", args=[owner.store.id]), {"text": MARKER}).context["preview"]
    assert [bool(each.found[0].examples) for each in preview] == [True, False]
    redact(owner)
    assert (files(open_store(operator(), done.output_store_id)), lease.held()) == ({"/a.md": "REDACTED stays"}, False)
    assert (tables_holding(MARKER), verify_all(operator())) == ([], [])


def test_a_waiting_upload_is_discarded_and_a_running_one_is_waited_for(owner, django_capture_on_commit_callbacks):
    upload = Upload.objects.create(id="upl_1", kind=Upload.KIND, store=owner.store, files=[], **by(owner.actor))
    upload_folder(upload.id).mkdir(parents=True)
    with pytest.raises(Conflict, match="under way"), transaction.atomic():
        Lease.claim(upload.id)
        redact(owner)
    with django_capture_on_commit_callbacks() as callbacks:
        redact(owner)
    callbacks[0]()
    assert (Upload.objects.get().status, upload_folder(upload.id).exists()) == ("failed", False)


@pytest.mark.parametrize("erase", [redact, delete_store])
@pytest.mark.parametrize(
    "sql", ["UPDATE stores_version SET content = content || '!'", "UPDATE review_proposal SET reason = 'x'"]
)
def test_a_redaction_does_not_vouch_for_what_was_tampered_with(admin, sql, erase):
    put(admin, {"/a.md": MARKER})
    suggest(admin, {"/b.md": MARKER})
    with transaction.atomic():
        tamper(sql)
        erase(admin)
        assert (tables_holding(MARKER), "was altered" in verify_all(operator())[0]) == ([], True)
        transaction.set_rollback(True)


def test_tampering_after_a_redaction_is_found(admin):
    put(admin, {"/a.md": f"{MARKER} owes 5"})
    redact(admin)
    with transaction.atomic():
        tamper("UPDATE stores_version SET content = 'REDACTED owes 9' WHERE number = 1")
        assert "does not match its hash" in verify_all(operator())[0]
        transaction.set_rollback(True)


def test_a_linked_folder_is_written_over_and_keeps_its_other_edits(admin, claude_project):
    notes = claude_project / "memory"
    (notes / "beds.md").write_text(f"one\n{MARKER}\nthree\n")
    for number in range(3):
        (notes / f"{MARKER}{number}.md").write_text(f"{MARKER} {number}\n")
    said = {"id": "s", "title": MARKER, "messages": [{"role": "user", "content": MARKER}]}
    (claude_project / "s.json").write_text(json.dumps(said))
    link = link_folder(admin, claude_project)

    def sync():
        sync_notes(link, project_of(link))
        sync_transcripts(link, project_of(link))

    sync()
    assert admin.store.sessions.get().title == MARKER
    (notes / "beds.md").write_text(f"one\n{MARKER}\nthree\nfour {MARKER}\n")
    outcome = redact(admin)
    assert outcome.unreached + outcome.unlinked == []
    said["messages"].append({"role": "user", "content": "more"})
    (claude_project / "s.json").write_text(json.dumps(said))
    sync()
    expected = {"/beds.md": "one\nREDACTED\nthree\nfour REDACTED\n"}
    expected |= {f"/REDACTED{number}.md": f"REDACTED {number}\n" for number in range(3)}
    assert {f"/{file.name}": file.read_text() for file in notes.iterdir()} == files(admin) == expected
    assert (tables_holding(MARKER), admin.store.sessions.get().message_count) == ([], 2)


@pytest.mark.parametrize(("name", "warning"), [("a", "could not be brought in step"), (MARKER, "was unlinked")])
def test_a_folder_that_is_away_cannot_bring_it_back(admin, claude_project, name, warning):
    (claude_project / f"memory/{name}.md").write_text(MARKER)
    link = link_folder(admin, claude_project)
    sync_notes(link, project_of(link))
    away = claude_project.rename(claude_project.with_name("away"))
    assert warning in redact(admin).warnings[0]
    away.rename(claude_project)
    for link in admin.store.links.all():
        assert sync_notes(link, project_of(link)).pushed == ["/a.md"]
    assert tables_holding(MARKER) == []


def test_it_takes_an_owner_of_the_whole_store_and_a_reason(owner, reviewer, member):
    put(owner, {"/team/a.md": MARKER})
    for access in (reviewer, member("owner", "/team/")):
        with pytest.raises(Forbidden):
            redact(access)
    with pytest.raises(Invalid, match="needs a reason"):
        redact(owner, reason=" ")
    assert files(owner) == {"/team/a.md": MARKER}


def test_the_page_previews_then_erases_in_the_stores_that_one_owns(owner):
    put(owner, {"/a.md": f"<b>{MARKER}</b>"})
    put(foreign := create_store(operator(), "foreign"), {"/a.md": MARKER})
    client, page, form = (
        client_of(owner),
        reverse("redact", args=[owner.store.id]),
        {"text": MARKER, "all_stores": "on"},
    )
    preview = client.post(page, form).text
    assert f"&lt;b&gt;<mark>{MARKER}</mark>&lt;/b&gt;" in preview
    assert ("foreign" in preview, files(owner)["/a.md"]) == (False, f"<b>{MARKER}</b>")
    assert client.post(page, {**form, "confirm": "yes"}).status_code == 422
    done = client.post(page, {**form, "confirm": "yes", "reason": f"<i>{MARKER}"}, follow=True).text
    assert ("&lt;i&gt;REDACTED" in done, MARKER in done) == (True, False)
    assert (files(owner), files(foreign)) == ({"/a.md": "<b>REDACTED</b>"}, {"/a.md": MARKER})


def test_an_owner_of_one_folder_redacts_a_version_there_and_learns_nothing_else(owner, member):
    old, elsewhere = put(owner, {"/team/a.md": f"pin {MARKER}\n", "/b.md": "b"}).versions
    hidden = suggest(owner, {"/team/a.md": "x\n", "/b.md": "y"}, "A private title")
    head = put(owner, {"/team/a.md": "pin\n"}).versions[0]
    client, page = client_of(member("owner", "/team/")), reverse("redact", args=[owner.store.id]) + "?version="
    preview = client.get(page + old.id).text
    assert (MARKER in preview, "private" in preview) == (True, False)
    assert [client.get(page + version.id).status_code for version in (elsewhere, head)] == [404, 422]
    assert client.post(page + old.id, {"reason": f"The pin {MARKER} leaked"}, follow=True).status_code == 200
    assert (tables_holding(MARKER), owner.store.redactions.get().reason) == ([], "The pin REDACTED leaked")
    assert client.get(reverse("proposal", args=[owner.store.id, hidden.id])).status_code == 404
    assert redact_version(owner, old.id).redacted_at < timezone.now()


def test_a_link_reads_again_from_the_start_if_its_place_held_the_text(admin):
    admin.store.links.create(id="link_1", location="/nowhere", cursors={"versions": "2099-01-01T10:00:00"})
    redact(admin, "2099")
    assert admin.store.links.get().cursors == {}


def test_an_invitation_follows_its_folder(admin):
    Invitation.objects.create(grants=[[admin.store.id, "auditor", f"/{MARKER}/"]], expires_at=timezone.now())
    redact(admin)
    assert Invitation.objects.get().grants == [[admin.store.id, "auditor", "/REDACTED/"]]
