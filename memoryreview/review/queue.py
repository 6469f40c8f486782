"""Reads proposals, within the reader's scope."""

from collections.abc import Sequence
from functools import partial, reduce
from operator import or_
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, prefetch_related_objects

from memoryreview import db
from memoryreview.audit.actors import Actor
from memoryreview.errors import NotFound
from memoryreview.review.models import Mention, Proposal, State, Verdict
from memoryreview.review.plan import ideas_of
from memoryreview.stores.access import Access, Right, accesses
from memoryreview.stores.models import Store
from memoryreview.text.content import check_text

RISKIEST_FIRST = ("-risk", "number")
RETIRED_RIVAL = Q(state=State.SUPERSEDED, replacements=None) & ~Q(question="")
"""It returns to the queue if its rival's acceptance is taken back."""


def _readable(access: Access) -> Q:
    """The reader may read every file that the proposal changes, quotes or relies on."""
    if access.allows(Right.READ):
        return Q(store=access.store)
    if not access.prefixes(Right.READ):
        return Q(pk__in=[])
    outside = Mention.objects.filter(~Q(path=""), ~access.scope(), proposal=OuterRef("pk"))
    return Q(~Exists(outside), store=access.store)


def visible_proposals(access: Access) -> QuerySet[Proposal]:
    return Proposal.objects.filter(_readable(access))


def proposals_in(stores: Sequence[Access]) -> QuerySet[Proposal]:
    whole = Q(store__in=[access.store.id for access in stores if access.allows(Right.READ)])
    parts = (_readable(access) for access in stores if not access.allows(Right.READ))
    return Proposal.objects.filter(reduce(or_, parts, whole))


def pending_counts(stores: Sequence[Access]) -> dict[str, int]:
    """By store id."""
    return counts_by_store(proposals_in(stores).filter(state=State.PENDING))


def counts_by_store(proposals: QuerySet[Proposal]) -> dict[str, int]:
    return dict(proposals.values_list("store").annotate(Count("state")))


def left_to_others(stores: Sequence[Access]) -> Q:
    """What lies outside the folders that this person reviews. Where two must approve, also what they wrote or have
    approved already."""
    elsewhere = Q(pk__in=[])
    for access in stores:
        reviewed = access.prefixes(Right.DECIDE)
        if reviewed and not all(access.allows(Right.DECIDE, prefix) for prefix in access.prefixes(Right.READ)):
            theirs = Mention.objects.filter(access.scope(Right.DECIDE), proposal=OuterRef("pk"))
            elsewhere |= Q(~Exists(theirs), store=access.store)
    if not (strict := [access.store.id for access in stores if access.store.approvers > 1]):
        return elsewhere
    person = stores[0].actor.id
    approved = Q(decision__actor_id=person, decision__verdict=Verdict.ACCEPT) | Q(earlier_approval__actor_id=person)
    return elsewhere | Q(approved | Q(actor_id=person), store__in=strict)


def rivals(proposal: Proposal) -> QuerySet[Proposal]:
    if not proposal.question:
        return Proposal.objects.none()
    same_question = Proposal.objects.filter(store=proposal.store_id, question=proposal.question)
    return same_question.filter(replacements=None).exclude(id=proposal.id)


def open_proposal(actor: Actor, proposal_id: str) -> tuple[Access, Proposal]:
    check_text(proposal_id, "The proposal's id")
    for access in accesses(actor, Store.objects.filter(proposals__id=proposal_id)):
        return access, find_proposal(access, proposal_id)
    raise NotFound(f"There is no proposal {proposal_id!r}.")


def find_proposal(access: Access, proposal_id: str) -> Proposal:
    for proposal in _with_id(access, proposal_id):
        return proposal
    raise NotFound(f"There is no proposal {proposal_id!r}.")


@db.prepared
def _with_id(access: Access, proposal_id: str) -> QuerySet[Proposal]:
    return visible_proposals(access).select_related("decision", "earlier_approval").filter(id=proposal_id)


def pending(access: Access) -> QuerySet[Proposal]:
    return visible_proposals(access).filter(state=State.PENDING).order_by(*RISKIEST_FIRST)


def next_pending(access: Access, after: Proposal | None) -> Proposal | None:
    """Of those that wait for this person: the one below it in the queue, or else the first."""
    first = partial(_first_pending, access, after.id if after else None, approvers=access.store.approvers)
    return next(iter((after and first(after.risk, after.number)) or first(None, None)), None)


@db.prepared
def _first_pending(
    access: Access, besides: str | None, risk: int | None, number: int | None, *, approvers: int
) -> QuerySet[Proposal]:
    """`approvers` is here because `left_to_others` depends on it."""
    others = pending(access).exclude(left_to_others([access])).exclude(id=besides or "")
    return (others if risk is None else others.filter(Q(risk__lt=risk) | Q(risk=risk, number__gt=number)))[:1]


@db.prepared
def _replacing(proposal_ids: Sequence[str]) -> QuerySet[Proposal]:
    return Proposal.objects.filter(replaces__in=proposal_ids).only("replaces")


def proposals_json(proposals: Sequence[Proposal]) -> list[dict[str, Any]]:
    prefetch_related_objects([proposal for proposal in proposals if proposal.decision_id], "decision")
    ids = [proposal.id for proposal in proposals]
    replaced_by = {edited.replaces_id: edited.id for chunk in db.chunks(ids) for edited in _replacing(chunk)}
    return [
        {
            "id": proposal.id,
            "number": proposal.number,
            "kind": proposal.kind,
            "state": proposal.state,
            "state_reason": proposal.state_reason,
            "comment": proposal.decision.comment if proposal.decision else "",
            "store_id": proposal.store_id,
            "replaces": proposal.replaces_id,
            "replaced_by": replaced_by.get(proposal.id),
            "title": proposal.title,
            "reason": proposal.reason,
            "grade": proposal.grade,
            "warnings": proposal.warnings,
            "changes": [
                {"path": change.path, "before": change.base, "after": change.after}
                | ({"new_path": change.new_path} if change.new_path else {})
                for change in idea.changes
            ],
            "evidence": [
                {"quote": found.quote, "speaker": found.speaker, "reported_by": found.reported_by}
                | ({"session_id": found.session_id} if found.session_id else {"path": found.path or found.source_name})
                | ({"source_id": found.source_id} if found.source_id else {})
                for found in proposal.evidence
            ],
        }
        for proposal, idea in zip(proposals, ideas_of(proposals), strict=True)
    ]
