import shutil
from datetime import timedelta
from pathlib import Path

import pytest
from django.utils import timezone

from memoryreview.audit.actors import operator
from memoryreview.dreams.control import start_dream
from memoryreview.errors import Conflict, Forbidden, Invalid
from memoryreview.mirrors.exporting import export_folder
from memoryreview.mirrors.folder import FolderSide
from memoryreview.mirrors.folder_links import link_folder, project_of, sync_notes, sync_transcripts
from memoryreview.mirrors.links import release_deletions
from memoryreview.mirrors.outside import settle, unseen_changes
from memoryreview.mirrors.project import claude_code_projects
from memoryreview.redaction.versions import redact_version
from memoryreview.review.editing import accept_edited
from memoryreview.review.plan import ideas_of
from memoryreview.review.queue import pending
from memoryreview.review.verify import verify_all
from memoryreview.stores.grants import guard
from memoryreview.stores.manage import create_store
from memoryreview.stores.writes import Write
from memoryreview.text.content import sha256
from memoryreview.transcripts import keeping
from memoryreview.transcripts.sessions import visible_sessions
from memoryreview.worker.running import see_through
from tests.mirrors.test_import_export import bring, lay, on_disk, transcript
from tests.support.cast import apply_accepted, client_of, files, judge, put


class Linked:
    def __init__(self, access, folder):
        self.link, self.folder, self.memory = link_folder(access, folder), folder, folder / "memory"
        self()

    def __call__(self, contents=None):
        lay(self.memory, contents or {})
        sync_transcripts(self.link, project_of(self.link))
        return sync_notes(self.link, project_of(self.link))


@pytest.fixture
def sync(admin, claude_project):
    yield Linked(admin, claude_project)
    assert verify_all(operator()) == []


def test_separate_edits_merge_and_the_disks_is_attributed_to_the_folder(admin, sync):
    assert unseen_changes(admin).count() == 0
    put(admin, {"/beds.md": "ONE\ntwo\n"})
    result = sync({"beds.md": "one\ntwo\nthree\n"})
    assert (result.pulled, result.pushed) == (["/beds.md"], ["/beds.md"])
    assert on_disk(sync.memory) == {"beds.md": b"ONE\ntwo\nthree\n"}
    assert unseen_changes(admin).get().version.actor_name == f"folder {sync.folder}"


@pytest.mark.parametrize(("choice", "text"), [("accept", "disk\n"), ("reject", "store\n"), ("edit", "both\n")])
def test_edits_that_clash_keep_both_texts_until_a_person_chooses(admin, sync, choice, text):
    put(admin, {"/beds.md": "store\n"})
    assert sync({"beds.md": "disk\n"}).conflicts == sync().conflicts == ["/beds.md"]
    assert (on_disk(sync.memory), files(admin)) == ({"beds.md": b"disk\n"}, {"/beds.md": "store\n"})
    proposal = pending(admin).get()
    if choice == "edit":
        accept_edited(admin, proposal.id, [text], shown=proposal.shown)
        assert sync().conflicts == ["/beds.md"]
    else:
        judge(admin, choice, proposal)
    apply_accepted(admin)
    assert (sync().conflicts, on_disk(sync.memory), files(admin)) == (
        [],
        {"beds.md": text.encode()},
        {"/beds.md": text},
    )


def test_a_disk_edit_to_a_protected_path_becomes_a_proposal(admin, sync):
    guard(admin, "/beds.md", None)
    assert sync({"beds.md": "edited\n"}).conflicts == ["/beds.md"]
    assert (files(admin), pending(admin).count()) == ({"/beds.md": "one\ntwo\n"}, 1)


@pytest.mark.parametrize("choice", ["confirm", "restore"])
@pytest.mark.parametrize("emptied", ["missing folder", "empty folder", "store"])
def test_a_side_that_is_suddenly_empty_does_not_empty_the_other(admin, sync, emptied, choice):
    if emptied == "store":
        put(admin, {"/beds.md": None})
    else:
        shutil.rmtree(sync.memory) if emptied == "missing folder" else (sync.memory / "beds.md").unlink()
    assert sync().held == sync().held == ["/beds.md"]
    assert len(files(admin)) + len(on_disk(sync.memory)) == 1
    release_deletions(admin, sync.link.id, choice)
    assert sync().held == []
    assert len(files(admin)) == len(on_disk(sync.memory)) == (choice == "restore")


def test_a_few_deletions_go_through_and_most_are_held(admin, sync):
    sync({f"{number}.md": str(number) for number in range(10)})
    for numbers, held in (([0, 1], 0), (range(2, 9), 7)):
        for number in numbers:
            (sync.memory / f"{number}.md").unlink()
        assert (len(sync().held), len(files(admin))) == (held, 9)


def test_nothing_outside_the_folder_is_read_or_written_and_nothing_hidden(admin, sync, tmp_path):
    outside = lay(tmp_path / "outside", {"private.md": "private"})
    (sync.memory / "door").symlink_to(outside)
    (sync.memory / "beds.md").unlink()
    (sync.memory / "beds.md").symlink_to(outside / "private.md")
    put(admin, {"/door/new.md": "x", "/beds.md": "x", "/.git/hooks/pre-commit": "x", "/fine.md": "x"})
    assert sync().pushed == ["/fine.md"]
    assert (on_disk(outside), "private" in str(files(admin))) == ({"private.md": b"private"}, False)
    assert not (sync.memory / ".git").exists()


def test_a_file_that_cannot_be_read_is_not_taken_for_deleted(admin, sync):
    assert [item["path"] for item in sync({"beds.md": "x" * 200_000, "other.md": "o"}).skipped] == ["/beds.md"]
    assert files(admin)["/beds.md"] == "one\ntwo\n"


def test_names_that_differ_only_in_case_are_reported(admin, sync):
    put(admin, {"/BEDS.md": "other", "/Dir/a.md": "a", "/dir/b.md": "b"})
    assert [item["path"] for item in sync().skipped if "letter case" in item["why"]] == ["/BEDS.md", "/dir/b.md"]


def test_a_write_lands_only_over_the_content_last_seen(tmp_path):
    side = FolderSide(lay(tmp_path.resolve(), {"a.md": "newer", "b.md": "newer", "c.md": "appeared"}))
    writes = [Write("/a.md", sha256("seen"), "x"), Write("/b.md", sha256("seen"), None), Write("/c.md", None, "x")]
    assert len(side.write(writes)) == 3
    assert on_disk(tmp_path) == {"a.md": b"newer", "b.md": b"newer", "c.md": b"appeared"}


def test_the_inbox_puts_large_deletions_first_and_restores_without_undoing_later_edits(admin, reviewer, sync):
    sync({"beds.md": "two\n", "new.md": "new\n"})
    put(admin, {"/beds.md": "two\nlater\n"})
    deletion, addition = unseen_changes(reviewer)
    settle(reviewer, deletion.pk, restore=True)
    settle(reviewer, addition.pk, restore=False)
    sync()
    assert on_disk(sync.memory) == {"beds.md": b"one\ntwo\nlater\n", "new.md": b"new\n"}
    assert unseen_changes(reviewer).count() == 0


def test_only_an_admin_links_and_a_folder_belongs_to_one_store(owner, sync, settings):
    other = create_store(operator(), "other")
    for access, folder, refusal in (
        (owner, sync.folder, Forbidden),
        (other, sync.folder, Conflict),
        (other, sync.memory, Invalid),
        (other, settings.HOME, Invalid),
    ):
        with pytest.raises(refusal):
            link_folder(access, folder)


def test_projects_are_offered_by_name_without_opening_a_file(claude_project, monkeypatch):
    monkeypatch.setattr(Path, "open", None)
    assert [(found.name, found.has_memory) for found in claude_code_projects()] == [("srv-garden", True)]


def test_transcripts_flow_in_and_a_deleted_one_stays_deleted_while_its_quote_lives_on(admin, owner, sync):
    said = "Remember that the boiler is serviced every September."
    for turns in (["hello"], ["hello", said]):
        lay(sync.folder, {"s.jsonl": transcript(*turns)})
        sync()
    session = visible_sessions(admin).get()
    for excluded, proposed in ((True, 0), (False, 1)):
        keeping.exclude_session(owner, session, excluded)
        see_through(dream := start_dream(admin))
        assert dream.proposed == proposed

    keeping.keep_sessions_for(owner, 30)
    for age, left in ((29, 1), (31, 0)):
        admin.store.sessions.update(grown_at=timezone.now() - timedelta(days=age))
        keeping.delete_expired_sessions()
        assert visible_sessions(admin).count() == left
    lay(sync.folder, {"s.jsonl": transcript("hello", said, "more")})
    sync()
    assert (visible_sessions(admin).count(), session.messages.exclude(content="").count()) == (0, 0)
    assert said in client_of(owner).get(f"/stores/{admin.store.id}/review/").text


def test_export_as_of_a_moment(admin, tmp_path):
    moment = put(admin, {"/a.md": "1", "/b.md": "1"}).changeset.created_at
    put(admin, {"/a.md": "2", "/b.md": None, "/c.md": "2"})
    export_folder(admin, tmp_path, moment)
    assert on_disk(tmp_path) == {"a.md": b"1", "b.md": b"1"}
    with pytest.raises(Conflict, match="not empty"):
        export_folder(admin, tmp_path, moment)


@pytest.mark.parametrize("replacement", ["clean\n", None])
def test_text_that_was_redacted_before_the_next_round_is_written_over_and_not_taken_back(admin, sync, replacement):
    sync({"other.md": "other"})
    leaked = admin.versions().get(path="/beds.md")
    put(admin, {"/beds.md": replacement})
    redact_version(admin, leaked.id)
    assert bring(admin, sync.folder).memories == 0
    assert (sync().pushed, files(admin).get("/beds.md"), pending(admin).count()) == (["/beds.md"], replacement, 0)


def test_saving_again_replaces_the_waiting_proposal_and_a_rejected_edit_is_undone_at_once(admin, sync):
    guard(admin, "/beds.md", None)
    for text in ("a\n", "a\nb\n", "a\n"):
        sync({"beds.md": text})
    assert [change.after for idea in ideas_of(list(pending(admin))) for change in idea.changes] == ["a\n"]
    judge(admin, "reject", pending(admin).get())
    assert sync().pushed == sync({"beds.md": "a\n"}).pushed == ["/beds.md"]


@pytest.mark.parametrize("wipe", [Path.unlink, lambda path: path.write_text("")])
def test_a_small_folder_that_was_wiped_and_begun_again_is_held_and_can_be_put_back(admin, sync, wipe):
    sync({f"{name}.md": name for name in "abc"})
    for name in "abc":
        wipe(sync.memory / f"{name}.md")
    assert sync({"beds.md": "fresh\n"}).held == ["/a.md", "/b.md", "/c.md"]
    release_deletions(admin, sync.link.id, "restore")
    assert (sync().held, on_disk(sync.memory)["a.md"]) == ([], b"a")


def test_putting_back_into_a_project_that_is_gone_keeps_the_hold(admin, sync):
    shutil.rmtree(sync.folder)
    sync()
    release_deletions(admin, sync.link.id, "restore")
    assert (sync().held, sync.folder.exists()) == (["/beds.md"], False)


def test_an_old_copy_catches_up_when_it_is_first_linked(admin, claude_project):
    put(admin, {"/beds.md": "one\ntwo\n", "/old.md": "old"})
    put(admin, {"/beds.md": "newer\n", "/old.md": None})
    memory = lay(claude_project / "memory", {"old.md": "old"})
    Linked(admin, claude_project)
    assert (on_disk(memory), pending(admin).count()) == ({"beds.md": b"newer\n"}, 0)


def test_new_line_endings_alone_do_not_clash(admin, sync):
    put(admin, {"/beds.md": "ONE\ntwo\n"})
    assert (sync({"beds.md": "one\r\ntwo\r\nthree\r\n"}).conflicts, files(admin)) == (
        [],
        {"/beds.md": "ONE\ntwo\nthree\n"},
    )


def test_a_plain_folder_gives_its_notes_and_data_but_not_its_editors_files(admin, tmp_path):
    names = ["a.md", "a.md~", "#a.md#", "a.md.tmp.123.456", "A.md", "caf\u00e9.md", "cafe\u0301.md"]
    link = link_folder(admin, lay(tmp_path, {**dict.fromkeys(names, "x"), "data.json": '{"a": 1}'}))
    result = sync_notes(link, project_of(link))
    assert (result.pulled, [item["path"] for item in result.skipped]) == (
        ["/A.md", "/a.md", "/data.json"],
        ["/café.md", "/a.md"],
    )
