"""Changes from a linked place: live at once, without review, and listed until someone keeps or restores them."""

from collections import Counter
from collections.abc import Sequence

from django.db.models import QuerySet

from memoryreview import db
from memoryreview.audit.chain import record
from memoryreview.errors import NotFound
from memoryreview.mirrors.models import OutsideChange
from memoryreview.review.deciders import require_decider
from memoryreview.review.undoing.carrying import carry_out
from memoryreview.review.undoing.plans import revert_version
from memoryreview.stores.access import Access, Right
from memoryreview.stores.commit import Commit, commit
from memoryreview.stores.models import Cause, Version
from memoryreview.stores.writes import Write


def commit_from_outside(access: Access, writes: Sequence[Write]) -> Commit:
    with access.locked() as store:
        done = commit(access, writes, Cause.SYNC)
        db.insert([OutsideChange(version_id=v.id, store_id=store.id, lost_lines=_lost_lines(v)) for v in done.versions])
    return done


def _lost_lines(version: Version) -> int:
    before = version.previous.content if version.previous else ""
    return (Counter(before.splitlines()) - Counter(version.content.splitlines())).total()


def unseen_changes(access: Access) -> QuerySet[OutsideChange]:
    """Large deletions first."""
    changes = OutsideChange.objects.filter(access.scope(field="version__path"), store=access.store)
    return changes.order_by("-lost_lines", "pk")


def settle(access: Access, version_id: str, *, restore: bool) -> Version:
    """Keeps the change, or undoes it with a new version. Edits made since then stay. Where two must approve,
    the undoing is proposed.
    """
    require_decider(access)
    with access.locked() as store:
        if not (change := unseen_changes(access).select_related("version__previous").filter(pk=version_id).first()):
            raise NotFound("Someone has dealt with that change already.")
        version = change.version
        access.require(Right.DECIDE, version.path)
        if restore:
            undo = revert_version(access, version)
            if undo.writes:
                carry_out(access, lambda: undo, undo.digest)
        change.delete()
        record(store, access.actor, "change.restored" if restore else "change.kept", version=version.id)
    return version
