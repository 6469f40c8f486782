"""Who may decide, and on what."""

from memoryreview.audit.actors import ActorKind
from memoryreview.errors import Conflict, Forbidden, NotFound
from memoryreview.review.models import OPEN, Proposal
from memoryreview.review.queue import visible_proposals
from memoryreview.stores.access import Access, Right


def require_decider(access: Access) -> None:
    if access.actor.kind == ActorKind.OPERATOR and not access.store.command_line_decides:
        raise Forbidden("This store takes no decisions from the command line. Sign in to review.")
    if access.actor.kind not in (ActorKind.PERSON, ActorKind.OPERATOR) or not access.prefixes(Right.DECIDE):
        raise Forbidden("Only this store's reviewers and owners can decide and apply.")


def decidable(access: Access, proposal_id: str) -> Proposal:
    require_decider(access)
    if not (proposal := visible_proposals(access).select_related("decision").filter(id=proposal_id).first()):
        raise NotFound(f"There is no proposal {proposal_id!r}.")
    for path in proposal.changed_paths:
        access.require(Right.DECIDE, path)
    if proposal.state not in OPEN:
        raise Conflict(f"Proposal #{proposal.number} is {proposal.state}. {proposal.state_reason}".strip())
    return proposal
