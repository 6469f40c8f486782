"""Renames, unreadable transcripts, and rounds that are cut short."""

import errno
from pathlib import Path

import pytest

from memoryreview import db
from memoryreview.client import RemoteStore
from memoryreview.errors import Invalid
from memoryreview.mirrors.agreement import Place
from memoryreview.mirrors.exporting import export_folder
from memoryreview.mirrors.outside import settle, unseen_changes
from memoryreview.review.queue import pending
from memoryreview.stores.grants import guard
from memoryreview.stores.lineage import line_origins
from tests.mirrors.test_import_export import lay, on_disk, transcript
from tests.mirrors.test_reconcile import Killed
from tests.mirrors.test_sync import Linked
from tests.support.cast import files, put


@pytest.fixture
def sync(admin, claude_project):
    return Linked(admin, claude_project)


def move(folder, old, new):
    (folder / new).parent.mkdir(exist_ok=True)
    (folder / old).rename(folder / new)


@pytest.mark.parametrize("text", ["one\ntwo\n", "one\ntwo\nadded in the store\n"])
def test_a_rename_on_disk_keeps_the_files_history_and_can_be_undone(admin, sync, text):
    put(admin, {"/beds.md": text})
    before = admin.memories().get().head
    move(sync.memory, "beds.md", "garden/plots.md")
    assert (sync().moved, sync().pulled) == ({"/beds.md": "/garden/plots.md"}, [])
    after = admin.memories().get().head
    assert (after.memory_id, line_origins(after)) == (before.memory_id, line_origins(before))
    assert on_disk(sync.memory) == {"garden/plots.md": text.encode()}
    settle(admin, unseen_changes(admin).get().pk, restore=True)
    assert (sync().held, on_disk(sync.memory)) == ([], {"beds.md": text.encode()})


def test_among_equal_texts_a_move_goes_by_name(admin, sync):
    sync({"a.md": "same", "b.md": "same"})
    for name in ("a.md", "b.md"):
        move(sync.memory, name, f"old/{name}")
    assert sync().moved == {"/a.md": "/old/a.md", "/b.md": "/old/b.md"}


def test_renaming_a_protected_file_does_not_move_it(admin, sync):
    guard(admin, "/beds.md", None)
    move(sync.memory, "beds.md", "plots.md")
    assert (sync().conflicts, set(files(admin))) == (["/beds.md"], {"/beds.md", "/plots.md"})


def test_a_transcript_that_cannot_be_read_is_reported_until_it_is_mended(sync):
    stubs = {"empty.jsonl": "", "sessions-index.json": '{"entries": []}'}
    lay(sync.folder, {"bad.jsonl": "not json\n", "cut.jsonl": transcript("hello") + '{"type', **stubs})
    for changes, reported in (({}, 2), ({"new.jsonl": transcript("new")}, 2), ({"cut.jsonl": transcript("hello")}, 1)):
        lay(sync.folder, changes)
        sync()
        assert sorted(item["path"] for item in sync.link.skipped) == ["bad.jsonl", "cut.jsonl"][:reported]
    (sync.folder / "bad.jsonl").unlink()
    sync()
    assert sync.link.skipped == []


def killed_in(sync, monkeypatch, contents):
    """Runs a round that carries its files across, and dies before it notes that."""

    def save(self, texts, waiting=""):
        if texts:
            raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Place, "save", save)
        sync(contents)


@pytest.mark.parametrize(
    ("carried", "on_disk_then", "in_store_then", "result"),
    [
        ("ONE\ntwo\n", None, "One!\ntwo\n", "One!\ntwo\n"),
        ("ONE\ntwo\n", "ONE\ntwo\nthree\n", None, "ONE\ntwo\nthree\n"),
        ("one\ntwo\n3\n", "one\ntwo\n3\n4\n", None, "one\ntwo\n3\n4\n"),
        ("one\ntwo\n3\n", "one\ntwo\n3\n4\n", "ONE\ntwo\n3\n", "ONE\ntwo\n3\n4\n"),
    ],
)
@pytest.mark.parametrize("direction", ["push", "pull"])
def test_a_round_that_was_killed_leaves_no_conflict_when_work_goes_on(
    admin, sync, monkeypatch, direction, carried, on_disk_then, in_store_then, result
):
    put(admin, {"/beds.md": carried} if direction == "push" else {})
    killed_in(sync, monkeypatch, {"beds.md": carried} if direction == "pull" else {})
    put(admin, {"/beds.md": in_store_then or carried})
    sync({"beds.md": on_disk_then or carried})
    assert (files(admin)["/beds.md"], on_disk(sync.memory)["beds.md"].decode()) == (result, result)
    assert pending(admin).count() == 0


def test_a_merge_that_was_killed_before_it_reached_the_disk_is_finished(admin, sync, monkeypatch):
    put(admin, {"/beds.md": "ONE\ntwo\n"})
    killed_in(sync, monkeypatch, {"beds.md": "one\ntwo\nthree\n"})
    assert (sync().conflicts, on_disk(sync.memory)) == ([], {"beds.md": b"ONE\ntwo\nthree\n"})


@pytest.mark.parametrize(("in_store", "on_disk_now"), [("two\n", "ONE\ntwo\n"), ("ONE\ntwo\n", "two\n")])
def test_a_line_deleted_on_one_side_and_reworded_on_the_other_still_takes_a_person(admin, sync, in_store, on_disk_now):
    put(admin, {"/beds.md": in_store})
    assert sync({"beds.md": on_disk_now}).conflicts == ["/beds.md"]


def test_a_killed_writers_draft_is_cleared_away_and_other_hidden_files_stay(admin, sync):
    for tidy in (sync, lambda: export_folder(admin, sync.memory)):
        lay(sync.memory, {db.new_id(".memoryreview"): "half", ".memoryreview_notes": "mine"})
        tidy()
        assert set(on_disk(sync.memory)) == {"beds.md", ".memoryreview_notes"}


def test_new_files_reach_a_disk_that_has_no_hard_links(admin, sync, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(Path, "hardlink_to", refuse)
    put(admin, {"/new.md": "new"})
    assert (sync().pushed, set(on_disk(sync.memory))) == (["/new.md"], {"beds.md", "new.md"})


@pytest.mark.parametrize(("url", "key"), [("http://127.0.0.1:port", "k"), ("http://127.0.0.1", "mrk_a\nb")])
def test_a_mistyped_address_or_key_is_refused_before_any_request(url, key):
    with pytest.raises(Invalid):
        RemoteStore(url, key, "s")


def test_an_edit_in_the_store_is_not_merged_into_another_note_that_took_the_files_name(admin, sync):
    staging, production = "# Staging\n- 2 replicas\n", "# Production\n- 2 replicas\n"
    sync({"a.md": staging, "b.md": production})
    put(admin, {"/a.md": staging + "- safe to wipe\n"})
    assert sync({"a.md": production, "b.md": staging}).conflicts == ["/a.md"]
    assert (files(admin)["/a.md"], files(admin)["/b.md"]) == (staging + "- safe to wipe\n", staging)
    assert on_disk(sync.memory)["a.md"] == production.encode()
