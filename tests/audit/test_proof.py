import csv
import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from memoryreview import db
from memoryreview.accounts.models import User
from memoryreview.audit.actors import operator
from memoryreview.audit.chain import record
from memoryreview.audit.checkpoints import Checkpoint
from memoryreview.audit.exports import File, check_export
from memoryreview.audit.models import Event
from memoryreview.errors import Invalid
from memoryreview.redaction.stores import delete_store
from memoryreview.redaction.versions import redact_version
from memoryreview.review import log, verify
from memoryreview.review.decide import decide
from memoryreview.review.models import Verdict
from memoryreview.review.verify import checkpoint_of_all, verify_all
from memoryreview.stores.models import Store, Version
from memoryreview.text.content import sha256
from memoryreview.web.spreadsheet import as_text
from tests.redaction.holding import redact
from tests.review.test_verify import tamper
from tests.support.cast import apply_accepted, client_of, put, suggest

FORMULA = '=HYPERLINK("http://e.example","<b>")'


@pytest.fixture
def history(owner):
    put(owner, {"/team/é.md": "one\n", "/private/plan.md": "two\n"})
    for path in ("/team/é.md", "/private/plan.md"):
        proposal = suggest(owner, {path: "three\n"}, f"Mend {path}")
        decide(owner, proposal.id, Verdict.ACCEPT, shown=None, comment=FORMULA if "team" in path else "private words")
    apply_accepted(owner)
    return owner


def page_of(access):
    return reverse("proof", args=[access.store.id])


def download(access, kind):
    return client_of(access).get(page_of(access), {"download": kind}).getvalue()


def table(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def checked(data, *checkpoints):
    return check_export(io.BufferedReader(io.BytesIO(data)), [Checkpoint.read(io.BytesIO(c)) for c in checkpoints])


def rehash(store_id):
    """What someone with the database and the source code can do."""
    head, events = "", list(Event.objects.filter(chain_id=store_id).order_by("number"))
    for event in events:
        head = event.hash = event.hash_after(head)
    db.update(events, "hash")
    Store.objects.filter(id=store_id).update(chain_head=head, chain_length=len(events))


def test_the_csv_says_who_did_what_to_which_files(history):
    rows = [
        (row["Who"], row["What"], row["Path"], row["Change"], row["Proposal"], row["Comment"])
        for row in table(download(history, "csv"))
    ]
    assert ("owner", "changed files", "/team/é.md", "created", "", "") in rows
    assert ("owner", "accepted a proposal", "/team/é.md", "", "#1 Mend /team/é.md", "'" + FORMULA) in rows
    assert [row[1] for row in rows].count("accepted a proposal") == 2


@given(st.text("=+-@;,\t\r\n \"'a＝\u200b"))
def test_no_cell_starts_a_formula_whichever_separator_the_spreadsheet_expects(cell):
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerow(["a", as_text(cell)])
    for separator in ",;\t":
        cells = [
            cell for row in csv.reader(io.StringIO(text.getvalue(), newline=""), delimiter=separator) for cell in row
        ]
        assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@＝"))]


def test_someone_limited_to_a_folder_learns_nothing_outside_it(history, member):
    limited = member("auditor", "/team/")
    client, before = client_of(limited), download(limited, "csv")
    assert [(row["Path"], row["Event"], row["Details"], row["Hash"]) for row in table(before)] == [
        ("/team/é.md", "", "", "")
    ] * 4
    put(history, {"/private/more.md": "x"})
    redact(history, "plan")
    assert (download(limited, "csv"), b"private" in before) == (before, False)
    assert Store.objects.get().chain_head not in client.get(page_of(limited)).text
    for query in ("?download=jsonl", "?download=checkpoint", "?all"):
        assert client.get(page_of(limited) + query).status_code == 403
    assert client.post(page_of(limited)).status_code == 403


def test_an_export_verifies_in_any_batches_also_after_redactions(history, admin, monkeypatch):
    assert File.__struct_fields__[-len(Version.sealed_fields) :] == Version.sealed_fields
    checkpoint = download(history, "checkpoint")
    redact(history, "plan")
    redact(history, "two")
    redact_version(history, history.versions().get(content="one\n").id)
    whole = download(history, "jsonl")
    assert (checked(whole, checkpoint).faults, checked(whole).head) == ([], Store.objects.get().chain_head)
    assert b"plan" not in whole + download(history, "csv")
    assert [row["Comment"] for row in table(download(history, "csv")) if row["Action"] == "text.redacted"][
        -1
    ] == "They asked us to."

    monkeypatch.setattr(log, "_SEAL_CHARACTERS_AT_ONCE", 1)
    parts = log.json_lines(history.store)
    begun = [next(parts) for _ in range(2)]
    delete_store(admin)
    assert checked(b"".join([*begun, *parts]), checkpoint).faults == []


@pytest.mark.parametrize(
    ("edit", "named"),
    [
        (lambda lines: lines[2].update(actor_name="x"), "audit event 3 (changeset.committed) was altered"),
        (lambda lines: lines[2]["details"].update(cause="x"), "audit event 3 (changeset.committed) was altered"),
        (lambda lines: lines[2]["files"][0].update(path="/x"), "in audit event 3 was altered"),
        (lambda lines: lines[2]["files"].pop(), "the files of audit event 3 are not those"),
        (lambda lines: lines.pop(0), "audit event 1 is missing"),
        (lambda lines: lines.pop(), "audit event 8 is missing"),
        (lambda lines: lines.append(lines[3]), "audit event 4 is repeated"),
        (lambda lines: [lines.pop(), *(line.update(of=7) for line in lines)], "but the checkpoint saw 8"),
    ],
)
def test_an_edited_export_is_found_out(history, edit, named):
    lines = list(map(json.loads, download(history, "jsonl").splitlines()))
    edit(lines)
    assert named in "\n".join(
        checked("\n".join(map(json.dumps, lines)).encode(), download(history, "checkpoint")).faults
    )


def test_files_as_people_save_them_and_files_that_are_something_else(history):
    export, checkpoint = (download(history, kind).decode() for kind in ("jsonl", "checkpoint"))
    for encoding in ("utf-8-sig", "utf-16", "utf-16-be"):
        saved = (text.replace("\n", "\r\n\r\n").encode(encoding) for text in (export, checkpoint))
        assert (result := checked(*saved)).events == 8
        assert result.faults == []
    for files, cause in [
        ([b""], "empty"),
        ([download(history, "csv")], "CSV"),
        ([export.encode()[:-9]], "Line 8"),
        ([b'{"details":' + b"[" * 100_000], "Line 1"),
        ([export.replace('"of"', '"approved":true,"of"').encode()], "approved"),
        ([export.encode(), export.encode()], "not a checkpoint"),
        ([export.encode(), checkpoint.replace(history.store.id, "accounts").encode()], "is of accounts"),
    ]:
        with pytest.raises(Invalid, match=cause):
            checked(*files)


@pytest.mark.parametrize(
    ("sql", "named"),
    [
        ("UPDATE audit_event SET actor_name = 'x' WHERE number = 2", "the chain up to there was rewritten"),
        ("DELETE FROM audit_event WHERE number = 9", "ends at audit event 8, but the checkpoint saw 9"),
    ],
)
def test_only_a_checkpoint_exposes_a_chain_that_was_worked_out_afresh(history, member, sql, named):
    client = client_of(member("auditor"))
    saved, everything = download(history, "checkpoint"), checkpoint_of_all(operator())

    def on_the_page():
        return client.post(page_of(history), {"checkpoint": SimpleUploadedFile("c.json", saved)}).text

    assert "events 1 to 9 are unchanged" in on_the_page()
    with transaction.atomic():
        tamper(f"{sql} AND chain_id <> 'accounts'")
        rehash(history.store.id)
        assert verify_all(operator()) == []
        assert named in verify_all(operator(), [everything])[0]
        assert named in on_the_page()
        assert named in checked(download(history, "jsonl"), saved).faults[0]
        transaction.set_rollback(True)


def test_a_checkpoint_misses_a_store_that_is_gone(history):
    text = checkpoint_of_all(operator()).text().replace(history.store.id, "memstore_gone")
    assert (
        "memstore_gone is in the checkpoint" in verify_all(operator(), [Checkpoint.read(io.BytesIO(text.encode()))])[0]
    )


def test_an_edit_cannot_hide_behind_a_later_event_that_is_no_redaction(history):
    with transaction.atomic():
        tamper(f"UPDATE stores_version SET content = 'x', sha256 = '{sha256('x')}' WHERE number = 1")
        with history.locked() as store:
            record(store, history.actor, "changeset.committed", store.versions.filter(number=1))
        assert "was altered after audit event 3" in verify_all(operator())[0]
        transaction.set_rollback(True)


def test_on_a_long_chain_the_page_checks_the_end_first(history, monkeypatch):
    client, page = client_of(history), page_of(history)
    assert "The chain verifies" in client.get(page).text
    monkeypatch.setattr(verify, "QUICK_RECORDS", 5)
    monkeypatch.setattr(verify, "RECENT_EVENTS", 3)
    with CaptureQueriesContext(connection) as queries:
        assert "Checking the rest" in client.get(page).text
    assert not [query for query in queries if 'FROM "stores_version"' in query["sql"]]
    for number, quick in ((2, False), (6, True)):
        with transaction.atomic():
            tamper(f"UPDATE audit_event SET details = '[' WHERE number = {number}")
            assert [("does not verify" in client.get(page + query).text) for query in ("", "?all")] == [quick, True]
            assert b"unreadable" in download(history, "csv")
            transaction.set_rollback(True)


def test_an_export_makes_no_more_queries_for_more_events(history):
    def count():
        with CaptureQueriesContext(connection) as queries:
            download(history, "csv"), download(history, "jsonl")
        return len(queries)

    few = count()
    for number in range(10):
        put(history, {f"/{number}.md": "x"})
        suggest(history, {f"/{number}.md": "y"})
    assert count() <= few


def test_admins_prove_the_chain_of_people_and_keys(owner):
    client, page = client_of(owner), reverse("people-proof")
    assert {client.get(page, {"download": kind}).status_code for kind in ("csv", "jsonl", "checkpoint")} == {403}
    User.objects.update(is_admin=True)
    rows, export, checkpoint = (
        client.get(page, {"download": kind}).getvalue() for kind in ("csv", "jsonl", "checkpoint")
    )
    assert ("added owner" in [row["What"] for row in table(rows)], checked(export, checkpoint).faults) == (True, [])
