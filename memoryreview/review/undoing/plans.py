"""The ways to undo. Each is a plan to preview; `carrying` commits it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db.models import F, OuterRef, Q, QuerySet, Subquery

from memoryreview import db
from memoryreview.audit.models import digest
from memoryreview.errors import Conflict, NotFound
from memoryreview.review.deciders import require_decider, reviewable
from memoryreview.review.models import LANDED, Proposal, State, Turn
from memoryreview.review.undoing.rewinding import File, Rewind, Step, file_of, step_of, steps_of
from memoryreview.stores.access import Access, Right
from memoryreview.stores.models import Cause, Version
from memoryreview.stores.moments import changed_between, earlier_states
from memoryreview.stores.writes import Write
from memoryreview.text.merge import Outcome


@dataclass(frozen=True)
class Undo:
    title: str
    cause: Cause
    undoes: str
    writes: list[Write]
    files: list[Outcome]
    proposals: Sequence[Proposal] = ()
    """Those that it reverts, or brings back."""
    left_out: list[str] = field(default_factory=list)

    @property
    def digest(self) -> str:
        return digest(self.undoes, [(w.path, w.base_sha256, w.content, w.new_path) for w in self.writes])


def revert_proposal(access: Access, proposal_id: str) -> Undo:
    proposal = reviewable(access, proposal_id)
    if proposal.state != State.APPLIED or not proposal.changeset_id:
        raise Conflict(f"Proposal #{proposal.number} is {proposal.state}. Only an applied one can be reverted.")
    rewind = Rewind(access)
    rewind.take_back(steps_of(proposal))
    returning = _as_left_by(proposal.changeset_id).filter(id__in=proposal.undoes)
    title = f"Revert proposal #{proposal.number}"
    return Undo(title, Cause.REVERT, proposal.id, *rewind.result(), [proposal, *returning])


def revert_changeset(access: Access, changeset_id: str) -> Undo:
    require_decider(access)
    if not (changeset := access.changesets().filter(id=changeset_id).first()):
        raise NotFound("There is no such changeset.")
    rewind = Rewind(access)
    proposals = [*changeset.proposals.filter(state__in=LANDED), *_as_left_by(changeset.id)]
    gone = {p.id for p in proposals if p.changeset_id == changeset.id and p.state == State.REVERTED}
    proposals = [proposal for proposal in proposals if proposal.id not in gone]
    if gone:
        # Some of it is undone already, so the rest goes proposal by proposal.
        for proposal in sorted((p for p in proposals if p.changeset_id == changeset.id), key=lambda p: -p.number):
            rewind.take_back(steps_of(proposal, gone))
            gone.add(proposal.id)
    else:
        rewind.take_back([step_of(version) for version in changeset.versions.select_related("previous")])
    return Undo(
        f"Revert the changes of event {changeset.number}", Cause.REVERT, changeset.id, *rewind.result(), proposals
    )


def _as_left_by(changeset_id: str) -> QuerySet[Proposal]:
    """Those that it reverted or brought back, and that are still so."""
    return Proposal.objects.filter(turns__changeset=changeset_id, turns__state=F("state"))


def revert_version(access: Access, version: Version) -> Undo:
    rewind = Rewind(access)
    rewind.take_back([step_of(version)])
    return Undo(f"Undo a change to {version.path[-200:]}", Cause.RESTORE, version.id, *rewind.result())


def restore_version(access: Access, version_id: str) -> Undo:
    """Its text, at the file's present path. A deletion stands for the text that it deleted."""
    require_decider(access)
    if not (version := access.versions().select_related("previous", "memory").filter(id=version_id).first()):
        raise NotFound("There is no such version.")
    file = file_of(version) or file_of(version.previous)
    rewind = Rewind(access)
    if file:
        rewind.put_back([Step(version.memory_id, File(version.memory.path or file.path, file.text), file)])
    return Undo(f"Restore {version.path[-200:]}", Cause.RESTORE, version.id, *rewind.result())


def restore_store(access: Access, moment: int) -> Undo:
    """Files whose text of that moment has been redacted stay as they are."""
    require_decider(access)
    access.require(Right.MANAGE)
    last = Version.objects.filter(store=access.store, number=moment).select_related("changeset").first()
    if last is None or last.changeset.version_count != moment:
        raise NotFound("The store had no files at that moment.")
    rewind, left_out = Rewind(access), []
    for heads in db.chunks(list(changed_between(access, moment, 2**62).only("memory", "path"))):
        then = earlier_states(access, heads, moment)
        redacted = {memory_id for memory_id, version in then.items() if not version.path}
        left_out += [f"{head.path} has been redacted." for head in heads if head.memory_id in redacted and head.path]
        ids = [head.memory_id for head in heads if head.memory_id not in redacted]
        rewind.put_back([Step(memory_id, file_of(then.get(memory_id)), None) for memory_id in ids])
    proposals = _otherwise_at(access, last.changeset.number)
    title = f"Restore the store to event {last.changeset.number}"
    return Undo(title, Cause.RESTORE, last.changeset_id, *rewind.result(), proposals, left_out)


def _otherwise_at(access: Access, event: int) -> list[Proposal]:
    """Those that are in the files now and were not then, and the reverse."""
    turns = Turn.objects.filter(proposal=OuterRef("pk"), changeset__number__gt=event)
    landed = access.store.proposals.filter(state__in=LANDED).alias(
        next=Subquery(turns.order_by("id").values("state")[:1])
    )
    # Turns alternate, so the first one since then left it as it was not.
    return list(
        landed.filter(
            Q(changeset__number__gt=event, state=State.APPLIED) | Q(changeset__number__lte=event, state=F("next"))
        )
    )


def withdrawal(access: Access, session_id: str) -> Undo:
    """Undoes each applied proposal that quotes the session, and each direct write made in it, as far as it can."""
    require_decider(access)
    access.require(Right.MANAGE)
    applied = access.store.proposals.filter(
        state=State.APPLIED, mentions__session_id=session_id, changeset__isnull=False
    )
    written = Version.objects.filter(store=access.store, session_id__gt="", session_id=session_id)
    changes: list[tuple[tuple[int, int], Proposal | Version]] = [
        *(
            ((p.changeset.number if p.changeset else 0, p.number), p)
            for p in applied.select_related("changeset").distinct()
        ),
        *(((v.changeset.number, v.number), v) for v in written.select_related("changeset", "previous")),
    ]
    rewind, undone, left_out = Rewind(access), list[Proposal](), []
    for _, change in sorted(changes, key=lambda item: item[0], reverse=True):
        try:
            if isinstance(change, Version):
                rewind.take_back([step_of(change)])
            else:
                rewind.take_back(steps_of(change, [proposal.id for proposal in undone]))
                undone.append(change)
        except Conflict as why:
            left_out.append(
                f"{'A direct write' if isinstance(change, Version) else f'Proposal #{change.number}'}: {why}"
            )
    return Undo("Undo what a withdrawn session taught", Cause.REVERT, session_id, *rewind.result(), undone, left_out)
