"""Starts the dreams that stores have asked for: every so often, or after so many new sessions."""

import logging
from datetime import datetime, timedelta

from django.db.models import Max, Q
from django.utils import timezone

from memoryreview.audit.actors import SCHEDULE
from memoryreview.dreams.control import start_dream
from memoryreview.dreams.models import Mode, Policy
from memoryreview.dreams.policy import lenders
from memoryreview.errors import Refusal
from memoryreview.stores.access import open_store
from memoryreview.transcripts.models import Session

OVERDUE = timedelta(minutes=5)

logger = logging.getLogger(__name__)


def _last_start(policy: Policy) -> datetime | None:
    """A failed dream counts, so that a fault is not retried in a loop."""
    general = policy.store.dreams.filter(mode=Mode.LEARN, session_ids__isnull=True)
    last: datetime | None = general.aggregate(at=Max("created_at"))["at"]
    return last


def next_dream_at(policy: Policy) -> datetime | None:
    if not policy.every_hours or policy.store.archived_at:
        return None
    last = _last_start(policy)
    return max(last + timedelta(hours=policy.every_hours), policy.changed_at) if last else policy.changed_at


def _is_due(policy: Policy) -> bool:
    if (at := next_dream_at(policy)) and at <= timezone.now():
        return True
    sessions = Session.objects.filter(store__in=[policy.store_id, *lenders(policy.store)])
    new = sessions.filter(created_at__gt=last) if (last := _last_start(policy)) else sessions
    return 0 < policy.after_sessions <= new.count()


def start_due_dreams() -> None:
    asked = Policy.objects.filter(Q(every_hours__gt=0) | Q(after_sessions__gt=0)).select_related("store")
    for policy in filter(_is_due, asked.filter(store__archived_at=None, store__deleted_at=None)):
        try:
            with (access := open_store(SCHEDULE, policy.store_id)).locked():
                # Another worker may have started it meanwhile.
                if _is_due(policy):
                    start_dream(access)
        except Refusal as refusal:
            logger.warning("No scheduled dream for %s: %s", policy.store_id, refusal)
