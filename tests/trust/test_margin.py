import re

from hypothesis import given
from hypothesis import strategies as st

from memoryreview.text.document import Document
from memoryreview.text.passages import passages
from memoryreview.web.margin import marked_source
from memoryreview.web.markdown import render_note
from memoryreview.wiki.linking import FileLinks

PIECES = [
    "\n",
    "\r\n",
    "\r",
    "\ufeff",
    "- ",
    "1. ",
    "# ",
    "> ",
    "```",
    "---",
    "| a ",
    "    ",
    "[a\nb](/c)",
    "<i>",
    "Word.",
]
LINKS = FileLinks("/a.md", {}, [], [])
MARK = re.compile(r"@\d+@")


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_marks_change_nothing_else_and_none_is_repeated(text):
    document = Document.parse(text)
    marks = {passage.start: f"@{passage.start}@" for passage in passages(document)}
    rendered = render_note(document, "store", LINKS, marks)
    assert MARK.sub("", rendered) == render_note(document, "store", LINKS)
    assert len(MARK.findall(rendered)) == len(set(MARK.findall(rendered)))
    assert "<i>" not in rendered
    assert MARK.findall(marked_source(document.bare_lines, marks)) == list(marks.values())
