"""Diffs for people to read: lines aligned first, then words within changed lines. Never used to change a file."""

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate, groupby
from typing import Literal

import regex
from diff_match_patch import diff_match_patch
from rapidfuzz.distance import Indel

from memoryreview.text.document import Document, Trail, bare
from memoryreview.text.patch import Edit, Patch

# Prose has long lines, and three of those would push the change out of view.
_CONTEXT_LINES, _CONTEXT_CHARACTERS = 3, 300
# Past this, changed lines are shown whole, without marked words.
_WORD_SECONDS = 0.18
# So few characters cannot take long, and look the same however busy the machine is.
_ALWAYS_MARKED = 1500
_MIN_LIKENESS = 0.4
_LOOK_AHEAD = 4
_SIGNS = {"same": " ", "removed": "-", "added": "+"}
# A word, or one grapheme: that keeps joined emoji whole and splits scripts that have no spaces.
_TOKEN = regex.compile(r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]+|\X", regex.V1)

Span = tuple[bool, str]
"""Whether the text is a changed part of its line, and the text."""


@dataclass(slots=True)
class Row:
    kind: Literal["same", "removed", "added"]
    old: int | None
    new: int | None
    spans: list[Span]


@dataclass
class Block:
    """Changed rows with their context, or a folded run of unchanged rows."""

    rows: list[Row]
    folded: bool
    trail: Trail = ()


@dataclass
class Diff:
    blocks: list[Block] = field(default_factory=list)
    added: int = 0
    removed: int = 0
    notes: list[str] = field(default_factory=list)
    """Changes that no row can show."""


def compare(before: str, after: str, patch: Patch | None = None) -> Diff:
    """With the `patch` that led from one to the other, the rows are exactly its edits."""
    deadline = time.time() + _WORD_SECONDS if len(before) + len(after) > _ALWAYS_MARKED else math.inf
    old, new = Document.parse(before), Document.parse(after)
    edits = (patch or Patch.between(before, after)).ordered()
    diff = Diff(notes=_notes(old, new, edits))
    at = shift = 0
    # Where 100 KB holds tens of thousands of lines, most of them are the same.
    whole = cache(lambda line: [(False, bare(line))])

    def unchanged(end: int, below_change: bool, above_change: bool) -> None:
        rows = [Row("same", line + 1, line + shift + 1, whole(old.lines[line])) for line in range(at, end)]
        if len(rows) > 1 + below_change + above_change:
            lead, tail = below_change * _context(rows), above_change * _context(rows[::-1])
            if len(rows) > lead + tail + 1:
                show(rows[:lead])
                diff.blocks.append(Block(rows[lead : len(rows) - tail], folded=True))
                rows = rows[len(rows) - tail :]
        show(rows)

    def show(rows: list[Row], trail: Trail = ()) -> None:
        if rows:
            if not diff.blocks or diff.blocks[-1].folded:
                diff.blocks.append(Block([], folded=False))
            diff.blocks[-1].rows += rows
            diff.blocks[-1].trail = diff.blocks[-1].trail or trail

    for edit in edits:
        unchanged(edit.start, bool(diff.blocks), above_change=True)
        removed, added = list(map(whole, old.lines[edit.start : edit.end])), list(map(whole, edit.lines))
        if removed and added and time.time() < deadline:
            _mark_words(removed, added, deadline)
        above = edit.start if removed else edit.start - 1
        show(
            [Row("removed", edit.start + step + 1, None, spans) for step, spans in enumerate(removed)]
            + [Row("added", None, edit.start + shift + step + 1, spans) for step, spans in enumerate(added)],
            old.trails[above] if above >= 0 else (),
        )
        diff.added, diff.removed = diff.added + len(added), diff.removed + len(removed)
        at, shift = edit.end, shift + len(added) - len(removed)
    unchanged(len(old.lines), bool(edits), above_change=False)
    return diff


def _context(rows: Sequence[Row]) -> int:
    lengths = accumulate(len(row.spans[0][1]) for row in rows[:_CONTEXT_LINES])
    return max(1, sum(length <= _CONTEXT_CHARACTERS for length in lengths))


def _notes(old: Document, new: Document, edits: Sequence[Edit]) -> list[str]:
    if not old.lines or not new.lines:
        return []
    as_long = (edit for edit in edits if edit.end - edit.start == len(edit.lines))
    endings = old.newline != new.newline or any(
        old.bare_lines[edit.start : edit.end] == tuple(map(bare, edit.lines)) for edit in as_long
    )
    notes = {
        "Line endings change.": endings,
        f"The final newline is {'removed' if new.open_end else 'added'}.": old.open_end != new.open_end,
        f"A byte order mark is {'added' if new.bom else 'removed'}.": old.bom != new.bom,
    }
    return [note for note, holds in notes.items() if holds]


def _mark_words(removed: list[list[Span]], added: list[list[Span]], deadline: float) -> None:
    old, new = ([spans[0][1] for spans in side] for side in (removed, added))
    for i, j in _alike(old, new, deadline):
        removed[i], added[j] = _words(old[i], new[j], deadline)


def _alike(old: Sequence[str], new: Sequence[str], deadline: float) -> Iterator[tuple[int, int]]:
    """Pairs each removed line with the added line that rewrites it, if there is one nearby."""
    start = 0
    for i, line in enumerate(old):
        if start == len(new) or time.time() > deadline:
            return
        nearby = range(start, min(start + _LOOK_AHEAD, len(new)))
        scores = [(Indel.normalized_similarity(line[:2000], new[j][:2000]), -j) for j in nearby]
        if (best := max(scores))[0] >= _MIN_LIKENESS:
            start = 1 - best[1]
            yield i, start - 1


def _words(old: str, new: str, deadline: float) -> tuple[list[Span], list[Span]]:
    # diff-match-patch compares characters, so each distinct token stands in as one.
    codes: dict[str, str] = {}
    a, b = ("".join(codes.setdefault(t, chr(len(codes))) for t in _TOKEN.findall(line)) for line in (old, new))
    tokens = list(codes)
    differ = diff_match_patch()
    parts = differ.diff_main(a, b, False, deadline)
    differ.diff_cleanupSemantic(parts)

    def side(leave_out: int) -> list[Span]:
        kept = groupby((part for part in parts if part[0] != leave_out), key=lambda part: part[0] != differ.DIFF_EQUAL)
        return [(changed, "".join(tokens[ord(c)] for _, text in run for c in text)) for changed, run in kept]

    return side(differ.DIFF_INSERT), side(differ.DIFF_DELETE)


def unified(before: str, after: str, patch: Patch | None = None) -> Iterator[str]:
    """The diff as plain lines, each with its sign."""
    diff = compare(before, after, patch)
    for block in diff.blocks:
        rows = (f"{_SIGNS[row.kind]} {''.join(text for _, text in row.spans)}" for row in block.rows)
        yield from ["…"] if block.folded else [f"@ {' › '.join(block.trail)}", *rows] if block.trail else rows
    yield from diff.notes
