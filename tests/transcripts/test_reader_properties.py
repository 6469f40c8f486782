import json
from contextlib import suppress
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memoryreview.errors import Invalid
from memoryreview.transcripts.cleaning import cleaned
from memoryreview.transcripts.readers import arrays, dialogue
from memoryreview.transcripts.readers.packed import zstd
from tests.transcripts.rows import lines, read, turns
from tests.transcripts.writers import LOGS, WRITERS, chatgpt, chatgpt_chat

seeded = settings(derandomize=True, max_examples=25, deadline=None)
words = st.sampled_from(["yes", "no", 'a "b" ]},', "日本語\u2028😀", "two\nlines"])
exchanges = st.lists(st.tuples(st.sampled_from(["user", "assistant", "tool"]), words), max_size=8).map(
    lambda rest: [("user", "start"), *rest]
)
EXCHANGE = [("user", "Größe?"), ("tool", "12"), ("assistant", "日本語😀")]


@pytest.mark.parametrize("write", WRITERS)
@seeded
@given(exchange=exchanges)
def test_what_was_said_is_read_with_keys_that_last_as_it_grows(write, exchange):
    with patch.object(dialogue, "STRETCH_TURNS", 3):
        whole, half = read(write(exchange)), read(write(exchange[: len(exchange) // 2 + 1]))
    found, earlier = (
        [turn for at, each in enumerate(side) for turn in each.turns[bool(at and each.is_unnamed) :]]
        for side in (whole, half)
    )
    expected = [pair for pair in exchange if write is not chatgpt or pair[0] != "tool"]
    assert [(turn.role, turn.content) for turn in found] == expected
    assert all((turn.name, turn.input) == ("shell", {"cmd": "ls"}) for turn in found if turn.role == "tool")
    assert len({turn.key for turn in found}) == len(found)
    assert found[: len(earlier)] == earlier
    assert len({(each.external_id, each.title) for each in whole + half}) == 1


@pytest.mark.parametrize("write", LOGS)
def test_a_log_cut_anywhere_gives_only_turns_that_are_final(write):
    text = write(EXCHANGE)
    whole = turns(text)
    for end in range(0, len(text), 7):
        with suppress(Invalid):
            found = turns(text[:end])
            assert found == whole[: len(found)]


@pytest.mark.parametrize("write", WRITERS)
def test_how_a_file_was_saved_does_not_matter(write):
    text = write(EXCHANGE)
    spaced = ("\n" + text).replace("\n", "\r\n \r\n")
    for data in (spaced, text.encode("utf-8-sig"), text.encode("utf-16"), zstd.compress(text.encode())):
        notices = []
        assert (read(data, notices=notices), notices) == (read(text), [])


def places(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


@pytest.mark.parametrize("write", WRITERS)
def test_a_value_of_the_wrong_type_is_never_a_crash(write):
    text = write(EXCHANGE)
    records = [json.loads(line) for line in text.split("\n")[:-1]] if write in LOGS else [json.loads(text)]
    for holder, key in list(places(records)):
        right = holder[key]
        for holder[key] in (None, 3, "x", [], [[1]], {}, {"type": []}):
            with suppress(Invalid):
                assert all(isinstance(cleaned(turn).content, str) for turn in turns(lines(*records)))
        holder[key] = right


@seeded
@given(chats=st.lists(exchanges, min_size=1, max_size=4), chunk=st.integers(30, 200), wrapped=st.booleans())
def test_an_array_reads_the_same_wherever_its_chunks_end(chats, chunk, wrapped):
    export = [chatgpt_chat(exchange, id=f"c{at}") for at, exchange in enumerate(chats)]
    with patch.object(arrays, "_CHUNK", chunk):
        assert read(json.dumps({"conversations": export} if wrapped else export, indent=1)) == read(lines(*export))
