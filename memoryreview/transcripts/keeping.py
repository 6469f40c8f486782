"""Which sessions are kept, and which are dreamt on. Quotes in proposals are copies, and outlive their session."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from memoryreview.audit.actors import SCHEDULE
from memoryreview.audit.chain import record
from memoryreview.errors import Invalid
from memoryreview.stores.access import Access, Right, accesses
from memoryreview.stores.models import Store
from memoryreview.transcripts.models import Message, Session

MAX_DAYS = 36_500
_DELETED_AT_ONCE = 200


def exclude_session(access: Access, session: Session, excluded: bool) -> None:
    access.require(Right.MANAGE)
    with access.locked() as store:
        store.sessions.filter(id=session.id).update(excluded=excluded)
        record(store, access.actor, "session.excluded" if excluded else "session.included", session=session.id)


def delete_sessions(access: Access, session_ids: Sequence[str]) -> None:
    access.require(Right.MANAGE)
    with access.locked() as store:
        sessions = store.sessions.filter(id__in=session_ids)
        # Their keys stay, so that a copy of the transcript does not bring them back.
        Message.objects.filter(session__in=sessions).update(content="", input=None, name="", timestamp=None)
        sessions.update(title="", message_count=0, deleted_at=timezone.now())
        record(store, access.actor, "sessions.deleted", sessions=list(session_ids))


def keep_sessions_for(access: Access, days: int) -> None:
    """Counted from when a session last grew here. 0 keeps them for good."""
    access.require(Right.MANAGE)
    if not 0 <= days <= MAX_DAYS:
        raise Invalid(f"Sessions can be kept for up to {MAX_DAYS:,} days, or 0 for good.")
    with access.locked() as store:
        store.keep_sessions_days = days
        record(store, access.actor, "store.configured", keep_sessions_days=days)


def delete_expired_sessions() -> None:
    for access in accesses(SCHEDULE, Store.objects.filter(keep_sessions_days__gt=0)):
        oldest = timezone.now() - timedelta(days=access.store.keep_sessions_days)
        expired = access.store.sessions.filter(deleted_at=None, grown_at__lt=oldest).values_list("id", flat=True)
        if session_ids := list(expired[:_DELETED_AT_ONCE]):
            delete_sessions(access, session_ids)
