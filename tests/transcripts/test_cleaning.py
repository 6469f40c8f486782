import json

from memoryreview.text.secrets import MASK
from memoryreview.transcripts.cleaning import MAX_TOOL_CHARACTERS, clean_text, cleaned
from memoryreview.transcripts.conversation import Turn

KEY = "gh" + "p_" + "a1B2" * 9


def clean_input(given):
    return cleaned(Turn("tool", "", input=given)).input


def test_text_becomes_storable_before_it_is_masked():
    assert clean_text(f"\ud83d {KEY[:9]}\0{KEY[9:]}") == f"\ufffd {MASK}"


def test_every_part_of_a_turn_is_masked():
    turn = Turn("tool", KEY, name=KEY, input=KEY, is_error=True, key="k")
    assert cleaned(turn) == Turn("tool", MASK, name=MASK, input=MASK, is_error=True, key="k")


def test_nested_input_is_masked_by_value_and_by_field_name():
    given = {KEY: [{"dbPassword": "swordfish", "passcode": 123456}], "api_key": "$API_KEY", "max_tokens": 12345678}
    assert clean_input(given) == {
        MASK: [{"dbPassword": MASK, "passcode": MASK}],
        "api_key": "$API_KEY",
        "max_tokens": 12345678,
    }


def test_input_becomes_plain_json_of_bounded_depth():
    deep = []
    for _ in range(5000):
        deep = [deep]
    clean = clean_input({"numbers": [float("nan"), float("-inf"), 1.5, True], "deep": deep})
    assert clean["numbers"] == [None, None, 1.5, True]
    assert "nested too deeply" in json.dumps(clean)


def test_only_tool_traffic_is_shortened():
    text = "head " + "word " * 10_000 + "tail"
    turn = cleaned(Turn("tool", text, input={"path": "a", "content": text}))
    assert len(turn.content) <= MAX_TOOL_CHARACTERS
    assert turn.content.startswith("head") and turn.content.endswith("tail") and "characters left out" in turn.content
    assert turn.input == {"path": "a", "content": turn.content}
    assert [cleaned(Turn(role, text)).content for role in ("user", "assistant")] == [text, text]


def test_an_input_of_very_many_fields_is_shortened_as_a_whole():
    assert len(clean_input({"rows": ["cell"] * 100_000})) <= MAX_TOOL_CHARACTERS


def test_a_cut_shows_no_part_of_a_secret():
    for padding in range(0, len(KEY) + 1, 5):
        assert "a1B2" not in cleaned(Turn("tool", " " * padding + f"{KEY} " * 2000 + " " * padding)).content
