"""Finds a patch's own lines in a text that has moved on. Nothing is matched loosely: in doubt, the patch is stale."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property

from memoryreview.text.document import Document, Trail, bare
from memoryreview.text.patch import Edit, Patch, pairing


class Stale(Exception):
    """Says why, as the end of a sentence that begins with the file's path."""


class Rebase:
    def __init__(self, base: Document, current: Document) -> None:
        self.base, self.current = base, current
        self._same_lines = base.bare_lines == current.bare_lines

    def patch(self, patch: Patch) -> Patch:
        return replace(patch, edits=tuple(map(self._edit, patch.edits)))

    def find(self, start: int, end: int) -> int | None:
        """Where these lines stand now: unchanged, still together, and under the same headings."""
        if self._same_lines:
            return start
        places = [self._moved.get(at) for at in range(start, end)]
        first = next((place - step for step, place in enumerate(places) if place is not None), -1)
        there = slice(first, first + end - start)
        if (
            first < 0
            or self.current.bare_lines[there] != self.base.bare_lines[start:end]
            or self.current.trails[there] != self.base.trails[start:end]
            or self._changed_label(start, first)
        ):
            return None
        return first

    def _edit(self, edit: Edit) -> Edit:
        start = self._insertion_point(edit) if edit.start == edit.end else self.find(edit.start, edit.end)
        if start is None:
            raise Stale("has changed in the lines that this edits, or in the headings above them")
        end = start + edit.end - edit.start
        if self.base.newline == self.current.newline:
            return Edit(start, end, edit.lines)
        return Edit.of(self.current, start, end, map(bare, edit.lines))

    @cached_property
    def _moved(self) -> dict[int, int]:
        """Lines pair up only under the same headings, and only where reading down and reading up agree on the pair."""
        moved = {}
        sections = _sections(self.current)
        for trail, old in _sections(self.base).items():
            new = sections.get(trail, [])
            a, b = [self.base.bare_lines[at] for at in old], [self.current.bare_lines[at] for at in new]
            upward = {len(a) - 1 - i: len(b) - 1 - j for i, j in pairing(a[::-1], b[::-1]).items()}
            moved.update({old[i]: new[j] for i, j in pairing(a, b).items() if upward.get(i) == j})
        return moved

    def _changed_label(self, old: int, new: int) -> bool:
        """The line now belongs to another label ("staging:", a parent bullet), and its own label is still there."""
        label = _label(self.base, old)
        return label not in (None, _label(self.current, new)) and label in self.current.bare_lines

    def _insertion_point(self, edit: Edit) -> int:
        """After whatever else has been added at that place since, short of the next heading."""
        if self._same_lines:
            return edit.start
        base, current = self.base, self.current
        before, low = self._surviving_line_above(edit.start)
        below = (self._moved[at] for at in range(edit.start, len(base.lines)) if self._moved.get(at, -1) >= low)
        high = min(next(below, len(current.lines)), *(at for at in current.headings if at >= low), len(current.lines))

        words = [bare(line) for line in edit.lines if line.strip()]
        if words and set(words) <= set(current.bare_lines[low:high]) - set(base.bare_lines[before + 1 : edit.start]):
            raise Stale("already has the lines that this adds")
        # An indented line, or one in front matter or code, means what it does only beside its neighbour.
        if edit.start and (edit.lines[0][0] in " \t" or edit.start < base.body_start or self._in_code(edit.start)):
            if before != edit.start - 1:
                raise Stale("has changed in the line that this continues")
            return low
        if edit.start and base.bare_lines[edit.start - 1].strip():
            while high > low and not current.bare_lines[high - 1].strip():
                high -= 1
        return high

    def _in_code(self, place: int) -> bool:
        return {place - 1, place} <= self.base.code_lines

    def _surviving_line_above(self, place: int) -> tuple[int, int]:
        """Its number in the base, and the place after it in the current text. The file's top counts as line -1."""
        for at in reversed(range(place)):
            if at in self._moved:
                return at, self._moved[at] + 1
            if at in self.base.headings:
                raise Stale(f"no longer has the heading “{self.base.headings[at][1]}” where this adds lines")
        return -1, 0


def _sections(document: Document) -> dict[Trail, list[int]]:
    sections = defaultdict(list)
    for at, trail in enumerate(document.trails):
        sections[trail].append(at)
    return sections


def _label(document: Document, line: int) -> str | None:
    """The nearest line above, in the same section, that introduces this one."""
    depth = _indent(document.bare_lines[line])
    for at in range(line, -1, -1):
        text = document.bare_lines[at]
        if at in document.headings:
            return None
        introduces = _indent(text) == depth and text.rstrip(" *_").endswith((":", "："))
        if at < line and text.strip() and (_indent(text) < depth or introduces):
            return text
    return None


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
