"""A person accepts, rejects, comments, or takes a decision back. None of it changes a file."""

from collections.abc import Mapping

from memoryreview import db
from memoryreview.audit.chain import record
from memoryreview.audit.models import by
from memoryreview.errors import Conflict, Forbidden, Invalid
from memoryreview.review.deciders import authors, decidable, reviewable
from memoryreview.review.models import Comment, Decision, Proposal, State, Verdict
from memoryreview.review.states import move
from memoryreview.stores.access import Access
from memoryreview.text.content import check_label
from memoryreview.text.secrets import mask

MAX_COMMENT = 4000
MAX_BULK = 200
_OUTCOMES = {Verdict.ACCEPT: State.ACCEPTED, Verdict.REJECT: State.REJECTED, Verdict.UNDO: State.PENDING}


def decide(
    access: Access, proposal_id: str, verdict: Verdict, *, shown: str | None, comment: str = "", bulk: bool = False
) -> Proposal:
    """`shown` is `Proposal.shown` as the reviewer saw it. Without it, no one else's decision can be overturned."""
    check_label(comment, "The comment", MAX_COMMENT)
    comment = mask(comment)
    with access.locked() as store:
        proposal = decidable(access, proposal_id)
        last, needs_two = proposal.decision, store.approvers > 1
        mine = last is not None and (last.actor_kind, last.actor_id) == (access.actor.kind, access.actor.id)
        others = [made for made in proposal.approvals if made.actor_id != access.actor.id]
        has_approved = len(others) < len(proposal.approvals)
        if bulk and not proposal.routine:
            raise Invalid(f"Proposal #{proposal.number} must be decided by itself.")
        if verdict == Verdict.ACCEPT and needs_two and access.actor.id in authors(proposal):
            raise Forbidden("This store needs two approvers, and you cannot approve your own proposal.")
        outcome = State.PENDING if verdict == Verdict.ACCEPT and needs_two and not others else _OUTCOMES[verdict]
        if last and mine and (proposal.state, last.verdict, last.comment) == (outcome, verdict, comment):
            return proposal  # A double click.
        # Two approvers may have opened it at once; the first one's approval takes nothing from the second's.
        seconds = verdict == Verdict.ACCEPT and proposal.state == State.PENDING and others
        if not (seconds and shown and shown.startswith(proposal.seal())):
            check_unchanged(proposal, shown or (proposal.shown if mine or proposal.state == State.PENDING else ""))
        if verdict == Verdict.UNDO and proposal.state == State.PENDING and not has_approved:
            raise Conflict("There is no decision to take back.")
        stands = needs_two and (verdict == Verdict.ACCEPT or (verdict == Verdict.UNDO and has_approved))
        proposal.earlier_approval = others[-1] if stands and others else None
        proposal.decision = Decision(
            id=db.new_id("dec"),
            proposal=proposal,
            verdict=verdict.value,
            proposal_seal=proposal.seal(),
            comment=comment,
            bulk=bulk,
            event_number=store.chain_length + 1,
            **by(access.actor),
        )
        db.insert([proposal.decision])
        move([proposal], outcome)
        details = {"proposal": proposal.id, "verdict": verdict, "bulk": bulk}
        record(store, access.actor, "proposal.decided", [proposal.decision], **details)
    return proposal


def decide_in_bulk(access: Access, shown: Mapping[str, str], verdict: Verdict, comment: str = "") -> list[str]:
    """`shown` is by proposal id. Returns why each was passed over that has changed meanwhile, or is not one's own to
    approve. One that is not routine fails them all.
    """
    if len(shown) > MAX_BULK:
        raise Invalid(f"At most {MAX_BULK} proposals can be decided at once.")
    passed_over = []
    with access.locked():
        for proposal_id, seen in shown.items():
            try:
                decide(access, proposal_id, verdict, shown=seen or "nothing", comment=comment, bulk=True)
            except (Conflict, Forbidden) as refusal:
                passed_over.append(str(refusal))
    return passed_over


def add_comment(access: Access, proposal_id: str, text: str) -> None:
    check_label(text, "The comment", MAX_COMMENT)
    if not text.strip():
        raise Invalid("The comment is empty.")
    with access.locked() as store:
        proposal = reviewable(access, proposal_id)
        number = store.chain_length + 1
        made = Comment(id=db.new_id("cmt"), proposal=proposal, event_number=number, text=mask(text), **by(access.actor))
        db.insert([made])
        record(store, access.actor, "proposal.commented", [made], proposal=proposal.id)


def discussion(proposal: Proposal) -> list[Decision | Comment]:
    """Oldest first."""
    remarks: list[Decision | Comment] = [*proposal.decisions.all(), *proposal.comments.all()]
    return sorted(remarks, key=lambda remark: remark.event_number)


def check_unchanged(proposal: Proposal, shown: str) -> None:
    if shown != proposal.shown:
        last = proposal.decision
        what = "took back a decision on" if last and last.verdict == Verdict.UNDO else f"{last and last.verdict}ed"
        happened = f"{last.actor_name} {what} proposal #{proposal.number} first" if last else "The proposal has changed"
        raise Conflict(f"{happened}, so your decision was not recorded.")
