"""Carries out exactly the undo that was previewed: as a new changeset, or as a proposal where it needs review."""

from collections.abc import Callable

from django.db.models import Q

from memoryreview import db
from memoryreview.audit.chain import record
from memoryreview.errors import Conflict
from memoryreview.review.checks import MAX_FILES, MAX_REASON, checked
from memoryreview.review.drafts import Draft, FileChange, Kind
from memoryreview.review.models import WAITING, Proposal
from memoryreview.review.propose import earlier_twins, enqueue
from memoryreview.review.queue import RETIRED_RIVAL
from memoryreview.review.risk import as_changes
from memoryreview.review.states import mark_stale, mark_undone
from memoryreview.review.undoing.plans import Undo, withdrawal
from memoryreview.stores.access import Access
from memoryreview.stores.commit import commit
from memoryreview.stores.current import heads
from memoryreview.stores.models import Changeset
from memoryreview.text.merge import Outcome
from memoryreview.transcripts.keeping import exclude_session
from memoryreview.transcripts.models import Session


def carry_out(access: Access, plan: Callable[[], Undo], previewed: str) -> Changeset | Proposal:
    """`previewed` is the digest of the plan that was shown. Where two must approve, so must they an undo."""
    with access.locked() as store:
        undo = _as_previewed(plan(), previewed)
        if undo.writes and store.approvers > 1:
            return _propose(access, undo, f"{access.actor.name} asked for this undo.")
        if not (changeset := commit(access, undo.writes, undo.cause, undoes=undo.undoes).changeset):
            raise Conflict("There is nothing to undo: the files are like that already.")
        mark_undone(undo.proposals, changeset)
    return changeset


def withdraw_session(access: Access, session: Session, previewed: str, reason: str) -> Proposal | None:
    """Keeps dreams from the session, retires what waits on its word, and proposes undoing what it taught."""
    with access.locked() as store:
        undo = _as_previewed(withdrawal(access, session.id), previewed)
        exclude_session(access, session, True)
        quoting = store.proposals.filter(Q(state__in=WAITING) | RETIRED_RIVAL, mentions__session_id=session.id)
        waiting = list(quoting.distinct())
        mark_stale(access, waiting, {proposal.id: "A session that it quotes was withdrawn." for proposal in waiting})
        record(store, access.actor, "session.withdrawn", session=session.id)
        reason = f"{access.actor.name} withdrew the session {session.id}. {reason}".strip()
        return _propose(access, undo, reason) if undo.writes else None


def _as_previewed(undo: Undo, previewed: str) -> Undo:
    if undo.digest != previewed:
        raise Conflict("Files have changed since that preview, so nothing was done. Look again.")
    return undo


def _propose(access: Access, undo: Undo, reason: str) -> Proposal:
    """The first, where it takes several to hold all the files."""
    if undo.left_out:
        reason = "\n".join([reason, "", "It cannot undo these:", *undo.left_out])
    proposals = []
    for files in db.chunks(_each_path_once(undo.files), MAX_FILES):
        changes = tuple(FileChange(change.path, change.patch, change.new_path) for change in as_changes(files))
        bases = heads(access.store, [file.path for file in files])
        proposals.append(checked(access, Draft(Kind.EDIT, undo.title, reason[:MAX_REASON], changes), bases))
    proposals[-1].undoes = [proposal.id for proposal in undo.proposals]
    # Asked for by a person, so an earlier rejection does not bar it.
    twins = {key: twin for key, twin in earlier_twins(access, proposals).items() if twin.state in WAITING}
    enqueue(access, [proposal for proposal in proposals if proposal.id not in twins])
    return twins.get(proposals[0].id, proposals[0])


def _each_path_once(files: list[Outcome]) -> list[Outcome]:
    """A proposal cannot have one file take another's place, so there it rewrites what is at each path."""
    before = {file.path: file.before for file in files if file.before is not None}
    if not any((file.new_path or (file.before is None and file.path)) in before for file in files):
        return files
    after = {file.new_path or file.path: file.after for file in files if file.after is not None}
    return [Outcome(path, before.get(path), after.get(path), None, []) for path in sorted(before | after)]
