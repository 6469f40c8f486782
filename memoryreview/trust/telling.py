"""Standing as agents get it: beside a file's text or a search's snippet, never in it."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, groupby
from typing import Any

from memoryreview import db
from memoryreview.stores import browse
from memoryreview.stores.access import Access
from memoryreview.stores.models import Cause, Store, Version
from memoryreview.stores.search import search
from memoryreview.stores.shapes import version_json
from memoryreview.trust.disputes import waiting_on
from memoryreview.trust.rating import Rated, rate
from memoryreview.trust.standings import Standing, as_written, weakest
from memoryreview.trust.units import origins_of

_OPENING = 40
_UNEVENTFUL = (
    "SELECT head.id, c.cause, head.actor_kind"
    " FROM stores_version head JOIN stores_changeset c ON c.id = head.changeset_id"
    " WHERE NOT EXISTS (SELECT 1 FROM trust_recheck r WHERE r.memory_id = head.memory_id) AND NOT EXISTS"
    " (SELECT 1 FROM trust_check k WHERE k.memory_id = head.memory_id AND k.supported + k.contradicted > 0)"
    f" AND NOT EXISTS ({waiting_on('head.store_id', 'head.path')})"
)


def read_with_standing(access: Access, path: str) -> dict[str, Any]:
    head = browse.read_file(access, path)
    if not (told := _at_a_glance(access.store, [head]).get(head.id)):
        (passages,) = rate(access.store, [head])
        told = _told(passages, passages)
    return version_json(head, with_content=True) | told


def search_with_standing(access: Access, typed: str, prefix: str, limit: int) -> list[dict[str, Any]]:
    if not (hits := search(access, typed, prefix, limit)):
        return []
    told = _at_a_glance(access.store, [hit.version for hit in hits])
    if others := [hit for hit in hits if hit.version.id not in told]:
        for hit, passages in zip(others, rate(access.store, [hit.version for hit in others]), strict=True):
            shown = _shown(passages, hit.snippet)
            told[hit.version.id] = _told(shown[:1] or passages, shown)
    return [{"path": h.path, "snippet": h.snippet, "sha256": h.version.sha256} | told[h.version.id] for h in hits]


def _at_a_glance(store: Store, heads: Sequence[Version]) -> dict[str, dict[str, Any]]:
    """By id, those whose lines all came in one way, with nothing said of them since. Their text need not be read."""
    numbers = {head.id: {int(run.partition("x")[0]) for run in head.origins.split()} for head in heads}
    rows = db.fetch(f"{_UNEVENTFUL} AND head.id IN ({db.marks(numbers)})", list(numbers))
    known = origins_of(store.id, set().union(*(numbers[row[0]] for row in rows)))
    told = {}
    for head_id, *own in rows:
        ways = [(known[number].cause, known[number].actor_kind) for number in numbers[head_id]] or [tuple(own)]
        standings = {None if way[0] == Cause.APPLY else as_written(*way) for way in ways}
        if len(standings) == 1 and (standing := standings.pop()):
            told[head_id] = {"standing": standing.value}
    return told


def _shown(passages: Sequence[Rated], snippet: str) -> list[Rated]:
    """A snippet is a run of the file's words, and starts in the line that matched."""
    lines = ["".join(line.split()) for line in passages[0].unit.document.bare_lines] if passages else []
    ends, wanted = list(accumulate(map(len, lines))), "".join(snippet.strip("…\ufeff").split())
    if (start := "".join(lines).find(wanted)) < 0:
        return []
    first, last = bisect_right(ends, start), bisect_right(ends, start + len(wanted) - 1)
    return [rated for rated in passages if rated.unit.start <= last and first < rated.unit.end]


def _told(deciding: Sequence[Rated], listed: Sequence[Rated]) -> dict[str, Any]:
    # Only a file of blank lines and rules has no passage.
    standing = weakest([rated.standing for rated in deciding] or [Standing.UNREVIEWED]).value
    runs = [list(run) for _, run in groupby(listed, lambda rated: rated.standing)]
    return {"standing": standing} | ({"passages": list(map(_run, runs))} if len(runs) > 1 else {})


def _run(run: Sequence[Rated]) -> dict[str, Any]:
    first = run[0]
    return {
        "first_line": first.unit.start + 1,
        "last_line": run[-1].unit.end,
        "starts_with": first.unit.text[:_OPENING],
        "standing": first.standing.value,
    }
