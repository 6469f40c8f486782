"""Turns the difference between two sets of files into drafts that can be decided one by one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from memoryreview.mirrors.rewrites.grouping import first_step, grouped
from memoryreview.mirrors.rewrites.hunks import Hunk, hunks_between
from memoryreview.mirrors.rewrites.tracing import trace
from memoryreview.mirrors.rewrites.wording import headline, losses
from memoryreview.review.checks import MAX_FILES, MAX_TITLE
from memoryreview.review.drafts import Draft, FileChange, Reliance
from memoryreview.text.document import Document
from memoryreview.text.patch import Patch


@dataclass
class Split:
    drafts: list[Draft] = field(default_factory=list)
    """To be proposed in this order."""
    held: list[str] = field(default_factory=list)
    """Files with a change that did not fit in the proposal that it belongs to."""


def split(before: Mapping[str, str], after: Mapping[str, str], origin: str) -> Split:
    """`origin` names the rewrite, as in "the folder tidied"."""
    old, new = ({path: Document.parse(text) for path, text in side.items()} for side in (before, after))
    hunks = hunks_between(old, new)
    trace(hunks, old)
    reason = f"This came from a rewrite ({origin}), without evidence: nothing says why it was made, or that it is true."
    result = Split()
    for group in grouped(hunks):
        if step := first_step(group, MAX_FILES):
            kind, title = headline(step)
            warnings = tuple(losses(step))
            result.drafts.append(Draft(kind, title[:MAX_TITLE], reason, _changes(step), (), _passages(step), warnings))
        result.held += sorted({hunk.path for hunk in set(group) - set(step)})
    return result


def _changes(group: Sequence[Hunk]) -> tuple[FileChange, ...]:
    changes = []
    for path, in_file in groupby(group, lambda hunk: hunk.path):
        hunks = list(in_file)
        patch = hunks[0].patch and sum((hunk.patch for hunk in hunks if hunk.patch), Patch())
        changes.append(FileChange(path, patch, hunks[0].new_path))
    return tuple(changes)


def _passages(group: Sequence[Hunk]) -> tuple[Reliance, ...]:
    passages: list[Reliance] = []
    for kept in sorted({kept for hunk in group for kept in hunk.relies_on}, key=lambda kept: (kept.path, kept.start)):
        if passages and (passages[-1].path, passages[-1].end) == (kept.path, kept.start):
            passages[-1] = replace(passages[-1], end=kept.end)
        else:
            passages.append(kept)
    return tuple(passages)
