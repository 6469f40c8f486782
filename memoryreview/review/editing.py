"""A reviewer rewrites a proposal. The result is a proposal of their own, which takes the old one's place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Q

from memoryreview.audit.models import digest
from memoryreview.errors import Conflict, Invalid
from memoryreview.review.checks import checked
from memoryreview.review.decide import check_unchanged, decide
from memoryreview.review.deciders import decidable, reviewable
from memoryreview.review.drafts import Draft, FileChange, Kind, Reliance
from memoryreview.review.models import OPEN, Proposal, State, Verdict
from memoryreview.review.plan import ideas_of, out_of_date
from memoryreview.review.propose import enqueue
from memoryreview.review.risk import VANISHING, warnings_for
from memoryreview.review.states import move
from memoryreview.stores.access import Access
from memoryreview.stores.current import heads
from memoryreview.stores.models import Version
from memoryreview.text.merge import Change, merge_texts
from memoryreview.text.patch import Patch


def accept_edited(access: Access, proposal_id: str, texts: Sequence[str], *, shown: str) -> Proposal:
    """`texts` replace the results of the changes that leave a file. Where two must approve, it waits for them."""
    with access.locked() as store:
        original = decidable(access, proposal_id)
        check_unchanged(original, shown)
        (idea,) = ideas_of([original])
        kept = [change for change in idea.changes if change.patch is not None]
        if len(texts) != len(kept):
            raise Invalid("The form does not match the proposal's files.")
        if list(texts) == [change.after for change in kept]:
            return decide(access, original.id, Verdict.ACCEPT, shown=shown)
        patches = {c.path: Patch.between(c.base or "", text) for c, text in zip(kept, texts, strict=True)}
        changes = [FileChange(change.path, patches.get(change.path), change.new_path) for change in idea.changes]
        bases = {v.path: v for v in Version.objects.filter(id__in=original.mentions.values("version_id"))}
        relies_on = [Reliance(passage.path, passage.start, passage.end) for passage in idea.relies_on]
        edited = _replace(access, original, idea.changes, changes, bases, relies_on)
        return edited if store.approvers > 1 else decide(access, edited.id, Verdict.ACCEPT, shown=edited.shown)


@dataclass(frozen=True)
class Since:
    """One of a proposal's files, then and now."""

    change: Change
    head: Version | None
    """It may have moved."""

    @property
    def path(self) -> str:
        return self.head.path if self.head else self.change.path

    @property
    def now(self) -> str | None:
        return self.head.content if self.head else None

    @property
    def has_changed(self) -> bool:
        return (self.path, self.now) != (self.change.path, self.change.base)

    @property
    def start(self) -> str:
        """The text to redo the change on. It holds the change already, where that still fits this file."""
        base, after, now = self.change.base, self.change.after or "", self.now
        if now is None:
            return after
        return (None if base is None else merge_texts(base, after, now)) or now


def since(access: Access, proposal: Proposal) -> list[Since]:
    """A file that has moved out of the reader's sight counts as gone."""
    (idea,) = ideas_of([proposal])
    bases = Version.objects.filter(id__in=[record.version_id for record in proposal.changes])
    in_sight = access.scope(field="memory__path") & Q(memory__path__isnull=False)
    followed = {
        base.id: base.memory.head for base in bases.filter(in_sight).select_related("memory__head").defer("content")
    }
    at_paths = heads(access.store, [change.path for change in idea.changes])
    return [
        Since(change, followed.get(record.version_id or "") or at_paths.get(change.path))
        for record, change in zip(proposal.changes, idea.changes, strict=True)
    ]


def redo_digest(files: Sequence[Since]) -> str:
    return digest([file.head and file.head.id for file in files])


def redoable(access: Access, proposal_id: str) -> Proposal:
    proposal = reviewable(access, proposal_id)
    if proposal.state not in (*OPEN, State.STALE) or not proposal.changes:
        raise Conflict(f"Proposal #{proposal.number} cannot be redone. {proposal.state_reason}".strip())
    return proposal


def redo(access: Access, proposal_id: str, texts: Sequence[str], *, seen: str) -> Proposal:
    """Makes the change again by hand, on the files that `seen` is the `redo_digest` of. The result awaits review."""
    with access.locked() as store:
        original = redoable(access, proposal_id)
        files = since(access, original)
        if seen != redo_digest(files):
            raise Conflict("A file has changed again while you were typing. Bring that change into your text.")
        if len(texts) != sum(file.change.patch is not None for file in files):
            raise Invalid("The form does not match the proposal's files.")
        typed, changes = iter(texts), []
        for file in files:
            patch = None if file.change.patch is None else Patch.between(file.now or "", next(typed))
            if file.head or (patch and patch.edits):
                changes.append(FileChange(file.path, patch, file.change.new_path if file.head else None))
        bases = {file.path: file.head for file in files if file.head}
        redone = _replace(access, original, [file.change for file in files], changes, bases, [])
        if why := out_of_date(store, ideas_of([redone])).get(redone.id):
            raise Conflict(why)
    return redone


def _replace(
    access: Access,
    original: Proposal,
    old_changes: Sequence[Change],
    changes: Sequence[FileChange],
    bases: Mapping[str, Version],
    relies_on: Sequence[Reliance],
) -> Proposal:
    automatic = warnings_for(old_changes, [])
    warnings = tuple(text for text in original.warnings if text not in automatic and not text.startswith(VANISHING))
    kind = Kind(original.kind)
    draft = Draft(kind, original.title, original.reason, tuple(changes), (), tuple(relies_on), warnings)
    edited = checked(access, draft, bases)
    edited.replaces, edited.dream_id, edited.evidence_data = original, original.dream_id, original.evidence_data
    edited.question, edited.undoes = original.question, original.undoes
    enqueue(access, [edited])
    original.state_reason = f"{access.actor.name} edited it into proposal #{edited.number}."
    move([original], State.SUPERSEDED)
    return edited
