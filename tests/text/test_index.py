import pytest

from memoryreview.text.document import Document
from memoryreview.text.index import Entry, entries, loaded_end


def test_an_entry_is_a_line_that_starts_with_a_link():
    index = Document.parse("# Index\n- [A](a.md) — see [B](b.md)\nAlso [C](c.md).\n")
    assert entries(index) == [Entry(1, "- ", "A", "a.md", " — ", "see [B](b.md)")]


@pytest.mark.parametrize(
    ("text", "end"),
    [
        ("a\n" * 200, 200),
        ("a\n" * 201, 200),
        ("---\na: b\n---\n" + "a\n" * 201, 203),
        (("字" * 999 + "\n") * 26, 25),
        (("😀" * 999 + "\n") * 26, 12),
    ],
    ids=["full", "over", "front matter", "one unit each", "two units each"],
)
def test_loaded_end(text, end):
    assert loaded_end(Document.parse(text)) == end
