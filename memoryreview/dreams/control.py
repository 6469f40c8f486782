"""Starts, finds, cancels and archives dreams."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from memoryreview import db
from memoryreview.audit.actors import Actor
from memoryreview.audit.chain import locked, record
from memoryreview.audit.models import by
from memoryreview.dreams.models import Dream, Mode
from memoryreview.dreams.policy import policy_of
from memoryreview.errors import Forbidden, Invalid, NotFound, TooMany
from memoryreview.jobs.broker import announce
from memoryreview.jobs.leases import cancel
from memoryreview.jobs.models import ACTIVE, Status
from memoryreview.review.deciders import decidable
from memoryreview.review.models import State
from memoryreview.stores.access import Access, Right, accesses, visible_stores
from memoryreview.stores.models import Store
from memoryreview.text.content import check_label, check_text
from memoryreview.transcripts.sessions import quotable_sessions

MAX_INSTRUCTIONS = 4096
MAX_QUEUED = 200


def _readable(access: Access) -> Q:
    """A dream is about the whole store, so anyone limited to a prefix sees only their own."""
    return Q(store=access.store) if access.allows(Right.READ) else Q(store=access.store, actor_id=access.actor.id)


def visible_dreams(access: Access) -> QuerySet[Dream]:
    return Dream.objects.filter(_readable(access)).order_by("-created_at")


def dreams_everywhere(actor: Actor) -> QuerySet[Dream]:
    if actor.is_admin:
        return Dream.objects.all()
    opened = accesses(actor, visible_stores(actor))
    whole = [access.store.id for access in opened if access.allows(Right.READ)]
    return Dream.objects.filter(Q(store__in=whole) | Q(actor_id=actor.id))


def open_dream(actor: Actor, dream_id: str) -> Dream:
    check_text(dream_id, "The dream's id")
    if dream := dreams_everywhere(actor).filter(id=dream_id).first():
        return dream
    raise NotFound("There is no such dream.")


def dreamable_stores(actor: Actor) -> list[Access]:
    """Output stores are left out: they are copies of others."""
    stores = visible_stores(actor).filter(archived_at=None, copied_from=None).order_by("name")
    return [access for access in accesses(actor, stores) if access.allows(Right.DECIDE)]


def start_dream(access: Access, session_ids: Sequence[str] | None = None, instructions: str = "") -> Dream:
    """Over the chosen sessions, or else whatever is unread. Returns the same dream if it is under way already."""
    access.require(Right.DECIDE)
    check_label(instructions, "The instructions", MAX_INSTRUCTIONS)
    if session_ids is not None:
        return _queue(access, session_ids=_chosen(access, session_ids), instructions=instructions)
    return start_in_mode(access, Mode.LEARN, instructions=instructions)


def start_in_mode(access: Access, mode: Mode, paths: list[str] | None = None, instructions: str = "") -> Dream:
    """Returns the same dream if it is under way already."""
    access.require(Right.DECIDE)
    with access.locked() as store:
        alike = store.dreams.filter(status__in=ACTIVE, mode=mode, session_ids__isnull=True, instructions=instructions)
        same = next((dream for dream in alike if dream.paths == paths), None)
        return same or _queue(access, mode=mode, paths=paths, instructions=instructions)


def start_dream_with_output(access: Access, session_ids: Sequence[str], model: str, instructions: str) -> Dream:
    """Over chosen sessions and the files in the starter's reach. It also yields a copy with its proposals applied."""
    if not access.prefixes(Right.PROPOSE):
        raise Forbidden("A dream proposes changes, and you may not propose in this store.")
    check_label(model, "The model's id", 256)
    check_label(instructions, "The instructions", MAX_INSTRUCTIONS)
    chosen = _chosen(access, session_ids)
    return _queue(access, session_ids=chosen, model=model, instructions=instructions, wants_output=True)


def send_back(access: Access, proposal_id: str, comment: str) -> Dream:
    """Has Claude redo one proposal as the comment asks. The proposal stays in the queue until then."""
    check_label(comment, "The comment", MAX_INSTRUCTIONS)
    with access.locked() as store:
        proposal = decidable(access, proposal_id)
        if not policy_of(store).model_allowed:
            raise Invalid("Revising takes Claude, and this store's owner has not allowed it.")
        if proposal.state != State.PENDING or not comment.strip():
            raise Invalid("Only an undecided proposal can be sent back, with a comment that says what to change.")
        quoted = sorted({found.session_id for found in proposal.evidence if found.session_id})
        under_way = proposal.revisions.filter(status__in=ACTIVE).first()
        return under_way or _queue(access, revises=proposal, session_ids=quoted, instructions=comment)


def _chosen(access: Access, session_ids: Sequence[str]) -> list[str]:
    check_text("".join(session_ids), "A session's id")
    found = quotable_sessions(access).filter(id__in=session_ids).values_list("id", flat=True)
    if missing := sorted(set(session_ids) - set(found)):
        access.require(Right.TRANSCRIPTS)
        raise Invalid(f"This store has no session {missing[0][:100]!r}. Report it first, with POST /api/sessions.")
    return sorted(set(session_ids))


def _queue(access: Access, **options: Any) -> Dream:
    with access.locked() as store:
        if store.archived_at:
            raise Invalid("This store is archived, so it takes no new dreams.")
        if store.dreams.filter(status__in=ACTIVE).count() >= MAX_QUEUED:
            raise TooMany(f"{MAX_QUEUED} dreams are waiting on this store already.")
        dream = Dream.objects.create(
            id=db.new_id("drm"), kind=Dream.KIND, lane=f"dream {store.id}", store=store, **options, **by(access.actor)
        )
        record(store, access.actor, "dream.started", dream=dream.id)
        announce(dream)
    return dream


def cancel_dream(actor: Actor, dream: Dream) -> Dream:
    """Cancelling twice is fine; a dream that has completed or failed is past it."""
    _require_control(actor, dream)
    with locked(Store, dream.store_id) as store:
        if cancel(dream):
            record(store, actor, "dream.canceled", dream=dream.id)
    dream.refresh_from_db()
    if dream.status != Status.CANCELED:
        raise Invalid(f"This dream has {dream.status}, so it cannot be canceled.")
    return dream


def archive_dream(actor: Actor, dream: Dream) -> Dream:
    """Hides it from default lists, for good. Its proposals and its output store stay."""
    _require_control(actor, dream)
    with locked(Store, dream.store_id) as store:
        dream.refresh_from_db()
        if dream.active:
            raise Invalid(f"This dream is {dream.status}. Cancel it, or wait for it to end.")
        if not dream.archived_at:
            dream.archived_at = timezone.now()
            dream.save(update_fields=["archived_at"])
            record(store, actor, "dream.archived", dream=dream.id)
    return dream


def _require_control(actor: Actor, dream: Dream) -> None:
    decides = any(access.allows(Right.DECIDE) for access in accesses(actor, [dream.store]))
    if not (decides or actor.is_admin or dream.actor_id == actor.id):
        raise Forbidden("Only whoever started a dream, or a reviewer of its store, can cancel or archive it.")
