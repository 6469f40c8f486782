"""Previews what the accepted proposals would do, then commits exactly that."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from memoryreview import db
from memoryreview.audit.models import digest
from memoryreview.errors import Conflict
from memoryreview.review.deciders import is_approved, require_decider
from memoryreview.review.models import Proposal, Receipt, State
from memoryreview.review.plan import ideas_of, together
from memoryreview.review.queue import visible_proposals
from memoryreview.review.states import mark_stale, mark_undone, move
from memoryreview.stores.access import Access, Right
from memoryreview.stores.commit import commit
from memoryreview.stores.models import Cause, Changeset, Store
from memoryreview.stores.shapes import change_json
from memoryreview.stores.writes import Dated, Write
from memoryreview.text.content import sha256
from memoryreview.text.merge import Outcome


@dataclass(frozen=True)
class Preview:
    proposals: list[Proposal]
    """All that are accepted, in the order proposed."""
    stale: dict[str, str]
    files: list[Outcome]

    @property
    def landing(self) -> list[Proposal]:
        return [proposal for proposal in self.proposals if proposal.id not in self.stale]

    @property
    def digest(self) -> str:
        return digest(
            [(proposal.id, proposal.revision) for proposal in self.proposals],
            sorted(self.stale),
            [(file.path, file.new_path, file.before, file.after) for file in self.files],
        )


@dataclass(frozen=True)
class Applied:
    changeset: Changeset | None
    """None when no file changed."""
    applied: list[str]
    stale: list[str]


def preview(access: Access) -> Preview:
    require_decider(access)
    with db.reading():
        accepted, approvers = _accepted(access), db.select(Store, "id = %s", [access.store.id])[0].approvers
        proposals = [p for p in accepted if all(access.allows(Right.DECIDE, path) for path in p.changed_paths)]
        unreviewed = {p.id: "It is not what its reviewer accepted." for p in proposals if not is_approved(p, approvers)}
        merged = together(access.store, ideas_of([p for p in proposals if p.id not in unreviewed]))
    return Preview(proposals, merged.stale | unreviewed, merged.files)


@db.prepared
def _accepted(access: Access) -> QuerySet[Proposal]:
    accepted = visible_proposals(access).filter(state=State.ACCEPTED).order_by("number")
    return accepted.select_related("decision", "earlier_approval", "replaces")


def apply(access: Access, previewed: str) -> Applied:
    """`previewed` is the digest of the preview that was shown. Sent twice, it gives the first result again."""
    require_decider(access)
    with access.locked() as store:
        for done in db.select(Receipt, "store_id = %s AND preview = %s", [store.id, previewed]):
            return Applied(done.changeset, done.applied_ids, done.stale_ids)
        plan = preview(access)
        if plan.digest != previewed:
            raise Conflict("Decisions or files have changed since that preview, so nothing was applied. Look again.")
        landing = [proposal.id for proposal in plan.landing]
        # A proposal's lines can be older words that were moved or mended, so today cannot date a "yesterday" in them.
        written = Dated(timezone.now(), exactly=False)
        writes = [
            Write(file.path, None if file.before is None else sha256(file.before), file.after, file.new_path, written)
            for file in plan.files
        ]
        changeset = commit(access, writes, Cause.APPLY, proposal_ids=landing).changeset
        for proposal in plan.proposals:
            proposal.changeset = changeset
        move(plan.landing, State.APPLIED)
        for undo in (proposal for proposal in plan.landing if proposal.undoes):
            if changeset:
                not_turned_since = ~Q(turns__changeset__number__gt=undo.event_number)
                mark_undone(list(store.proposals.filter(not_turned_since, id__in=undo.undoes)), changeset)
        mark_stale(access, plan.proposals, plan.stale)
        stale = [proposal.id for proposal in plan.proposals if proposal.id in plan.stale]
        if plan.proposals:
            Receipt.objects.create(
                store=store, preview=previewed, changeset=changeset, applied_ids=landing, stale_ids=stale
            )
    return Applied(changeset, landing, stale)


def applied_json(result: Applied) -> dict[str, Any]:
    changeset = result.changeset
    files = files_json(changeset) if changeset else []
    return {"id": changeset and changeset.id, "applied": result.applied, "stale": result.stale, "files": files}


def files_json(changeset: Changeset) -> list[dict[str, Any]]:
    return list(map(change_json, changeset.versions.select_related("previous").order_by("number")))
