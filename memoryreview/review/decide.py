"""A person accepts, rejects, edits, or takes a decision back. None of it changes a file."""

from collections.abc import Sequence

from django.db.models import QuerySet

from memoryreview import db
from memoryreview.audit.chain import record
from memoryreview.audit.models import by
from memoryreview.errors import Conflict, Invalid
from memoryreview.review.checks import checked
from memoryreview.review.deciders import decidable
from memoryreview.review.drafts import Draft, FileChange, Kind, Reliance
from memoryreview.review.models import OPEN, Decision, Proposal, State, Verdict
from memoryreview.review.plan import ideas_of
from memoryreview.review.propose import enqueue
from memoryreview.review.risk import warnings_for
from memoryreview.review.states import move
from memoryreview.stores.access import Access
from memoryreview.stores.models import Version
from memoryreview.text.content import check_label
from memoryreview.text.patch import Patch

MAX_COMMENT = 4000
_OUTCOMES = {Verdict.ACCEPT: State.ACCEPTED, Verdict.REJECT: State.REJECTED, Verdict.UNDO: State.PENDING}


def decide(access: Access, proposal_id: str, verdict: Verdict, *, shown: str | None, comment: str = "") -> Proposal:
    """`shown` is `Proposal.shown` as the reviewer saw it. Without it, no one else's decision can be overturned."""
    check_label(comment, "The comment", MAX_COMMENT)
    with access.locked() as store:
        proposal = decidable(access, proposal_id)
        last = proposal.decision
        mine = last is not None and (last.actor_kind, last.actor_id) == (access.actor.kind, access.actor.id)
        if last and mine and (proposal.state, last.comment) == (_OUTCOMES[verdict], comment):
            return proposal  # A double click.
        _check_unchanged(proposal, shown or (proposal.shown if mine or proposal.state == State.PENDING else ""))
        if verdict == Verdict.UNDO and proposal.state == State.PENDING:
            raise Conflict("There is no decision to take back.")
        was_accepted = proposal.state == State.ACCEPTED
        proposal.decision = Decision(
            id=db.new_id("dec"),
            proposal=proposal,
            verdict=verdict.value,
            proposal_seal=proposal.seal(),
            comment=comment,
            **by(access.actor),
        )
        db.insert([proposal.decision])
        move([proposal], _OUTCOMES[verdict])
        if proposal.question and was_accepted != (verdict == Verdict.ACCEPT):
            _settle_rivals(proposal)
        record(store, access.actor, "proposal.decided", [proposal.decision], proposal=proposal.id, verdict=verdict)
    return proposal


def accept_edited(access: Access, proposal_id: str, texts: Sequence[str], *, shown: str) -> Proposal:
    """`texts` replace the results of the changes that leave a file. The edit is a proposal of the reviewer's own."""
    with access.locked():
        original = decidable(access, proposal_id)
        _check_unchanged(original, shown)
        (idea,) = ideas_of([original])
        kept = [change for change in idea.changes if change.patch is not None]
        if len(texts) != len(kept):
            raise Invalid("The form does not match the proposal's files.")
        if list(texts) == [change.after for change in kept]:
            return decide(access, original.id, Verdict.ACCEPT, shown=shown)
        patches = {c.path: Patch.between(c.base or "", text) for c, text in zip(kept, texts, strict=True)}
        automatic = warnings_for(idea.changes, original.evidence)
        draft = Draft(
            Kind(original.kind),
            original.title,
            original.reason,
            tuple(FileChange(change.path, patches.get(change.path), change.new_path) for change in idea.changes),
            relies_on=tuple(Reliance(passage.path, passage.start, passage.end) for passage in idea.relies_on),
            warnings=tuple(warning for warning in original.warnings if warning not in automatic),
        )
        bases = Version.objects.filter(id__in=original.mentions.values("version_id"))
        edited = checked(access, draft, {version.path: version for version in bases})
        edited.replaces, edited.dream_id, edited.evidence_data = original, original.dream_id, original.evidence_data
        edited.question = original.question
        enqueue(access, [edited])
        original.state_reason = f"{access.actor.name} edited it into proposal #{edited.number}."
        move([original], State.SUPERSEDED)
        return decide(access, edited.id, Verdict.ACCEPT, shown=edited.shown)


def _check_unchanged(proposal: Proposal, shown: str) -> None:
    if shown != proposal.shown:
        last = proposal.decision
        what = "took back a decision on" if last and last.verdict == Verdict.UNDO else proposal.state
        happened = f"{last.actor_name} {what} proposal #{proposal.number} first" if last else "The proposal has changed"
        raise Conflict(f"{happened}, so your decision was not recorded.")


def rivals(proposal: Proposal) -> QuerySet[Proposal]:
    same_question = Proposal.objects.filter(store=proposal.store_id, question=proposal.question)
    return same_question.filter(replacements=None).exclude(id=proposal.id).exclude(question="")


def _settle_rivals(proposal: Proposal) -> None:
    accepted = proposal.state == State.ACCEPTED
    others = list(rivals(proposal).filter(state__in=OPEN if accepted else [State.SUPERSEDED]))
    for other in others:
        other.state_reason = f"Its rival, proposal #{proposal.number}, was accepted." if accepted else ""
    move(others, State.SUPERSEDED if accepted else State.PENDING)
