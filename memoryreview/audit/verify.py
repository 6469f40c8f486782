"""Checks a chain against itself, and the rows that it vouches for against the chain."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import QuerySet

from memoryreview.audit.models import Chain, Event


def chain_faults(chain: Chain, tables: Sequence[QuerySet[Any]] = ()) -> Iterator[str]:
    """`tables` are all the sealed rows that belong to this chain."""
    seals: dict[str, tuple[str, int]] = {}
    number, head = 0, ""
    for event in Event.objects.filter(chain_id=chain.id).order_by("number").iterator():
        if event.number != number + 1:
            yield _missing(number + 1, event.number - 1)
        elif event.hash != event.hash_after(head):
            yield f"audit event {event.number} ({event.action}) was altered"
        number, head = event.number, event.hash
        try:
            seals.update({row: (seal, number) for row, seal in json.loads(event.seals).items()})
        except (ValueError, AttributeError):
            yield f"audit event {number} ({event.action}) cannot be read"
    if number < chain.chain_length:
        yield _missing(number + 1, chain.chain_length)
    elif (number, head) != (chain.chain_length, chain.chain_head):
        yield f"the chain's head does not match its last audit event, {number}"

    for table in tables:
        for row in table.iterator():
            seal, number = seals.pop(row.id, (None, 0))
            if seal is None:
                yield f"{row} is in no audit event"
            elif seal != row.seal():
                yield f"{row} was altered after audit event {number}"
    for row_id, (_, number) in seals.items():
        yield f"{row_id}, written by audit event {number}, is missing"


def _missing(first: int, last: int) -> str:
    return f"audit event {first} is missing" if first == last else f"audit events {first} to {last} are missing"


def unknown_chains(known: set[str]) -> Iterator[str]:
    for chain_id in sorted(set(Event.objects.values_list("chain_id", flat=True).distinct()) - known):
        yield f"{chain_id} has audit events, but its own row is missing"
