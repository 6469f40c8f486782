"""An old transcript cannot vouch for a fact that changes, so an owner can say how long a file keeps, and confirm it."""

from django.utils import timezone

from memoryreview.audit.chain import record
from memoryreview.errors import Conflict, Invalid
from memoryreview.stores.access import Access, Right
from memoryreview.stores.browse import read_file
from memoryreview.stores.models import Version
from memoryreview.trust.models import Recheck
from memoryreview.trust.picture import count_again

MAX_DAYS = 3650


def set_interval(access: Access, path: str, days: int) -> None:
    """0 takes the interval away."""
    with access.locked() as store:
        head = _owned(access, path)
        if not 0 <= days <= MAX_DAYS:
            raise Invalid(f"A re-check interval is up to {MAX_DAYS:,} days, or 0 for none.")
        _save(head, days=days)
        record(store, access.actor, "recheck.set" if days else "recheck.removed", memory=head.memory_id, days=days)


def confirm(access: Access, path: str, version_id: str) -> None:
    """Vouches for the version that was shown. It counts as a review of its lines, and settles no dispute."""
    with access.locked() as store:
        head = _owned(access, path)
        access.require(Right.DECIDE, path)
        if head.id != version_id:
            raise Conflict(f"{head.actor_name} has changed this file since you opened it. Read it again, then confirm.")
        _save(head, confirmed_number=head.number, confirmed_at=timezone.now(), confirmed_by=access.actor.name)
        record(store, access.actor, "file.confirmed", memory=head.memory_id, version=head.id)


def _owned(access: Access, path: str) -> Version:
    head = read_file(access, path)
    access.require(Right.MANAGE, path)
    if access.store.archived_at:
        raise Invalid("This store is archived.")
    return head


def _save(head: Version, **values: object) -> None:
    Recheck.objects.update_or_create(memory_id=head.memory_id, defaults=values)
    count_again([head.memory_id])
