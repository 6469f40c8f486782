"""The lines that a waiting proposal says are wrong."""

from collections import defaultdict
from collections.abc import Sequence

from memoryreview import db
from memoryreview.review.drafts import Kind
from memoryreview.review.models import WAITING, Proposal
from memoryreview.stores.models import Store, Version
from memoryreview.text.document import bare_lines
from memoryreview.text.patch import pairing

KINDS = (Kind.CORRECTION, Kind.CONFLICT, Kind.STALE, Kind.EDIT)


def waiting_on(store: str, paths: str) -> str:
    """SQL for the proposals that may dispute a file. CROSS JOIN keeps SQLite from walking the whole queue."""
    kinds, states = (", ".join(f"'{value}'" for value in values) for values in (KINDS, WAITING))
    return (
        f"SELECT p.id FROM review_mention m CROSS JOIN review_proposal p WHERE m.path IN ({paths})"
        f" AND p.id = m.proposal_id AND p.store_id = {store} AND p.kind IN ({kinds}) AND p.state IN ({states})"
    )


def disputes(store: Store, heads: Sequence[Version]) -> dict[str, dict[int, Proposal]]:
    """By path, then by line."""
    current = {head.path: head for head in heads}
    waiting = [
        proposal
        for paths in db.chunks(list(current) if store.proposal_count else [])
        for proposal in db.select(Proposal, f"id IN ({waiting_on('%s', db.marks(paths))})", [*paths, store.id])
        # A plain edit may only reword. One that brings someone's words against a line disputes it.
        if proposal.kind != Kind.EDIT or any(found.session_id for found in proposal.evidence)
    ]
    changes = [(p, change) for p in waiting for change in p.changes if change.version_id and change.path in current]
    older = {change.version_id for _, change in changes} - {head.id for head in heads}
    bases = {head.id: head for head in heads} | (Version.objects.in_bulk(older) if older else {})
    found: dict[str, dict[int, Proposal]] = defaultdict(dict)
    for proposal, change in changes:
        lines = bare_lines(bases[change.version_id or ""].content)
        now_at = pairing(lines, bare_lines(current[change.path].content))
        taken = [range(edit.start, edit.end) for edit in change.patch.edits] if change.patch else [range(len(lines))]
        found[change.path].update({now_at[at]: proposal for span in taken for at in span if at in now_at})
    return found
