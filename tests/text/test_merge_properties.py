"""Promises 3 and 4, against a model in which every line has an identity that the merge cannot see."""

from dataclasses import dataclass, replace
from itertools import count

from hypothesis import given, settings
from hypothesis import strategies as st

from memoryreview.text.document import Document
from memoryreview.text.merge import Change, Idea, Passage, merge
from memoryreview.text.patch import Edit, Patch

PATHS = ["/a.md", "/b.md"]
FACTS = ["- timeout is 5", "- retries are 3", "- owner is ops", "- 日本語の行"]


@dataclass(frozen=True)
class Line:
    text: str
    heading: str


@dataclass(frozen=True)
class Style:
    newline: str
    final_newline: bool
    bom: str

    def render(self, texts):
        return self.bom + self.newline.join(texts) + self.newline * (self.final_newline and bool(texts))


styles = st.builds(Style, st.sampled_from(["\n", "\r\n", "\r"]), st.booleans(), st.sampled_from(["", "\ufeff"]))


@st.composite
def notes(draw):
    """The same facts recur under different headings and in different files."""
    lines = []
    for heading in draw(st.lists(st.sampled_from(["# Staging", "# Prod", "# Dev"]), min_size=1, unique=True)):
        facts = draw(st.lists(st.sampled_from(FACTS), min_size=1, unique=True))
        lines += [Line(text, heading) for text in (heading, *facts)]
    return lines


@st.composite
def other_writes(draw, lines, fresh):
    """Someone else rewrites, removes and adds lines, and reorders, renames or drops sections."""
    written = []
    for heading in draw(st.permutations(list(dict.fromkeys(line.heading for line in lines)))):
        fate = draw(st.sampled_from(["keep"] * 6 + ["rename", "drop"]))
        title = f"# Renamed {next(fresh)}" if fate == "rename" else heading
        for line in (line for line in lines if line.heading == heading and fate != "drop"):
            action = draw(st.sampled_from(["keep"] * 5 + ["rewrite", "remove", "add"]))
            if line.text == heading or action in ("keep", "add"):
                written.append(Line(title if line.text == heading else line.text, title))
            if action in ("rewrite", "add"):
                written.append(Line(f"- theirs {next(fresh)}", title))
    return written


def fact_places(lines):
    return [at for at, line in enumerate(lines) if line.text != line.heading]


def read_back(text):
    lines, heading = [], ""
    for line in Document.parse(text).bare_lines:
        heading = line if line.startswith("# ") else heading
        lines.append(Line(line, heading))
    return lines


@settings(max_examples=400)
@given(st.data())
def test_the_result_is_exactly_the_reviewed_edits(data):
    draw, fresh = data.draw, count()
    style = {path: draw(styles) for path in PATHS}
    base = {path: draw(notes()) for path in PATHS}
    base_text = {path: style[path].render([line.text for line in base[path]]) for path in PATHS}
    current = {path: draw(st.just(base[path]) | other_writes(base[path], fresh)) for path in PATHS}
    files = {path: style[path].render([line.text for line in current[path]]) for path in PATHS}

    proposed = []
    for number in range(draw(st.integers(1, 7))):
        edits = {}
        for path in draw(st.lists(st.sampled_from(PATHS), min_size=1, unique=True)):
            at = draw(st.sampled_from(fact_places(base[path])))
            action = draw(st.sampled_from(["insert", "replace", "remove"]))
            edits[path] = (at, action, None if action == "remove" else f"- ours {next(fresh)}")
        proposed.append((str(number), edits))
    accepted = [proposal for proposal in proposed if draw(st.booleans())]

    def change(path, at, action, text):
        document = Document.parse(base_text[path])
        edit = Edit.of(document, at + (action == "insert"), at + 1, [text] if text else [])
        return Change(path, base_text[path], Patch((edit,)))

    ideas = [Idea(name, name, [change(path, *edit) for path, edit in edits.items()]) for name, edits in accepted]
    merged = merge(files, files, ideas)

    # Stale exactly when a line of its own, or its heading, has gone or is taken by an earlier proposal.
    taken, inserted = {path: {} for path in PATHS}, {path: [] for path in PATHS}
    for name, edits in accepted:
        possible = all(
            any(line.heading == base[path][at].heading for line in current[path])
            if action == "insert"
            else base[path][at] in current[path] and base[path][at] not in taken[path]
            for path, (at, action, _) in edits.items()
        )
        assert (name not in merged.stale) == possible
        for path, (at, action, text) in edits.items() if possible else ():
            if action == "insert":
                inserted[path].append((at, Line(text, base[path][at].heading)))
            else:
                taken[path][base[path][at]] = text

    results = files | {file.path: file.after for file in merged.files}
    for path in PATHS:
        lines = read_back(results[path])
        new = [line for _, line in inserted[path]]
        rewritten = [Line(taken[path].get(line, line.text), line.heading) for line in current[path]]
        assert [line for line in lines if line not in new] == [line for line in rewritten if line.text]
        for at, line in inserted[path]:
            assert lines.count(line) == 1
            above = [old for old in base[path][: at + 1] if old.heading == line.heading and old in lines]
            below = [old for old in base[path][at + 1 :] if old.heading == line.heading and old in lines]
            assert all(lines.index(old) < lines.index(line) for old in above)
            assert all(lines.index(old) > lines.index(line) for old in below)
            together = [other for place, other in inserted[path] if place == at]
            assert sorted(together, key=lines.index) == together
        shows_its_endings = style[path].newline in files[path]
        expected = style[path] if shows_its_endings else replace(style[path], newline="\n")
        assert results[path] == expected.render([line.text for line in lines])


@settings(max_examples=400)
@given(st.data())
def test_no_choice_of_duplicates_to_remove_loses_the_last_copy(data):
    draw, fresh = data.draw, count()
    style = draw(styles)
    base = {path: draw(notes()) for path in PATHS}
    base_text = {path: style.render([line.text for line in base[path]]) for path in PATHS}
    copies = [(path, at) for path in PATHS for at in fact_places(base[path])]
    pairs = [(a, b) for a in copies for b in copies if a != b and base[a[0]][a[1]].text == base[b[0]][b[1]].text]
    chosen = draw(st.lists(st.sampled_from(pairs), max_size=10)) if pairs else []
    ideas = [
        Idea(
            str(number),
            str(number),
            [Change(path, base_text[path], Patch((Edit(at, at + 1),)))],
            [Passage(kept_path, base_text[kept_path], kept_at, kept_at + 1)],
        )
        for number, ((path, at), (kept_path, kept_at)) in enumerate(chosen)
    ]

    def facts(files):
        return {line.text for text in files.values() for line in read_back(text)}

    files, split = base_text, draw(st.integers(0, len(ideas)))
    for batch in (ideas[:split], ideas[split:]):
        merged = merge(files, files, batch)
        after = files | {file.path: file.after for file in merged.files}
        assert facts(after) == facts(files)
        if batch and files is base_text and len(batch) == 1:
            assert not merged.stale
        rewritten = {path: draw(other_writes(read_back(text), fresh)) for path, text in after.items()}
        files = draw(st.sampled_from([after, {p: style.render([x.text for x in rewritten[p]]) for p in PATHS}]))


texts = st.lists(st.sampled_from(["a", "b", "# h", "\n", "\n", "\r\n", "\r", "\ufeff", "\u2028", " "])).map("".join)


@settings(max_examples=500)
@given(texts, texts)
def test_on_an_unchanged_file_the_result_is_the_proposed_text_byte_for_byte(before, after):
    merged = merge({"/a": before}, [], [Idea("p", "p", [Change("/a", before, Patch.between(before, after))])])
    assert [file.after for file in merged.files] == [after]


@settings(max_examples=500)
@given(texts, texts, texts)
def test_whatever_the_texts_no_line_that_the_proposal_does_not_remove_is_lost(base, proposed, current):
    change = Change("/a", base, Patch.between(base, proposed))
    for file in merge({"/a": current}, [], [Idea("p", "p", [change])]).files:

        def tally(*parts):
            return sorted(char for part in parts for char in "".join(part) if char in "ab#")

        assert tally(file.after, change.removed) == tally(current, change.added)
