"""Keeps the drafts of one dream from standing in each other's way."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from memoryreview.review.drafts import Draft, FileChange, Kind, Reliance
from memoryreview.text.patch import Edit, Patch

_WHOLE_FILE = Edit(-1, 1 << 30)


def without_overlaps(drafts: Iterable[Draft]) -> list[Draft]:
    """Drops a draft that needs lines which an earlier one changes. A corrected line's copies go with the correction."""
    kept: list[Draft] = []
    taken: defaultdict[str, list[tuple[Edit, int]]] = defaultdict(list)
    for idea in _with_rivals(drafts):
        takes = [(change.path, edit) for draft in idea for change in draft.changes for edit in _edits(change)]
        needs = [(each.path, Edit(each.start, each.end)) for draft in idea for each in draft.relies_on]
        in_the_way = {at for path, edit in takes + needs for other, at in taken[path] if edit.collides(other)}
        if not in_the_way:
            for path, edit in takes:
                taken[path].append((edit, len(kept)))
            kept += idea
        elif len(in_the_way) == 1 and idea[0].kind is Kind.DUPLICATE and kept[min(in_the_way)].kind is Kind.CORRECTION:
            kept[min(in_the_way)] = _joined(kept[min(in_the_way)], idea[0])
    return kept


def _with_rivals(drafts: Iterable[Draft]) -> Iterable[list[Draft]]:
    """The answers to one question may take the same lines, and stay or go together."""
    ideas: defaultdict[str | int, list[Draft]] = defaultdict(list)
    for at, draft in enumerate(drafts):
        ideas[draft.question or at].append(draft)
    return ideas.values()


def _edits(change: FileChange) -> tuple[Edit, ...]:
    return change.patch.edits if change.patch else (_WHOLE_FILE,)


def _joined(correction: Draft, duplicate: Draft) -> Draft:
    """Only where the correction rewrites the copy that is kept, so that the two still say the same."""
    by_path = {change.path: change for change in correction.changes}

    def is_corrected(kept: Reliance) -> bool:
        edits = _edits(by_path[kept.path]) if kept.path in by_path else ()
        return any(edit.collides(Edit(kept.start, kept.end)) for edit in edits)

    if not any(map(is_corrected, duplicate.relies_on)):
        return correction
    relies_on = tuple(each for each in duplicate.relies_on if not is_corrected(each))
    for change in duplicate.changes:
        if change.patch and change.path in by_path:
            others = [edit for edit in _edits(by_path[change.path]) if not any(map(edit.collides, change.patch.edits))]
            change = replace(change, patch=Patch((*others, *change.patch.edits)))
        by_path[change.path] = change
    return replace(
        correction,
        reason=f"{correction.reason} Its copy in {duplicate.changes[0].path} goes.",
        changes=tuple(by_path.values()),
        quotes=tuple(dict.fromkeys(correction.quotes + duplicate.quotes)),
        relies_on=correction.relies_on + relies_on,
    )
