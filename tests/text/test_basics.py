from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memoryreview.errors import Invalid
from memoryreview.text import frontmatter
from memoryreview.text.content import decode
from memoryreview.text.diff import compare
from memoryreview.text.document import Document, bare_lines
from memoryreview.text.hidden import hidden_characters
from memoryreview.text.paths import PathSet, check_path, prefix_end
from memoryreview.text.redacting import Needle
from memoryreview.text.replacing import insert_after, replace_once
from memoryreview.text.typed import as_edited

paths = st.lists(st.sampled_from(["a", "A", "a.md", "a0", "é", "a b"]), min_size=1, max_size=3).map(
    lambda segments: "/" + "/".join(segments)
)


@pytest.mark.parametrize(
    "path",
    ["", "a", "/", "/a/", "//a", "/a/../b", "/./a", "/a\n", "/\u200b", "/\u2028", "/e\u0301", "/\ud800",
     "/a" * 21, "/" + "é" * 512],
)  # fmt: skip
def test_bad_paths_are_refused(path):
    with pytest.raises(Invalid):
        check_path(path)


@pytest.mark.parametrize("path", ["/a" * 20, "/" + "a" * 1023, "/日本語/ノート.md", "/...", "/a\u00a0b", "/a\\b"])
def test_paths_at_the_limits_pass(path):
    assert check_path(path) is None


@given(st.sets(paths), paths)
def test_a_path_clashes_with_itself_its_folders_and_what_is_inside_it(in_use, path):
    clashing = {other for other in in_use if f"{other}/".startswith(f"{path}/") or path.startswith(f"{other}/")}
    assert PathSet(in_use).clash(path) in (clashing or {None})


@given(paths, paths)
def test_a_prefix_range_holds_exactly_the_paths_under_it(folder, path):
    assert (f"{folder}/" <= path < prefix_end(f"{folder}/")) == path.startswith(f"{folder}/")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_encodings_read_alike(encoding):
    assert decode("# Größe 日本\r\n".encode(encoding)) == "# Größe 日本\r\n"


def test_a_legacy_encoding_is_named_as_the_cause():
    with pytest.raises(Invalid, match="Save it as UTF-8"):
        decode("Größe".encode("cp1252"))


@pytest.mark.parametrize(
    ("stamp", "day"),
    [
        *(
            (stamp, 4)
            for stamp in ("2026-03-04T00:00:00Z", "'2026-03-04'", "2026/03/04", "4 March 2026", "Mar 4, 2026")
        ),
        ("24.03.2026", 24),
        *((stamp, None) for stamp in ("03/04/2026", "2026", "March 4", "yesterday", "")),
    ],
)
def test_a_modified_stamp_counts_only_when_it_names_one_day(stamp, day):
    text = f"\ufeff---\r\nname: Rule: no mocks\r\nmetadata: \r\n  Modified: {stamp}\r\n---\r\nBody"
    assert frontmatter.modified(text) == (day and datetime(2026, 3, day, tzinfo=UTC))


def test_front_matter_values_may_be_quoted_or_blocks():
    document = Document.parse('---\nname: "a \\"b\\""\ndescription: >\n  two\n  lines\nmetadata:\n  type: user\n---\n')
    assert frontmatter.fields(document) == {"name": 'a "b"', "description": "two lines", "metadata": "", "type": "user"}


def marked(before, after):
    rows = [row for block in compare(before, after).blocks for row in block.rows]
    return [(row.kind, text) for row in rows for changed, text in row.spans if changed]


@pytest.mark.parametrize(
    ("before", "after", "old", "new"),
    [
        ("Ship on Tuesdays at noon", "Ship on Thursdays at noon", "Tuesdays", "Thursdays"),
        ("会議は火曜日に行います", "会議は木曜日に行います", "火", "木"),
        ("The team 👨‍👩‍👧 is here", "The team 👨‍👩‍👦 is here", "👨‍👩‍👧", "👨‍👩‍👦"),
    ],
)
def test_whole_words_are_marked(before, after, old, new):
    assert marked(before, after) == [("removed", old), ("added", new)]


@given(*[st.lists(st.sampled_from(["a b", "a c", "# h", "", "x"]), max_size=20)] * 2)
def test_a_diff_shows_every_line_of_both_sides(before, after):
    diff = compare(*("".join(f"{line}\n" for line in side) for side in (before, after)))
    rows = [(row, "".join(text for _, text in row.spans)) for block in diff.blocks for row in block.rows]
    assert [(row.old, text) for row, text in rows if row.kind != "added"] == list(enumerate(before, 1))
    assert [(row.new, text) for row, text in rows if row.kind != "removed"] == list(enumerate(after, 1))


def test_changes_that_rows_cannot_show_are_put_in_words():
    assert compare("a\n", "\ufeffa\r\nb").notes == [
        "Line endings change.",
        "The final newline is removed.",
        "A byte order mark is added.",
    ]


def test_hidden_characters_are_found_but_emoji_and_joining_scripts_are_spelling():
    assert hidden_characters("👨‍👩‍👧 ❤️ 1️⃣ می‌خواهم\r\n\t") == set()
    assert hidden_characters("a\u200db \u202e \U000e0041 \x1b") == {"U+200D", "U+202E", "U+E0041", "U+001B"}


def test_a_text_box_does_not_change_line_endings():
    assert as_edited("\ufeffa\nb\r\nc\n", "a\r\nb\r\nnew\r\nc\r\n") == "\ufeffa\nb\r\nnew\nc\n"


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_every_line_ending_gives_the_same_lines_and_is_kept_through_edits(end):
    def saved(text):
        return text.replace("\n", end)

    text = saved("---\nmodified: 2026-03-04\n---\n# Beds\n\nmint and\nsage")
    document = Document.parse(text)
    assert (document.text, document.newline, document.headings) == (text, end, {3: (1, "Beds")})
    assert (len(document.lines), list(document.bare_lines)) == (7, bare_lines(text))
    assert frontmatter.modified(text) == datetime(2026, 3, 4, tzinfo=UTC)
    assert replace_once(text, "and\nsage", "or\ndill", "/a") == (text.replace(saved("and\nsage"), saved("or\ndill")), 5)
    assert insert_after(text, 7, "dill") == text + saved("\ndill\n")
    assert Needle("mint and sage").erase(text).endswith(saved("REDACTED\nREDACTED"))


def test_a_stray_carriage_return_ends_no_line():
    assert bare_lines("a\nb\rc\n") == list(Document.parse("a\nb\rc\n").bare_lines) == ["a", "b\rc"]
