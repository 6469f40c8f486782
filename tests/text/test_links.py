import pytest

from memoryreview.text.document import Document
from memoryreview.text.links import as_target, links, mentions, resolve


def test_links_leave_out_images_and_code():
    text = '[a](a.md#top) ![i](i.png) `[c](c.md)` [`b`](<b b.md> "B")\n```\n[d](d.md)\n```\n'
    assert [(link.label, link.target) for link in links(Document.parse(text))] == [("a", "a.md"), ("`b`", "b b.md")]


def test_mentions():
    assert mentions("See [[one|the first]], `sub/two.md` and [x](three.md).") == ["one", "sub/two.md"]


@pytest.mark.parametrize(
    ("target", "path"),
    [
        ("b%20c.md", "/sub/b c.md"),
        ("../b.md", "/b.md"),
        ("/b.md", "/b.md"),
        ("../../b.md", None),
        ("mailto:a@b.md", None),
    ],
)
def test_resolve(target, path):
    assert resolve("/sub/a.md", target) == path


def test_as_target():
    assert as_target("/sub/a.md", "/plan (old).md") == "../plan%20%28old%29.md"


@pytest.mark.parametrize("inside", [" a b.md ", "a b.md 'T'", 'a b.md  "T (1)" ', "<a b.md#top> 'T'"])
def test_spaces_and_titles_are_no_part_of_a_target(inside):
    assert [link.target for link in links(Document.parse(f"[x]({inside})"))] == ["a b.md"]


@pytest.mark.parametrize("run", [" ", "\t", "a ", " '", "()", "[](", "[a]"])
def test_an_unclosed_link_as_long_as_a_file_is_passed_over(run):
    """Backtracking over the spaces took minutes."""
    text = "[x](" + run * (100_000 // len(run)) + "\n[y](y.md)"
    assert [link.target for link in links(Document.parse(text))] == ["y.md"]
