"""Takes a change back out of a text that has moved on. Like a merge, it matches nothing loosely."""

from collections import Counter

from memoryreview.text.document import Document, bare
from memoryreview.text.merge import merge_texts
from memoryreview.text.patch import Edit, Patch
from memoryreview.text.rebase import Rebase, Stale


def undone(before: str | None, after: str, current: str) -> str | None:
    """`current` without the change from `before` to `after`. None is no file. Raises `Stale` if it cannot be done."""
    if current == after:
        return before
    then, now = Document.parse(after), Document.parse(current)
    if before is not None and Document.parse(before).bare_lines == then.bare_lines:
        return merge_texts(after, before, current) or current
    rebase, inverse = Rebase(then, now), Patch.between(after, before or "")
    back = _put_back(Document.parse(before or ""), then, now)
    inverse = Patch(tuple(_unless_back(edit, back) for edit in inverse.edits))
    replacements = rebase.patch(Patch(tuple(edit for edit in inverse.edits if edit.lines))).edits
    # Line by line, because later lines may have been put between those that the change added.
    added = [at for edit in inverse.edits if not edit.lines for at in range(edit.start, edit.end)]
    places = {at: rebase.find(at, at + 1) for at in added if before is not None or at >= then.body_start}
    if any(place is None and then.bare_lines[at].strip() for at, place in places.items()):
        raise Stale("has changed in the lines that this added")
    leaving = {place for place in places.values() if place is not None}
    if before is None and all(
        at in leaving or not now.bare_lines[at].strip() for at in range(now.body_start, len(now.lines))
    ):
        return None
    leaving -= _still_needed(now, leaving)
    patch = Patch((*replacements, *(Edit(at, at + 1) for at in leaving)))
    if not patch.fits(now):
        raise Stale("has been rearranged where this changed it")
    return patch.apply(now)


def _put_back(before: Document, then: Document, now: Document) -> set[str]:
    """Lines that the change removed, and that stand under their headings again."""
    earlier, between, current = (Counter(zip(d.trails, d.bare_lines, strict=True)) for d in (before, then, now))
    removed = earlier - between
    return {line for _, line in removed} - {line for _, line in removed & (earlier - current)}


def _unless_back(edit: Edit, back: set[str]) -> Edit:
    words = {bare(line) for line in edit.lines if any(map(str.isalnum, line))}
    if not words & back:
        return edit
    if words - back:
        raise Stale("has some of the lines that this removed again")
    return Edit(edit.start, edit.end)


def _still_needed(document: Document, leaving: set[int]) -> set[int]:
    """The headings that remaining lines stand under, each with the blank lines around it."""
    lines = document.bare_lines
    staying = {document.trails[at] for at, line in enumerate(lines) if line.strip() and at not in leaving}
    trails = {trail[:depth] for trail in staying for depth in range(1, len(trail) + 1)}
    headings = {at for at in document.headings if at in leaving and document.trails[at] in trails}
    beside = {at + step for at in headings for step in (-1, 1)} & leaving
    return headings | {at for at in beside if not lines[at].strip(" =-")}
