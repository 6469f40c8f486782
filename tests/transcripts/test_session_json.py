import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memoryreview.errors import Invalid
from memoryreview.transcripts.conversation import Turn
from memoryreview.transcripts.readers.session_json import conversation_from
from tests.transcripts.rows import lines, read


def session(*texts, **fields):
    return {"title": "Deploy", "messages": [{"role": "user", "content": text} for text in texts], **fields}


def with_message(**fields):
    return {"messages": [{"role": "user", "content": "hi"}, {"role": "user", "content": "ho", **fields}]}


def keys(conversation):
    return [turn.key for turn in conversation.turns]


def test_every_field_is_read():
    conversation = conversation_from({"id": 7, **with_message(role="TOOL", name="sh", input={"a": 1}, is_error=True)})
    assert (conversation.external_id, conversation.title) == ("7", "hi")
    assert conversation.turns[1] == Turn("tool", "ho", None, "sh", {"a": 1}, True, keys(conversation)[1])


@pytest.mark.parametrize(
    "write",
    [
        lambda both: json.dumps({"sessions": both}),
        lambda both: json.dumps({"sessions": both}, indent=2),
        json.dumps,
        lambda both: "[\n" + ",\n".join(map(json.dumps, both)) + "\n]",
    ],
)
def test_every_layout_gives_the_same_sessions(write):
    both, notices = [session("a"), session("b")], []
    assert read(write(both), notices=notices) == read(lines(*both))
    assert notices == []


@pytest.mark.parametrize(
    ("data", "why"),
    [
        ([], "must be an object"),
        ({"messages": []}, "at least one message"),
        ({"messages": ["hi"]}, "Message 1 must be an object"),
        ({"messages": [{"role": "user"}]}, "Message 1: `content` is missing"),
        (with_message(role="boss"), "Message 2: `role`"),
        (with_message(content=[{"type": "tool_result"}]), "Message 2: `content`"),
        (with_message(input=3), "Message 2: `input`"),
        (with_message(is_error="no"), "Message 2: `is_error`"),
        (session("a", title=3), "`title`"),
        (session("a", id="a\0"), "`id`"),
    ],
)
def test_errors_name_the_message_and_field(data, why):
    with pytest.raises(Invalid, match=why):
        conversation_from(data)


def test_one_bad_session_does_not_cost_the_others():
    notices = []
    assert len(read(json.dumps([3, session("a"), with_message(role="boss"), session("b")]), notices=notices)) == 2
    assert [notice[:20] for notice in notices] == ["Session 1: A session", "Session 3: Message 2"]
    with pytest.raises(Invalid, match="Message 2: `role`"):
        read(json.dumps(with_message(role="boss")))


@pytest.mark.parametrize(
    "timestamp",
    [
        *("2026-03-01T10:00:00Z", "2026-03-01t10:00:00.000z", "2026-03-01 11:00+01:00", "2026-03-01 10:00:00 UTC"),
        *("2026-03-01T10:00:00", "2026/03/01 10:00", 1772359200, 1772359200.0, 1772359200000, "1772359200"),
    ],
)
def test_timestamps(timestamp):
    assert conversation_from(with_message(timestamp=timestamp)).turns[1].timestamp == datetime(
        2026, 3, 1, 10, tzinfo=UTC
    )


@pytest.mark.parametrize("timestamp", ["01/02/2026", "yesterday", True, 12, {}, "0001-01-01T00:00+10:00", float("nan")])
def test_an_unreadable_timestamp_is_a_notice_and_no_date(timestamp):
    notices = []
    assert conversation_from(with_message(timestamp=timestamp), notices.append).turns[1].timestamp is None
    assert "first: message 2" in notices[0]


TEXTS = st.lists(st.sampled_from(["yes", "no", ""]), min_size=1, max_size=4)


@settings(derandomize=True, deadline=None)
@given(TEXTS, TEXTS, st.sampled_from([None, "s1"]))
def test_a_grown_session_keeps_its_identity_and_keys(texts, more, given_id):
    [early], [late] = (read(json.dumps(session(*each, id=given_id))) for each in (texts, texts + more))
    assert early.external_id == late.external_id
    assert keys(late)[: len(texts)] == keys(early)
    assert len(set(keys(late))) == len(texts + more)
