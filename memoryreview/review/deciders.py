"""Who may decide, and on what."""

from memoryreview.audit.actors import ActorKind
from memoryreview.audit.chain import record
from memoryreview.errors import Conflict, Forbidden, Invalid
from memoryreview.review.models import OPEN, WAITING, Proposal, State
from memoryreview.review.queue import find_proposal
from memoryreview.review.states import move
from memoryreview.stores.access import Access, Right


def require_decider(access: Access) -> None:
    store = access.store
    if access.actor.kind == ActorKind.OPERATOR and (store.approvers > 1 or not store.command_line_decides):
        raise Forbidden("This store takes no decisions from the command line. Sign in to review.")
    if access.actor.kind not in (ActorKind.PERSON, ActorKind.OPERATOR) or not access.prefixes(Right.DECIDE):
        raise Forbidden("Only this store's reviewers and owners can decide and apply.")


def reviewable(access: Access, proposal_id: str) -> Proposal:
    require_decider(access)
    proposal = find_proposal(access, proposal_id)
    for path in proposal.changed_paths:
        access.require(Right.DECIDE, path)
    return proposal


def decidable(access: Access, proposal_id: str) -> Proposal:
    proposal = reviewable(access, proposal_id)
    if proposal.state not in OPEN:
        raise Conflict(f"Proposal #{proposal.number} is {proposal.state}. {proposal.state_reason}".strip())
    return proposal


def authors(proposal: Proposal) -> set[str]:
    """The ids of whoever wrote it, or a proposal that it was edited from."""
    return {proposal.actor_id} | (authors(proposal.replaces) if proposal.replaces else set())


def is_approved(proposal: Proposal, approvers: int) -> bool:
    """Enough people have accepted exactly this content."""
    seal = proposal.seal()
    people = {made.actor_id for made in proposal.approvals if made.proposal_seal == seal}
    return len(people - authors(proposal) if approvers > 1 else people) >= approvers


def require_approvers(access: Access, approvers: int) -> None:
    """What was accepted by too few goes back to the queue, and keeps the approval that counts."""
    access.require(Right.MANAGE)
    if approvers not in (1, 2):
        raise Invalid("A store can require one approver or two.")
    with access.locked() as store:
        if store.approvers == approvers:
            return
        store.approvers = approvers
        waiting = store.proposals.filter(state__in=WAITING).exclude(decision=None)
        for proposal in waiting.select_related("decision", "earlier_approval") if approvers > 1 else ():
            if is_approved(proposal, approvers):
                continue
            if proposal.decision and proposal.decision.actor_id in authors(proposal):
                proposal.decision = None
            move([proposal], State.PENDING)
        record(store, access.actor, "approvers.set", approvers=approvers)
