import pytest

from memoryreview.text.words import WORD, sentences, shorten


def test_addresses_and_versions_are_one_word_and_han_is_one_a_character():
    assert WORD.findall("See https://a.example/b, v1.2 or $1,150 (用Go写)") == [
        *("See", "https://a.example/b", "v1.2", "or", "$1,150", "用", "Go", "写")
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" Ask Dr. Lee, e.g. by mail. Then wait! ", ["Ask Dr. Lee, e.g. by mail.", "Then wait!"]),
        ("Run `a. b` on 3.12.\nDone", ["Run `a. b` on 3.12.", "Done"]),
        ("好的。再见！", ["好的。", "再见！"]),
        ("  ", []),
    ],
)
def test_sentences(text, expected):
    assert sentences(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\n b", "a b"),
        ("one two, three four", "one two…"),
        ("run `make all now`", "run make…"),
        ("字" * 20, "字" * 11 + "…"),
    ],
)
def test_shorten(text, expected):
    assert shorten(text, 12) == expected
