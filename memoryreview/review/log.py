"""Reads a chain from start to end for an export, a little at a time and with no transaction left open between."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import accumulate
from typing import Any

import msgspec
from django.db.models import QuerySet
from django.db.models.functions import Length

from memoryreview import db
from memoryreview.audit.exports import VERSION_PREFIX, File, Line
from memoryreview.audit.models import Attributed, Chain, Event
from memoryreview.audit.verify import seals_in
from memoryreview.review.models import Comment, Decision, Proposal
from memoryreview.review.queue import visible_proposals
from memoryreview.stores.access import Access, Right
from memoryreview.stores.models import Version

_EVENTS_AT_ONCE = 500
_SEAL_CHARACTERS_AT_ONCE = 100_000


def batches(chain: Chain) -> Iterator[tuple[list[Event], int]]:
    """Each with the chain's length. It goes on to the end as it is by then, so a redaction meanwhile is in it."""
    events, after = Event.objects.filter(chain_id=chain.id).order_by("number"), 0
    while sizes := list(events.filter(number__gt=after).values_list(Length("seals"))[:_EVENTS_AT_ONCE]):
        fitting = sum(total <= _SEAL_CHARACTERS_AT_ONCE for total in accumulate(size for (size,) in sizes))
        batch = list(events.filter(number__gt=after)[: fitting or 1])
        yield batch, type(chain)._base_manager.values_list("chain_length", flat=True).get(id=chain.id)
        after = batch[-1].number


def json_lines(chain: Chain) -> Iterator[bytes]:
    """`chain` is what `store_chain` or `people_chain` gave."""
    versions = Version.objects.values(*File.__struct_fields__)
    for events, length in batches(chain):
        sealed = [seals_in(event) or {} for event in events]
        ids = [row_id for seals in sealed for row_id in seals if row_id.startswith(VERSION_PREFIX)]
        files = {row["id"]: File(**_spelled(row)) for row in _among(versions, ids)}
        lines = (
            Line(
                **_spelled({field.name: getattr(event, field.name) for field in Attributed._meta.fields}),
                chain=event.chain_id,
                number=event.number,
                of=length,
                action=event.action,
                details=details_of(event),
                seals=seals,
                files=[files[row_id] for row_id in seals if row_id in files],
                hash=event.hash,
            )
            for event, seals in zip(events, sealed, strict=True)
        )
        yield msgspec.json.Encoder().encode_lines(lines)


def _spelled(row: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: value.astimezone(UTC).isoformat(timespec="microseconds") if isinstance(value, datetime) else value
        for name, value in row.items()
    }


def details_of(event: Event) -> dict[str, Any]:
    """An event that was tampered with is still exported."""
    with suppress(ValueError):
        if isinstance(details := json.loads(event.details), dict):
            return details
    return {"unreadable": event.details}


@dataclass(frozen=True)
class Subject:
    """One thing that an event was about."""

    path: str = ""
    change: str = ""
    proposal: str = ""
    comment: str = ""


def subjects(access: Access, events: Sequence[Event]) -> list[list[Subject]]:
    """For each event, the files, proposals and comments that the reader may see."""
    named = [[*(seals_in(event) or {}), *_ids_in(details_of(event))] for event in events]
    ids = {row_id for row_ids in named for row_id in row_ids}
    found: dict[str, list[Subject]] = defaultdict(list)
    # By id alone: given the store as well, SQLite may walk all its rows for each batch.
    versions = Version.objects.values_list("id", "store", "path", "operation", "previous__path")
    for row_id, store_id, path, operation, before in _among(versions, ids):
        if store_id == access.store.id and access.allows(Right.READ, path or "/"):
            moved = path and before and before != path and access.allows(Right.READ, before)
            found[row_id].append(Subject(path or "(redacted)", f"moved from {before}" if moved else operation))
    remarks = {
        row_id: (proposal_id, text)
        for table, column in ((Decision.objects, "comment"), (Comment.objects, "text"))
        for row_id, proposal_id, text in _among(table.values_list("id", "proposal", column), ids)
    }
    proposals = Proposal.objects.all() if access.allows(Right.READ) else visible_proposals(access)
    proposal_ids = {row_id for row_id in ids if row_id.startswith("prop_")} | {about for about, _ in remarks.values()}
    for proposal in _among(proposals.only("store", "number", "title", "change_data"), proposal_ids):
        if proposal.store_id == access.store.id:
            title = f"#{proposal.number} {proposal.title}"
            found[proposal.id] = [Subject(path, "", title) for path in proposal.changed_paths or [""]]
    for row_id, (proposal_id, text) in remarks.items():
        found[row_id] = [Subject(about.path, "", about.proposal, text) for about in found[proposal_id]]

    def of_event(row_ids: list[str]) -> list[Subject]:
        remarked = {remarks[row_id][0] for row_id in row_ids if row_id in remarks}
        return [about for row_id in dict.fromkeys(row_ids) if row_id not in remarked for about in found[row_id]]

    return list(map(of_event, named))


def _ids_in(details: dict[str, Any]) -> list[str]:
    values = (details.get(name) for name in ("version", "proposal", "proposals"))
    return [
        item for value in values for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)
    ]


def _among(rows: QuerySet[Any, Any], ids: Collection[str]) -> Iterator[Any]:
    return (row for chunk in db.chunks(list(ids)) for row in rows.filter(id__in=chunk).order_by())
