from collections.abc import Sequence

from django.utils import timezone

from memoryreview import db
from memoryreview.stores.access import Access, Right
from memoryreview.stores.commit import commit
from memoryreview.stores.manage import new_store
from memoryreview.stores.models import Cause, Store
from memoryreview.stores.writes import Write


def copy_store(source: Access, files: Sequence[Write], for_actor_id: str) -> Store:
    """A new store that holds these files. The right to write is made here, and reaches that store alone."""
    original = source.store
    with db.writing():
        store = new_store(
            source.actor,
            name=f"{original.name[:200]} (dream output, {timezone.now():%Y-%m-%d %H:%M:%S})",
            description=original.description,
            copied_from=original,
            copied_for=for_actor_id,
        )
        commit(Access(source.actor, store, (("/", frozenset({Right.WRITE})),)), files, Cause.COPY)
    return store
