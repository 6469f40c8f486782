from graphlib import TopologicalSorter

from django.db.models import Model
from django.utils import timezone

from memoryreview.accounts.people import require_admin
from memoryreview.audit.models import Sealed
from memoryreview.dreams.models import STORE_UNAVAILABLE, Spend
from memoryreview.jobs.models import ACTIVE, Job
from memoryreview.redaction.erasing import change_invitations, erasing, stop_dreams, stop_jobs
from memoryreview.redaction.traces import clear_traces
from memoryreview.review.models import OPEN, State
from memoryreview.stores import search_index
from memoryreview.stores.access import Access
from memoryreview.stores.belonging import references, rows_of, store_tables
from memoryreview.stores.models import Store
from memoryreview.text.redacting import MARK


def delete_store(access: Access) -> None:
    """Erases every text in it. What stays is who did what and when, and that still verifies."""
    require_admin(access.actor)
    with erasing(access) as eraser:
        store = eraser.store
        cut_short = list(store.dreams.filter(status__in=ACTIVE).values_list("id", flat=True))
        stop_dreams(store, STORE_UNAVAILABLE)
        stop_jobs(store, STORE_UNAVAILABLE)
        change_invitations(store, lambda _: f"/{MARK}/")
        kept = _kept_tables()
        for model in _dependents_first([model for model in store_tables() if model not in kept]):
            rows_of(model, store).delete()
            # Such as an offer of sessions that another store made to this one.
            for key in references(model):
                if key.related_model is Store and key.name != "store":
                    model._base_manager.filter(**{key.name: store}).delete()
        for model in kept:
            eraser.empty(rows_of(model, store))
        Job.objects.filter(id__in=cut_short).update(error=STORE_UNAVAILABLE)
        store.proposals.filter(state__in=OPEN).update(state=State.STALE, state_changed_at=timezone.now())
        search_index.remove_store(store)
        eraser.record("rows.redacted", count=eraser.row_count)
        store.memory_count, store.deleted_at = 0, timezone.now()
        eraser.record("store.deleted")
    clear_traces()


def _kept_tables() -> list[type[Model]]:
    """History and what it refers to. These rows lose their text; all others go."""
    kept: list[type[Model]] = [model for model in store_tables() if issubclass(model, Sealed | Job | Spend)]
    for model in kept:
        kept += {key.related_model for key in references(model)}.intersection(store_tables()).difference(kept)
    return kept


def _dependents_first(models: list[type[Model]]) -> list[type[Model]]:
    needs = {model: {key.related_model for key in references(model)}.intersection(models) - {model} for model in models}
    return list(TopologicalSorter(needs).static_order())[::-1]
