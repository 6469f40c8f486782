"""What a reviewer is told of one group of hunks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from rapidfuzz.distance import Prefix

from memoryreview.mirrors.rewrites.hunks import Hunk
from memoryreview.review.drafts import Kind
from memoryreview.text.secrets import mask

_LINES_NAMED = 20


def headline(group: Sequence[Hunk]) -> tuple[Kind, str]:
    # An index line only follows its file.
    main = [hunk for hunk in group if not hunk.listed and (hunk.is_whole or hunk.added or hunk.removed)] or group
    first, where = main[0], named(hunk.path for hunk in main)
    if movers := [hunk for hunk in main if hunk.moves_to]:
        sources = named(hunk.path for hunk in movers)
        targets = named(other.new_path or other.path for hunk in movers for other in hunk.moves_to)
        if all(hunk.patch is None for hunk in movers):
            return Kind.EDIT, f"Merge {sources} into {targets}"
        moved = _quoted(next(iter(movers[0].removed.values())))
        route = f"within {sources}" if sources == targets else f"from {sources} to {targets}"
        return Kind.MISPLACED, f"Move {moved} {route}"
    if first.new_path:
        edited = ", and edit it" * bool(first.added or first.removed)
        return Kind.EDIT, f"Rename {where} to {named([first.new_path])}{edited}"
    if first.base is None:
        return Kind.NEW_FACT, f"Add {where}"
    added = [line for hunk in main for line in hunk.added]
    removed = [line for hunk in main for line in hunk.removed.values()]
    if added and removed:
        old, new = _from_difference(mask(removed[0]), mask(added[0]))
        return Kind.EDIT, f"Change {_quoted(old)} to {_quoted(new)} in {where}"
    if added:
        return Kind.NEW_FACT, f"Add {_quoted(added[0])}{_more(len(added) - 1)} to {where}"
    if first.patch and not removed:
        return Kind.EDIT, f"Change the layout or time stamp of {where}"
    title = f"Remove {_quoted(removed[0])}{_more(len(removed) - 1)} from {where}" if first.patch else f"Delete {where}"
    copies = [kept.path for hunk in main for kept in hunk.relies_on]
    if copies and not any(hunk.vanishing for hunk in main):
        return Kind.DUPLICATE, f"{title}: a copy stays in {named(copies)}"
    return Kind.EDIT, title


def losses(group: Sequence[Hunk]) -> list[str]:
    by_path: dict[str, list[str]] = defaultdict(list)
    unlisted = {hunk.path for hunk in group if hunk.patch is None}
    for hunk in group:
        if unlisted.isdisjoint(hunk.listed):
            by_path[hunk.path] += hunk.vanishing
    return [
        f"Would vanish from {path}, with no counterpart in the rewrite: "
        f"{', '.join(_quoted(line, 200) for line in lines[:_LINES_NAMED])}{_more(len(lines) - _LINES_NAMED)}"
        for path, lines in by_path.items()
        if lines
    ]


def named(paths: Iterable[str]) -> str:
    names = [path if len(path) <= 45 else f"…{path[-44:]}" for path in dict.fromkeys(paths)]
    return " and ".join(names) if len(names) <= 2 else f"{names[0]} and {len(names) - 1:,} other files"


def _from_difference(old: str, new: str) -> tuple[str, str]:
    """Long lines that begin alike would be cut short before they differ."""
    same = Prefix.similarity(old, new)
    if same < 40 or old == new:
        return old, new
    start = old.find(" ", same - 20, same) + 1 or same - 20
    return f"…{old[start:]}", f"…{new[start:]}"


def _quoted(line: str, limit: int = 50) -> str:
    # Masked first, because half a secret would no longer be recognised.
    text = mask(line).removeprefix("- ").removeprefix("* ")
    return f"“{text if len(text) <= limit else text[: limit - 1].rstrip() + '…'}”"


def _more(lines: int) -> str:
    return f" and {lines:,} more line{'s' * (lines > 1)}" if lines > 0 else ""
