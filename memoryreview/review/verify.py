"""Checks chains, and everything that they vouch for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from django.apps import apps

from memoryreview import db
from memoryreview.accounts.models import AccountsChain
from memoryreview.accounts.people import require_admin
from memoryreview.audit.actors import Actor
from memoryreview.audit.checkpoints import Checkpoint, Head
from memoryreview.audit.exports import MAX_FAULTS
from memoryreview.audit.models import Chain, Sealed
from memoryreview.audit.verify import chain_faults, head_of, recent_faults, unknown_chains
from memoryreview.errors import NotFound
from memoryreview.stores.access import Access, Right, find_store
from memoryreview.stores.belonging import rows_of, store_tables
from memoryreview.stores.models import Store
from memoryreview.stores.verify import content_faults

QUICK_RECORDS = 1000
RECENT_EVENTS = 100


def verify_all(actor: Actor, checkpoints: Sequence[Checkpoint] = ()) -> list[str]:
    """Each fault names its place. None means that all is as it was recorded."""
    require_admin(actor)
    heads = [head for checkpoint in checkpoints for head in checkpoint.heads]
    with db.reading():
        chains = _every_chain()
        return [
            *(
                f"{chain if isinstance(chain, Store) else chain.id}: {fault}"
                for chain in chains
                for fault in islice(_faults(chain, [head for head in heads if head.chain == chain.id]), MAX_FAULTS)
            ),
            *unknown_chains({chain.id for chain in chains}, heads),
        ]


def checkpoint_of_all(actor: Actor) -> Checkpoint:
    require_admin(actor)
    if heads := [head_of(chain) for chain in _every_chain() if chain.chain_length]:
        return Checkpoint.of(heads)
    raise NotFound("Nothing has been recorded yet.")


def _every_chain() -> list[Chain]:
    return [*Store.objects.order_by("id"), *AccountsChain.objects.all()]


def store_chain(access: Access) -> Store:
    """Its events, and even their number, tell of every folder."""
    access.require(Right.READ)
    return access.store


def audited_store(actor: Actor, name_or_id: str) -> Access:
    """An admin can also read the trail of a store that was deleted."""
    if actor.is_admin and name_or_id.isascii() and (store := Store.objects.filter(id=name_or_id).first()):
        return Access(actor, store, (("/", frozenset({Right.READ})),))
    return find_store(actor, name_or_id)


def people_chain(actor: Actor) -> AccountsChain:
    require_admin(actor)
    if chain := AccountsChain.objects.filter(chain_length__gt=0).first():
        return chain
    raise NotFound("No person or key has been added yet.")


@dataclass(frozen=True)
class Proof:
    chain: Chain
    """As it stood when it was checked."""
    faults: list[str]
    is_complete: bool
    """If not, only the last `RECENT_EVENTS` were checked."""


def record_count(chain: Chain) -> int:
    return chain.chain_length + (chain.version_count + chain.proposal_count if isinstance(chain, Store) else 0)


def prove(chain: Chain, checkpoints: Sequence[Checkpoint] = (), *, quickly: bool = False) -> Proof:
    """`chain` is what `store_chain` or `people_chain` gave."""
    heads = [head for checkpoint in checkpoints for head in checkpoint.heads_for(chain.id)]
    with db.reading():
        chain = type(chain)._base_manager.get(id=chain.id)
        is_complete = not quickly or record_count(chain) <= QUICK_RECORDS
        faults = list(islice(_faults(chain, heads) if is_complete else recent_faults(chain, RECENT_EVENTS), MAX_FAULTS))
    return Proof(chain, faults, is_complete)


def _faults(chain: Chain, heads: Sequence[Head]) -> Iterator[str]:
    sealed = [model for model in apps.get_models() if issubclass(model, Sealed)]
    if isinstance(chain, Store):
        yield from chain_faults(chain, [rows_of(model, chain) for model in sealed if model in store_tables()], heads)
        yield from content_faults(chain)
    else:
        yield from chain_faults(chain, [m._base_manager.all() for m in sealed if m not in store_tables()], heads)
