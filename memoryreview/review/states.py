from collections.abc import Sequence

from django.utils import timezone

from memoryreview import db
from memoryreview.audit.chain import record
from memoryreview.errors import Conflict, Forbidden, NotFound
from memoryreview.review.models import OPEN, Proposal, State, Turn
from memoryreview.review.plan import ideas_of, out_of_date
from memoryreview.review.queue import pending, rivals, visible_proposals
from memoryreview.stores.access import Access
from memoryreview.stores.models import Changeset


def move(proposals: Sequence[Proposal], state: State) -> None:
    """Saves the new state, with whatever reason, decision and changeset the caller has set. Needs the store's lock.

    An answer that is accepted retires its rivals. They come back if it ceases to be, unless it was applied."""
    answers = [p for p in proposals if p.question and (p.state == State.ACCEPTED) != (state == State.ACCEPTED)]
    _save(proposals, state)
    for answer in answers if state != State.APPLIED else ():
        _settle_rivals(answer)


def _save(proposals: Sequence[Proposal], state: State) -> None:
    for proposal in proposals:
        proposal.state, proposal.state_changed_at = state, timezone.now()
        proposal.revision += 1
    links = ("decision", "earlier_approval", "changeset")
    db.update(proposals, "state", "revision", "state_changed_at", "state_reason", *links)


def _settle_rivals(proposal: Proposal) -> None:
    accepted = proposal.state == State.ACCEPTED
    others = list(rivals(proposal).filter(state__in=OPEN if accepted else [State.SUPERSEDED]))
    for other in others:
        other.state_reason = f"Its rival, proposal #{proposal.number}, was accepted." if accepted else ""
    _save(others, State.SUPERSEDED if accepted else State.PENDING)


def mark_undone(proposals: Sequence[Proposal], changeset: Changeset) -> None:
    """Those that were applied are now reverted, and the reverse."""
    returning = [proposal for proposal in proposals if proposal.state == State.REVERTED]
    move([proposal for proposal in proposals if proposal.state == State.APPLIED], State.REVERTED)
    move(returning, State.APPLIED)
    Turn.objects.bulk_create(Turn(proposal=p, changeset=changeset, state=p.state) for p in proposals)


def mark_stale(access: Access, proposals: Sequence[Proposal], reasons: dict[str, str]) -> None:
    if stale := [proposal for proposal in proposals if proposal.id in reasons]:
        with access.locked() as store:
            for proposal in stale:
                proposal.state_reason = reasons[proposal.id]
            move(stale, State.STALE)
            record(store, access.actor, "proposals.stale", proposals=[proposal.id for proposal in stale])


def retire_out_of_date(access: Access) -> None:
    """Takes out of the queue what could no longer land."""
    with access.locked() as store:
        waiting = list(pending(access))
        mark_stale(access, waiting, out_of_date(store, ideas_of(waiting)))


def withdraw(access: Access, proposal_id: str) -> Proposal:
    """Its author takes it back. It becomes stale, not rejected: no one has judged it."""
    with access.locked():
        if not (proposal := visible_proposals(access).filter(id=proposal_id).first()):
            raise NotFound(f"There is no proposal {proposal_id!r}.")
        if proposal.actor_id != access.actor.id:
            raise Forbidden("Only its author can withdraw a proposal.")
        if proposal.state != State.PENDING:
            raise Conflict(f"Proposal #{proposal.number} is {proposal.state}, so it cannot be withdrawn.")
        mark_stale(access, [proposal], {proposal.id: "Its author withdrew it."})
    return proposal
