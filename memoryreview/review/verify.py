"""Checks every chain, and everything that the chains vouch for."""

from collections.abc import Iterator

from memoryreview import db
from memoryreview.accounts.models import AccountsChain
from memoryreview.accounts.people import require_admin
from memoryreview.audit.actors import Actor
from memoryreview.audit.verify import chain_faults, unknown_chains
from memoryreview.review.models import Decision
from memoryreview.stores.models import Store
from memoryreview.stores.verify import content_faults


def verify_all(actor: Actor) -> list[str]:
    """Each fault names its place. None means that all is as it was recorded."""
    require_admin(actor)
    with db.reading():
        stores, accounts = list(Store.objects.order_by("id")), list(AccountsChain.objects.all())
        return [
            *(f"{store}: {fault}" for store in stores for fault in _store_faults(store)),
            *(f"accounts: {fault}" for chain in accounts for fault in chain_faults(chain)),
            *unknown_chains({chain.id for chain in (*stores, *accounts)}),
        ]


def _store_faults(store: Store) -> Iterator[str]:
    decisions = Decision.objects.filter(proposal__store=store)
    sealed = [store.versions.defer("content"), store.changesets.all(), store.proposals.all(), decisions]
    yield from chain_faults(store, sealed)
    yield from content_faults(store)
