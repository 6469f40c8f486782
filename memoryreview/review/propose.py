"""Puts checked proposals in the queue, and keeps out what would only waste a reviewer's time."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from django.db.models import QuerySet

from memoryreview import db
from memoryreview.audit.chain import record
from memoryreview.errors import Conflict, Invalid, TurnedDown
from memoryreview.review.checks import checked
from memoryreview.review.drafts import Draft
from memoryreview.review.models import WAITING, Mention, Proposal, State
from memoryreview.review.plan import ideas_of, out_of_date
from memoryreview.review.queue import visible_proposals
from memoryreview.review.risk import assess
from memoryreview.stores.access import Access
from memoryreview.stores.models import Version
from memoryreview.transcripts.models import Session

_TURNED_DOWN = (State.REJECTED, State.SUPERSEDED, State.REVERTED)
_EXCLUDED = "It quotes a session that an owner has withdrawn, or excluded from dreams."


def propose(access: Access, draft: Draft, bases: Mapping[str, Version]) -> Proposal:
    """One proposal from a person or an agent. If its twin is waiting already, that is returned instead."""
    proposal = checked(access, draft, bases)
    with access.locked() as store:
        if store.archived_at:
            raise Invalid("This store is archived, so it takes no proposals.")
        if twin := earlier_twins(access, [proposal]).get(proposal.id):
            if twin.state in WAITING:
                return twin
            raise TurnedDown(f"The same change was proposed as {twin.id}, and is {twin.state}. It needs new evidence.")
        if why := out_of_date(store, ideas_of([proposal])).get(proposal.id):
            raise Conflict(f"{why} Read it again, then redo the change.")
        enqueue(access, [proposal])
    return proposal


def earlier_twins(access: Access, proposals: Sequence[Proposal]) -> dict[str, Proposal]:
    """For each proposal that would be a repeat, the one that it repeats."""
    by_gist = defaultdict(list)
    for gists in db.chunks([proposal.gist for proposal in proposals]):
        for earlier in _with_gists(access, gists):
            by_gist[earlier.gist].append(earlier)
    twins = {}
    for proposal in proposals:
        earlier_ones = by_gist[proposal.gist]
        quotes = _spoken(proposal)
        nothing_new = quotes <= {quote for earlier in earlier_ones for quote in _spoken(earlier)}
        # Tidying that was applied may be needed again; a lesson that was applied and then taken out is not.
        settled = (*_TURNED_DOWN, State.APPLIED) if quotes else _TURNED_DOWN
        waiting = [earlier for earlier in earlier_ones if earlier.state in WAITING]
        if repeats := waiting or [earlier for earlier in earlier_ones if nothing_new and earlier.state in settled]:
            twins[proposal.id] = repeats[0]
        else:
            earlier_ones.append(proposal)
    return twins


@db.prepared
def _with_gists(access: Access, gists: Sequence[str]) -> QuerySet[Proposal]:
    return visible_proposals(access).filter(gist__in=gists).exclude(state=State.STALE)


def _spoken(proposal: Proposal) -> set[tuple[str, int | None]]:
    return {(found.session_id, found.position) for found in proposal.evidence if found.session_id}


def enqueue(access: Access, proposals: Sequence[Proposal]) -> None:
    if not proposals:
        return
    with access.locked() as store:
        quoted = list({session_id for proposal in proposals for session_id, _ in _spoken(proposal)})
        excluded = {session.id for chunk in db.chunks(quoted) for session in _excluded(chunk)}
        for proposal, idea in zip(proposals, ideas_of(proposals), strict=True):
            store.proposal_count += 1
            proposal.number, proposal.event_number = store.proposal_count, store.chain_length + 1
            if _EXCLUDED not in proposal.warnings and any(found.session_id in excluded for found in proposal.evidence):
                proposal.warnings = [*proposal.warnings, _EXCLUDED]
            assess(access, proposal, idea.changes)
        db.insert(proposals)
        db.insert([mention for proposal in proposals for mention in _mentions(proposal)])
        record(store, access.actor, "proposals.made", proposals)


@db.prepared
def _excluded(session_ids: Sequence[str]) -> QuerySet[Session]:
    return Session.objects.filter(id__in=session_ids, excluded=True).only("id")


def _mentions(proposal: Proposal) -> Iterator[Mention]:
    files = {(change.path, change.version_id) for change in proposal.changes}
    files |= {(change.new_path, None) for change in proposal.changes if change.new_path}
    files |= {(kept.path, kept.version_id) for kept in proposal.reliances}
    files |= {(found.path, found.version_id) for found in proposal.evidence if found.path}
    for path, version_id in files:
        yield Mention(proposal_id=proposal.id, path=path, version_id=version_id or "")
    for session_id, position in _spoken(proposal):
        yield Mention(proposal_id=proposal.id, session_id=session_id, position=position or 0)
