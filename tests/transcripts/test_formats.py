import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memoryreview.errors import Invalid
from memoryreview.transcripts.readers import records
from memoryreview.transcripts.readers.formats import read_conversations
from tests.transcripts.rows import call, lines, read, row, turns

ONE, TWO, THREE = (lines(row("user", word)) for word in ("one", "two", "three"))
SESSION = {"title": "Größe", "messages": [{"role": "user", "content": "日本語\u2028😀"}]}
AGENT = {"isSidechain": True, "agentId": "a1"}


def contents(data, notices=None):
    return [turn.content for turn in turns(data, notices=notices)]


@pytest.mark.parametrize("text", [lines(row("user", "日本語\u2028😀")) + TWO, json.dumps(SESSION, indent=2)])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("line_end", ["\r\n", "\n \n"])
def test_how_a_file_was_saved_does_not_matter(text, encoding, line_end):
    notices = []
    assert read(("\n" + text).replace("\n", line_end).encode(encoding), notices=notices) == read(text)
    assert notices == []


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("", "is empty"),
        ("\ufeff\r\n \n", "is empty"),
        (lines({"type": "summary", "summary": "A", "leafUuid": "b"}), "only a summary"),
        (lines(row("user", "Warmup", **AGENT), row("assistant", "Ready", **AGENT)), "warm-up"),
        (lines(row("assistant", "Ready", **AGENT)), "warm-up"),
        (lines(row("user", "<command-name>/exit</command-name>")), "only commands"),
        ("# Notes\n", "known format"),
        (lines({"type": "event", "payload": {}}) * 2, "known format"),
        (lines({"projectHash": "a", "sessionId": "b", "messages": []}), "no conversation"),
        ('{\n"messages": [,]}', r"not valid JSON \(line 2"),
        ('{"a":' * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_without_a_conversation_says_why(text, why):
    with pytest.raises(Invalid, match=why):
        read(text)


def test_a_sidecar_is_named_as_one():
    with pytest.raises(Invalid, match="sidecar"):
        read('{"agentType": "Explore"}', name="s/subagents/agent-a1.meta.json")


def test_damage_is_counted_and_read_past():
    notices = []
    text = "junk\n" + ONE + "[" * 100_000 + "\n" + lines({"type": "novelty"}) + TWO + THREE[:30]
    assert contents(text, notices) == ["one", "two"]
    assert notices == [
        "3 lines could not be read (first: line 1).",
        "Records of an unknown type were skipped (novelty: 1).",
    ]


def test_records_on_one_line_and_after_nuls_are_all_read():
    assert contents(ONE.strip() + TWO + "\0" * 50 + THREE) == ["one", "two", "three"]


def test_a_record_glued_to_a_cut_one_is_recovered_but_nothing_nested_is():
    cut = lines(call("Write", nested=row("user", "not typed")))
    for end in range(1, len(cut) - 1):
        assert contents(ONE + cut[:end] + TWO) == ["one", "two"]


def test_lone_surrogates_do_not_cost_their_line():
    assert contents(json.dumps(row("user", "a\ud83d"))) == ["a\ud83d"]


def test_bytes_that_are_not_utf8_are_reported():
    notices = []
    assert contents(lines(row("user", "café")).encode("cp1252"), notices) == ["caf\ufffd"]
    assert "unreadable characters" in notices[0]


def test_size_limits(monkeypatch):
    monkeypatch.setattr(records, "MAX_RECORD_CHARACTERS", 500)
    notices = []
    assert contents(ONE + lines(row("user", "a" * 2000)) + TWO, notices) == ["one", "two"]
    assert notices == ["Line 2 went past the limit of 500 characters."]
    with pytest.raises(Invalid, match="over 500 characters"):
        read(json.dumps({"messages": SESSION["messages"] * 20}, indent=2))
    assert len(read(json.dumps([SESSION] * 20))) == 20


def test_the_stream_stays_open():
    stream = io.BytesIO(ONE.encode())
    list(read_conversations(stream, "a.jsonl", print))
    assert not stream.closed


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.binary(max_size=40) | st.text('{}[]":,\\ 1e\0', max_size=40).map(str.encode))
def test_any_bytes_between_two_lines_cost_neither(junk):
    assert contents(ONE.encode() + junk + b"\n" + TWO.encode()) == ["one", "two"]
