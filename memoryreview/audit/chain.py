"""Appends to a hash chain, under its lock."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar, cast

from django.db import connection

from memoryreview import db
from memoryreview.audit.actors import Actor
from memoryreview.audit.hashing import canonical
from memoryreview.audit.models import Chain, Event, Sealed, by

C = TypeVar("C", bound=Chain)
_held: ContextVar[Mapping[str, Chain] | None] = ContextVar("held_chains", default=None)


@contextmanager
def locked(model: type[C], chain_id: str) -> Iterator[C]:
    """A transaction that has the chain to itself. Nested calls join it and share one row, which is saved at the end.

    Assign to the row's fields: a list or dict changed in place would not be noticed.
    """
    held = _held.get() or {}
    if chain_id in held:
        yield cast(C, held[chain_id])
        return
    with db.writing():
        (chain,) = db.select(model, "id = %s" + " FOR NO KEY UPDATE" * (connection.vendor != "sqlite"), [chain_id])
        loaded = dict(vars(chain))
        token = _held.set({**held, chain_id: chain})
        try:
            yield chain
        finally:
            _held.reset(token)
        if changed := [name for name, value in loaded.items() if getattr(chain, name) != value]:
            db.update([chain], *changed)


def record(chain: Chain, actor: Actor, action: str, rows: Iterable[Sealed] = (), **details: object) -> None:
    """`chain` is the row that `locked` gave."""
    record_seals(chain, actor, action, {row.id: row.seal() for row in rows}, details)


def record_seals(chain: Chain, actor: Actor, action: str, seals: Mapping[str, str], details: object) -> None:
    chain.chain_length += 1
    event = Event(
        chain_id=chain.id,
        number=chain.chain_length,
        action=action,
        details=canonical(details),
        seals=canonical(seals),
        **by(actor),
    )
    chain.chain_head = event.hash = event.hash_after(chain.chain_head)
    db.insert([event])
