import pytest

from memoryreview.text.content import MAX_CONTENT_BYTES
from memoryreview.text.merge import Change, Idea, Passage, merge
from memoryreview.text.patch import Patch


def idea(name, before, after, path="/a.md", new_path=None, relies_on=()):
    patch = None if after is None else Patch.between(before or "", after)
    return Idea(name, name, [Change(path, before, patch, new_path)], relies_on)


def outcome(files, *ideas):
    merged = merge(files, files, ideas)
    result = {path: text for path, text in files.items() if path not in {file.path for file in merged.files}}
    result |= {file.new_path or file.path: file.after for file in merged.files if file.after is not None}
    return result, merged.stale


@pytest.mark.parametrize(
    ("base", "proposed", "current", "expected"),
    [
        ("a\nb\nc\n", "a\nB\nc\n", "A\nb\nC\n", "A\nB\nC\n"),
        ("a\nb", "a\nb\nc", "a\nb\nd", "a\nb\nd\nc"),
        ("a\nb\n", "a\nB\nx\n", "a\r\nb\r\n", "a\r\nB\r\nx\r\n"),
        ("a\nb\n", "A\nb\n", "\ufeffa\nb\n", "\ufeffA\nb\n"),
        ("# A\nx\n# B\nx\n", "# A\nx\n# B\ny\n", "# B\nx\n# A\nx\n", "# B\ny\n# A\nx\n"),
        ("# A\n- a\n", "# A\n- a\n- b\n", "# A\n- a\n\n# B\n- c\n", "# A\n- a\n- b\n\n# B\n- c\n"),
        ("# A\n- a\n- z\n", "# A\n- a\n- b\n- z\n", "# A\n- A\n- Z\n", "# A\n- A\n- Z\n- b\n"),
        ("- a\n", "- a\n  - child\n", "- a\n- b\n", "- a\n  - child\n- b\n"),
        ("- a\n  - x\n", "- a\n  - y\n", "- reworded\n  - x\n", "- reworded\n  - y\n"),
        ("```\n# not a heading\n```\nx\n", "```\n# not a heading\n```\ny\n", "x\n", "y\n"),
    ],
)
def test_an_edit_lands_in_a_file_that_has_moved_on(base, proposed, current, expected):
    assert outcome({"/a.md": current}, idea("p", base, proposed)) == ({"/a.md": expected}, {})


@pytest.mark.parametrize(
    ("base", "proposed", "current"),
    [
        ("Limit: $100\n", "Limit: $150\n", "Limit: $900\n"),
        ("# Staging\nt=5\n# Prod\nt=9\n", "# Staging\nt=7\n# Prod\nt=9\n", "# Staging\nt=9\n# Prod\nt=5\n"),
        ("# Staging\nt=5\n# Prod\nt=5\n", "# Staging\nt=7\n# Prod\nt=5\n", "# Prod\nt=5\n"),
        ("Staging\n---\nt=5\n", "Staging\n---\nt=7\n", "Prod\n---\nt=5\n"),
        ("staging:\nt=5\n", "staging:\nt=7\n", "staging:\nt=9\nprod:\nt=5\n"),
        ("# A\n## Notes\nx\n", "# A\n## Notes\ny\n", "# B\n## Notes\nx\n"),
        ("x\nx\n", "x\n", "x\n"),
        ("a\nb\n", "c\n", "a\nnew\nb\n"),
        ("# A\na\n# B\nb\n", "# A\na\n# B\nb\nc\n", "# A\na\n"),
        ("- a\n", "- a\n  - child\n", "- b\n"),
        ("a\n", "a\nb\n", "a\nb\n"),
        ("a\n", None, "a\nb\n"),
    ],
)
def test_in_doubt_it_is_stale_and_the_file_is_left_alone(base, proposed, current):
    result, stale = outcome({"/a.md": current}, idea("p", base, proposed))
    assert result == {"/a.md": current}
    assert stale["p"].startswith("/a.md ")


def test_neighbours_compose_and_insertions_keep_their_order():
    base = "a\nb"
    ideas = [idea(text, base, text) for text in ("a\nB", "a\n1\nb", "A\nb", "a\n2\nb", "a\nb\n3", "a\nb\n4")]
    assert outcome({"/a.md": base}, *ideas) == ({"/a.md": "A\n1\n2\nB\n3\n4"}, {})


def test_the_earlier_proposal_keeps_a_line_that_both_take():
    result = outcome({"/a.md": "a\n"}, idea("first", "a\n", "b\n"), idea("second", "a\n", "c\n"))
    assert result == ({"/a.md": "b\n"}, {"second": "/a.md is changed in the same lines by first."})


def test_a_proposal_goes_in_whole_or_not_at_all():
    both = Idea("p", "p", [*idea("", None, "new\n", "/new.md").changes, *idea("", "gone\n", "x\n").changes])
    assert outcome({"/a.md": "a\n"}, both, idea("q", None, "q\n", "/new.md"))[0] == {"/a.md": "a\n", "/new.md": "q\n"}


@pytest.mark.parametrize("existing", [{}, {"/MEMORY.md": "# Index\n"}])
def test_lines_for_an_index_that_did_not_exist_all_go_in(existing):
    ideas = [idea(name, None, f"# Index\n- [{name}]({name}.md)\n", "/MEMORY.md") for name in "ab"]
    assert outcome(existing, *ideas) == ({"/MEMORY.md": "# Index\n- [a](a.md)\n- [b](b.md)\n"}, {})


@pytest.mark.parametrize("path", ["/new.md", "/new.md/inside", "/a.md", "/a.md/inside", "/dir"])
def test_a_new_file_never_takes_a_path_in_use(path):
    files = {"/a.md": "a\n", "/dir/b.md": "b\n"}
    result, stale = outcome(files, idea("p", None, "1\n", "/new.md"), idea("q", None, "2\n", path))
    assert (result, list(stale)) == (files | {"/new.md": "1\n"}, ["q"])


def test_a_move_and_an_edit_compose():
    ideas = idea("move", "a\n", "a\n", new_path="/b.md"), idea("edit", "a\n", "A\n")
    assert outcome({"/a.md": "a\n"}, *ideas) == ({"/b.md": "A\n"}, {})


def test_proposals_cannot_together_outgrow_the_size_limit():
    base = "x" * (MAX_CONTENT_BYTES - 3) + "\n"
    result, stale = outcome({"/a.md": base}, idea("p", base, base + "1\n"), idea("q", base, base + "2\n"))
    assert (result, list(stale)) == ({"/a.md": base + "1\n"}, ["q"])


def test_a_copy_stays_when_a_later_proposal_removes_the_one_relied_on():
    files = {"/a.md": "fact\n", "/b.md": "fact\n"}
    dedupe = idea("dedupe", "fact\n", "", relies_on=[Passage("/b.md", "fact\n", 0, 1)])
    result, stale = outcome(files, dedupe, idea("delete", "fact\n", None, "/b.md"))
    assert (result, stale) == ({"/a.md": "fact\n"}, {"dedupe": "It relies on text in /b.md that delete takes away."})
