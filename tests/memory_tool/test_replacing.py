import pytest

from memoryreview.errors import Invalid
from memoryreview.text.replacing import insert_after, replace_once


@pytest.mark.parametrize(
    ("text", "old", "new", "expected"),
    [
        ("a\nb\n", "b", "c\nd", ("a\nc\nd\n", 1)),
        ("a\r\nb\r\n", "a\nb", "c\nd", ("c\r\nd\r\n", 0)),
        ("a\r\nb\r\n", "\nb", "\nc", ("a\r\nc\r\n", 0)),
        ("a\r\nb\nc\n", "b\nc", "d\ne", ("a\r\nd\ne\n", 1)),
    ],
)
def test_a_replacement_keeps_the_line_endings(text, old, new, expected):
    assert replace_once(text, old, new, "/a.md") == expected


@pytest.mark.parametrize(("old", "why"), [("", "is empty"), ("A", "not appear"), ("aa", "lines: 2\\.")])
def test_only_one_exact_match_is_replaced(old, why):
    with pytest.raises(Invalid, match=why):
        replace_once("b\naaa\n", old, "x", "/a.md")


@pytest.mark.parametrize(
    ("text", "line", "expected"),
    [
        ("", 0, "x\ny\n"),
        ("a", 1, "a\nx\ny\n"),
        ("a\r\nb", 1, "a\r\nx\r\ny\r\nb\r\n"),
        ("\ufeffa\n", 0, "\ufeffx\ny\na\n"),
    ],
)
def test_an_insertion_is_whole_lines(text, line, expected):
    assert insert_after(text, line, "x\ny") == insert_after(text, line, "x\ny\n") == expected
