"""Turns an analyser's edits into the changes of a draft."""

from collections import defaultdict
from collections.abc import Iterable

from memoryreview.dreams.local.memory import Page
from memoryreview.review.drafts import FileChange
from memoryreview.text.passages import Passage
from memoryreview.text.patch import Edit, Patch


def changes(edits: Iterable[tuple[Page, Edit]]) -> tuple[FileChange, ...]:
    by_path: defaultdict[str, list[Edit]] = defaultdict(list)
    for page, edit in edits:
        by_path[page.path].append(edit)
    return tuple(FileChange(path, Patch(tuple(found))) for path, found in by_path.items())


def creation(path: str, lines: Iterable[str], newline: str) -> FileChange:
    return FileChange(path, Patch((Edit(0, 0, tuple(line + newline for line in lines)),)))


def cut(page: Page, start: int, end: int) -> Edit:
    """Removes the lines, and the blank line or `§` that set them apart."""
    lines = page.document.bare_lines

    def is_gap(at: int) -> bool:
        return at >= len(lines) or lines[at].strip() in ("", "§")

    if start > page.document.body_start and is_gap(start - 1) and is_gap(end):
        start -= 1
    elif start == page.document.body_start and end < len(lines) and is_gap(end):
        end += 1
    return Edit(start, end)


def cut_section(page: Page, members: list[Passage]) -> Edit:
    """Removes all the passages under one heading, and the heading too unless more hangs under it."""
    headings, section = page.document.headings, members[0].section
    below = min((at for at in headings if at > section), default=None)
    is_needed = section < 0 or (below is not None and headings[below][0] > headings[section][0])
    is_title = bool(page.heading) and section == min(headings)
    return cut(page, members[0].start if is_needed or is_title else section, members[-1].end)
