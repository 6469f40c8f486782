import json
import zipfile
from contextlib import ExitStack

import pytest

from memoryreview.errors import Invalid
from memoryreview.mirrors.importing import import_sources
from memoryreview.mirrors.sources import from_disk
from memoryreview.transcripts.keeping import delete_sessions
from memoryreview.transcripts.readers import arrays, dialogue, packed, records
from tests.mirrors.test_import_export import bring, lay
from tests.transcripts.writers import WRITERS, chatgpt_chat, claude_ai_chat, codex

HELLO = [("user", "hello"), ("assistant", "hi")]
CHATGPT = {
    "conversations-000.json": json.dumps([chatgpt_chat(HELLO, id="a")]),
    "conversations-001.json": json.dumps([chatgpt_chat(HELLO, id="b")]),
    "chat.html": "<p>hello</p>",
    "user.json": '{"email": "a@example.com"}',
    "file-1-notes.md": "An attachment",
}
CLAUDE_AI = {
    "conversations.json": json.dumps([claude_ai_chat(HELLO, id="a"), claude_ai_chat(HELLO, id="b")]),
    "memories.json": '[{"conversations_memory": "Likes tea"}]',
    "users.json": "[]",
}


def zipped(path, contents):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("write", WRITERS)
def test_importing_again_adds_only_what_is_new(owner, tmp_path, write):
    for exchange, grown in ((HELLO, 1), (HELLO, 0), (HELLO * 2, 1)):
        assert bring(owner, lay(tmp_path, {"a.json": write(exchange)})).sessions == grown
    assert owner.store.sessions.get().message_count == 4


@pytest.mark.parametrize("export", [CHATGPT, CLAUDE_AI])
def test_an_export_gives_sessions_and_no_memory(owner, tmp_path, export):
    for path in (zipped(tmp_path / "export.zip", export), lay(tmp_path / "export", export)):
        assert bring(owner, path).memories == 0
    assert owner.store.sessions.count() == 2


def test_an_export_among_notes_or_named_file_by_file_leaves_only_the_notes(owner, tmp_path):
    lay(tmp_path, {**CLAUDE_AI, "chat.html": "<p>", "MEMORY.md": "- a\n"})
    assert bring(owner, *tmp_path.iterdir()).memories == 1
    assert bring(owner, lay(tmp_path, {"a.md": "a\n"})).memories == 1


def test_a_cut_export_keeps_its_whole_conversations(owner, tmp_path):
    summary = bring(owner, lay(tmp_path, {"conversations.json": CLAUDE_AI["conversations.json"][:-20]}))
    assert summary.sessions == 1
    assert "not valid JSON" in summary.skipped[0]["why"]


def test_a_compressed_rollout_is_the_same_session(owner, tmp_path):
    data = packed.zstd.compress(codex(HELLO).encode())
    summary = bring(owner, lay(tmp_path, {"a.jsonl": codex(HELLO), "b.jsonl.zst": data, "c.jsonl.zst": data[:-9]}))
    assert (summary.sessions, summary.memories, owner.store.sessions.get().message_count) == (1, 0, 2)
    assert [item["path"] for item in summary.skipped] == ["c.jsonl.zst"]


def test_what_is_past_a_limit_is_refused_before_anything_is_stored(owner, tmp_path, monkeypatch):
    monkeypatch.setattr(packed, "_SMALL_BYTES", 1000)
    monkeypatch.setattr(arrays, "_CHUNK", 100)
    monkeypatch.setattr(records, "MAX_RECORD_CHARACTERS", 1000)
    bomb = codex(HELLO) + "\n" * 2_000_000
    zipped(tmp_path / "bomb.zip", {"a.jsonl": bomb})
    long = json.dumps([chatgpt_chat(HELLO * 50)])
    lay(tmp_path, {"bomb.jsonl.zst": packed.zstd.compress(bomb.encode()), "long.json": long})
    with pytest.raises(Invalid, match="limit"):
        bring(owner, tmp_path / "bomb.zip")
    for name in ("bomb.jsonl.zst", "long.json"):
        with ExitStack() as closing:
            summary = import_sources(lambda: pytest.fail("no store is needed"), [from_disk(tmp_path / name, closing)])
        assert "limit" in summary.skipped[0]["why"]


def unnamed_session(*said):
    return json.dumps({"title": "Deploy", "messages": [{"role": "user", "content": text} for text in said]})


def unnamed_lines(*said):
    return "".join(json.dumps({"role": "user", "content": text}) + "\n" for text in said)


def stored(access):
    sessions = access.store.sessions.filter(deleted_at=None)
    return sorted("".join(message.content for message in each.messages.order_by("position")) for each in sessions)


@pytest.mark.parametrize("write", [unnamed_session, unnamed_lines])
@pytest.mark.parametrize("at_once", [True, False])
@pytest.mark.parametrize(
    ("said", "sessions"),
    [
        (["abcde", "abcde"], ["abcde"]),
        (["abcde", "abc"], ["abcde"]),
        (["abc", "abcdefg"], ["abcdefg"]),
        (["ab", "ax", "axy", "abc", "az"], ["abc", "axy", "az"]),
    ],
)
def test_a_session_without_an_id_is_known_by_what_was_said(
    owner, tmp_path, monkeypatch, write, at_once, said, sessions
):
    monkeypatch.setattr(dialogue, "STRETCH_TURNS", 3)
    for number, turns in enumerate(said):
        lay(tmp_path, {f"{number}.json": write(*turns)})
        if not at_once:
            bring(owner, tmp_path / f"{number}.json")
    bring(owner, tmp_path)
    assert (stored(owner), bring(owner, tmp_path).sessions) == (sessions, 0)


def test_equal_sessions_in_one_file_stay_apart_and_a_deleted_one_does_not_return_in_a_copy(owner, tmp_path):
    assert bring(owner, lay(tmp_path / "1", {"a.jsonl": (unnamed_session("a") + "\n") * 2})).sessions == 2
    delete_sessions(owner, list(owner.store.sessions.values_list("id", flat=True)))
    assert bring(owner, lay(tmp_path / "2", {"b.json": unnamed_session("a", "b")})).sessions == 0


def test_a_log_of_sessions_that_open_alike_can_be_trimmed_and_reordered(owner, tmp_path):
    for log in (["ab", "ac", "ad"], ["ac", "adx", "ae"], ["ae", "ab"]):
        bring(owner, lay(tmp_path, {"log.jsonl": "".join(unnamed_session(*said) + "\n" for said in log)}))
    assert stored(owner) == ["ab", "ac", "adx", "ae"]
