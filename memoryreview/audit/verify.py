"""Checks a chain against itself and its checkpoints, and the rows that it vouches for against the chain."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

import msgspec
from django.db.models import QuerySet, TextField

from memoryreview.audit.checkpoints import Head
from memoryreview.audit.models import Chain, Event
from memoryreview.audit.seals import Seals, may_reseal
from memoryreview.audit.walk import Walk

ROWS_AT_ONCE = 20
"""One row can hold megabytes."""


def head_of(chain: Chain) -> Head:
    return Head(chain.id, chain.chain_length, chain.chain_head)


def seals_in(event: Event) -> dict[str, str] | None:
    try:
        return msgspec.json.decode(event.seals, type=dict[str, str])
    except msgspec.DecodeError:
        return None


def read_chain(chain: Chain, seals: Seals, checkpoints: Iterable[Head] = ()) -> Iterator[str]:
    """Yields its faults, and fills `seals` with what it vouches for."""
    walk = Walk(checkpoints)
    for event in Event.objects.filter(chain_id=chain.id).order_by("number").iterator(ROWS_AT_ONCE):
        yield from walk.take(event)
        if (sealed := seals_in(event)) is None:
            yield f"audit event {event.number} ({event.action}) cannot be read"
        seals.add(sealed or {}, event.number, replace=may_reseal(event.action))
    yield from walk.finish(chain.chain_length, chain.chain_head)


def chain_faults(chain: Chain, tables: Iterable[QuerySet[Any]] = (), checkpoints: Iterable[Head] = ()) -> Iterator[str]:
    """`tables` are all the sealed rows that belong to this chain."""
    with Seals() as seals:
        yield from read_chain(chain, seals, checkpoints)
        for table in tables:
            texts = {field.name for field in table.model._meta.concrete_fields if isinstance(field, TextField)}
            for row in table.defer(*texts - set(table.model.sealed_fields)).iterator(ROWS_AT_ONCE):
                seal, number = seals.pop(row.id)
                if not number:
                    yield f"{row} is in no audit event"
                elif seal != row.seal():
                    yield f"{row} was altered after audit event {number}"
        yield from (f"{row_id}, written by audit event {number}, is missing" for row_id, number in seals.left())


def recent_faults(chain: Chain, count: int) -> Iterator[str]:
    """Of its last events alone, which takes the same time on any chain."""
    start = max(chain.chain_length - count, 0)
    events = Event.objects.filter(chain_id=chain.id, number__gte=start).order_by("number")
    walk = Walk(number=start)
    for event in events.iterator(ROWS_AT_ONCE):
        if event.number == start:
            walk.head = event.hash
        else:
            yield from walk.take(event)
    yield from walk.finish(chain.chain_length, chain.chain_head)


def unknown_chains(known: Collection[str], checkpoints: Iterable[Head] = ()) -> Iterator[str]:
    with_events = set(Event.objects.values_list("chain_id", flat=True).distinct())
    for chain_id in sorted(with_events.difference(known)):
        yield f"{chain_id} has audit events, but its own row is missing"
    for chain_id in sorted({head.chain for head in checkpoints}.difference(known, with_events)):
        yield f"{chain_id} is in the checkpoint, but there is no such chain here"
