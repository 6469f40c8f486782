"""What a channel has yet to hear: counts and links, and of all that is in a store only its name."""

import re
from collections import Counter
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import Count, Max, QuerySet
from django.urls import reverse
from django.utils import timezone

from memoryreview.audit.actors import Actor
from memoryreview.audit.models import digest
from memoryreview.dreams.models import Dream
from memoryreview.jobs.models import Status
from memoryreview.notices.models import Channel
from memoryreview.review.models import Proposal, State
from memoryreview.review.queue import left_to_others, proposals_in
from memoryreview.stores.access import Access, Right, accesses, visible_stores
from memoryreview.text.counting import counted

# Longer than the slowest pace, so that no failure falls between two messages.
_FAILURES_KEPT = timedelta(days=14)
_STORES_NAMED = 15


@dataclass(frozen=True)
class Message:
    id: str
    """The same when the same is sent again."""
    type: str
    title: str
    body: str
    data: dict[str, Any]


@dataclass(frozen=True)
class _Counts:
    store_id: str
    store_name: str
    proposals_waiting: int
    review_url: str
    dreams_failed: int
    dreams_url: str


@dataclass(frozen=True)
class News:
    message: Message
    told_proposals: dict[str, int]
    told_dreams: list[str]


def reviewed_by(actor: Actor, store_id: str | None = None) -> list[Access]:
    stores = visible_stores(actor).filter(archived_at=None).order_by("name", "id")
    found = accesses(actor, stores.filter(id=store_id) if store_id else stores)
    return [access for access in found if access.prefixes(Right.DECIDE)]


def link(channel: Channel, name: str, *arguments: str) -> str:
    return (settings.PUBLIC_URL or channel.origin) + reverse(name, args=arguments)


def news_for(channel: Channel) -> News | None:
    """None unless a proposal has come, or a dream has failed, since its last message."""
    reviewed = reviewed_by(channel.person.actor, channel.store_id)
    whole = {access.store.id for access in reviewed if access.allows(Right.READ)}
    waiting = _waiting(proposals_in(reviewed).exclude(left_to_others(reviewed)))
    since = max(channel.created_at, timezone.now() - _FAILURES_KEPT)
    ended = Dream.objects.filter(status=Status.FAILED, ended_at__gte=since, store__in=whole)
    failed = dict(ended.values_list("id", "store"))
    failures = Counter(failed[dream] for dream in failed.keys() - channel.told_dreams)
    told = channel.told_proposals
    newer = {store: newest for store, (_, newest) in waiting.items() if newest > told.get(store, 0)}
    if not (newer or failures):
        return None
    counts = [
        _Counts(
            store.id,
            store.name,
            waiting.get(store.id, (0, 0))[0],
            link(channel, "review", store.id),
            failures[store.id],
            link(channel, "dreams", store.id),
        )
        for store in (access.store for access in reviewed)
        if store.id in waiting or store.id in failures
    ]
    message_id = "msg_" + digest(channel.id, told | newer, sorted(failed))[:32]
    return News(_message(channel, message_id, counts), told | newer, sorted(failed))


def _waiting(proposals: QuerySet[Proposal]) -> dict[str, tuple[int, int]]:
    """By store: how many, and the newest one's number. Numbers, unlike times, are given out in commit order."""
    rows = proposals.filter(state=State.PENDING).values_list("store").annotate(Count("number"), Max("number"))
    return {store: (count, newest) for store, count, newest in rows}


def _message(channel: Channel, message_id: str, counts: list[_Counts]) -> Message:
    lines = []
    for store in counts[:_STORES_NAMED]:
        # A chat would read some characters as markup, a link or a call to everyone.
        name = re.sub(r"[^\w-]+", " ", store.store_name).strip()[:60] or store.store_id
        if store.proposals_waiting:
            lines.append(f"{name}: {_summary(store.proposals_waiting, 0)}\n{store.review_url}")
        if store.dreams_failed:
            lines.append(f"{name}: {_summary(0, store.dreams_failed)}\n{store.dreams_url}")
    if len(counts) > _STORES_NAMED:
        lines.append(f"And in {len(counts) - _STORES_NAMED:,} more:\n{link(channel, 'home')}")
    title = _summary(sum(store.proposals_waiting for store in counts), sum(store.dreams_failed for store in counts))
    return Message(message_id, "review.digest", title, "\n\n".join(lines), {"stores": list(map(asdict, counts))})


def _summary(waiting: int, failed: int) -> str:
    parts = [
        f"{waiting:,} {'proposal awaits' if waiting == 1 else 'proposals await'} review" * bool(waiting),
        f"{counted(failed, 'dream')} failed" * bool(failed),
    ]
    return ", ".join(filter(None, parts))
