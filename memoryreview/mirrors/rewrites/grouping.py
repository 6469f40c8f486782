"""Decides which hunks stand or fall together, and in what order they are proposed."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import groupby, pairwise

from memoryreview.mirrors.rewrites.hunks import Hunk


def grouped(hunks: Sequence[Hunk]) -> list[list[Hunk]]:
    _add_needs(hunks)
    leaders = {hunk: hunk for hunk in hunks}

    def leader(hunk: Hunk) -> Hunk:
        while leaders[hunk] is not hunk:
            leaders[hunk] = leaders[leaders[hunk]]
            hunk = leaders[hunk]
        return hunk

    def join(some: Iterable[Hunk]) -> None:
        for a, b in pairwise(some):
            leaders[leader(b)] = leader(a)

    for hunk in hunks:
        join([hunk, *hunk.needs])
    # Insertions at one place land in the order proposed, so that must be the order of their lines.
    in_order = [(a, b) for a, b in pairwise(hunks) if (place := _insertion(a)) and place == _insertion(b)]
    while True:
        groups, alike = defaultdict(list), defaultdict(list)
        for hunk in hunks:
            groups[leader(hunk)].append(hunk)
        for first, group in groups.items():
            alike[_likeness(group)].append(first)
        # The queue would take the second of two like changes for a repeat of the first.
        if len(alike) < len(groups):
            for twins in alike.values():
                join(twins)
            continue
        order = TopologicalSorter[Hunk](dict.fromkeys(groups, ()))
        for a, b in in_order:
            if leader(a) is not leader(b):
                order.add(leader(b), leader(a))
        try:
            return [groups[first] for first in order.static_order()]
        except CycleError as cycle:
            join(cycle.args[1])


def _add_needs(hunks: Sequence[Hunk]) -> None:
    about = {hunk.new_path or hunk.path: hunk for hunk in hunks if hunk.is_whole}
    for hunk in hunks:
        hunk.needs += hunk.moves_to
        for target in hunk.listed:
            if (other := about.setdefault(target, hunk)) is not hunk:
                hunk.needs.append(other)
                other.needs.append(hunk)
    # Spacing and time stamps are not worth a decision of their own.
    for _, in_file in groupby(hunks, lambda hunk: hunk.path):
        edits = list(in_file)
        host = next((hunk for hunk in edits if hunk.added or hunk.removed), edits[0])
        for hunk in edits:
            if hunk.added or hunk.removed:
                host = hunk
            else:
                hunk.needs.append(host)


def _insertion(hunk: Hunk) -> tuple[str, int] | None:
    edit = hunk.patch.edits[0] if hunk.patch and not hunk.is_whole else None
    return (hunk.path, edit.start) if edit and edit.start == edit.end else None


def _likeness(group: Sequence[Hunk]) -> Hashable:
    places = [
        (hunk.path, hunk.base.trails[at] if (at := edit.start - (edit.start == edit.end)) >= 0 else ())
        for hunk in group
        if hunk.patch and hunk.base
        for edit in hunk.patch.edits
    ]
    removed = [line for hunk in group for line in hunk.removed.values()]
    added = [line for hunk in group for line in hunk.added]
    return frozenset(hunk.path for hunk in group), tuple(places), tuple(removed), tuple(added)


def first_step(group: Sequence[Hunk], max_files: int) -> list[Hunk]:
    """As much of a group as fits in one proposal, with nothing removed whose new place is not in it."""
    taken: set[Hunk] = set()
    paths: set[str] = set()
    for start in group:
        more, reached, waiting = set[Hunk](), set(paths), [start]
        while waiting and len(reached) <= max_files:
            if (hunk := waiting.pop()) not in taken and hunk not in more:
                more.add(hunk)
                reached.add(hunk.path)
                waiting += hunk.needs
        if len(reached) <= max_files:
            taken |= more
            paths = reached
    return [hunk for hunk in group if hunk in taken]
