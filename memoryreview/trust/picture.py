"""The standing of a whole store. Writes pay nothing for it: what has changed is counted when someone looks."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, F, Q, QuerySet, Sum
from django.utils import timezone

from memoryreview import db
from memoryreview.audit.models import Event
from memoryreview.review.models import WAITING, Mention
from memoryreview.stores.access import Access
from memoryreview.stores.keeping import kept
from memoryreview.stores.models import Store, Version
from memoryreview.trust.disputes import KINDS
from memoryreview.trust.models import Counted, Tally
from memoryreview.trust.rating import rate
from memoryreview.trust.standings import NEVER_REVIEWED, Standing

# One look counts this much at most, since writers wait for it.
_FILES_AT_ONCE = 1000
_BYTES_AT_ONCE = 500_000
_ON_QUOTES = set(Standing) - {Standing.AUTHORED, *NEVER_REVIEWED}


@dataclass(frozen=True)
class Share:
    standing: Standing
    passages: int
    files: int


@dataclass(frozen=True)
class Picture:
    shares: list[Share]
    """From the firmest to the weakest, without the standings that nothing has."""
    is_complete: bool
    """False while a large change is still being counted. Look again."""

    @property
    def passages(self) -> int:
        return sum(share.passages for share in self.shares)

    def files(self, standing: Standing) -> int:
        return sum(share.files for share in self.shares if share.standing == standing)


def picture(access: Access) -> Picture:
    def shares() -> list[Share]:
        sums = _tallies(access).values_list("standing").annotate(total=Sum("passages"), files=Count("*"))
        found = {standing: counts for standing, *counts in sums}
        return [Share(standing, *found[standing]) for standing in Standing if standing in found]

    if not (state := _settled(access.store)):
        with access.locked() as store:
            _count_some(store)
            state = _settled(store)
    return Picture(kept(access, "shares", state, shares) if state else shares(), bool(state))


def files_with(access: Access, standing: Standing) -> QuerySet[Tally]:
    """Those with the most such passages first."""
    return _tallies(access).filter(standing=standing).select_related("memory").order_by("-passages", "-id")


def _tallies(access: Access) -> QuerySet[Tally]:
    return Tally.objects.filter(access.scope(field="memory__path"), store=access.store)


def count_again(memory_ids: Iterable[str]) -> None:
    """For files whose standing changes while their text does not. Call it under the store's lock."""
    for chunk in db.chunks(list(memory_ids)):
        _expire(Tally.objects.filter(memory__in=chunk))


def _expire(tallies: QuerySet[Tally]) -> None:
    tallies.update(expires_at=timezone.now())


def _expiring(store: Store) -> QuerySet[Tally]:
    return Tally.objects.filter(store=store, expires_at__isnull=False)


def _settled(store: Store) -> tuple[str, datetime | None] | None:
    """What the tallies depend on: the latest event, and the next expiry. None while some are still to be counted."""
    now_at = Q(event_number=F("store__chain_length"), version_number=F("store__version_count"))
    event = Counted.objects.filter(now_at, store=store).values_list("store__chain_head", flat=True).first()
    expiry = _expiring(store).order_by("expires_at").values_list("expires_at", flat=True).first()
    return None if event is None or (expiry and expiry <= timezone.now()) else (event, expiry)


def _count_some(store: Store) -> None:
    counted = Counted.objects.filter(store=store).first() or Counted(store=store)
    _follow_review(store, counted)
    current = Version.objects.filter(memory__head=F("id")).values_list("id", "size", "number")
    newer = list(current.filter(store=store, number__gt=counted.version_number).order_by("number")[:_FILES_AT_ONCE])
    again = _expiring(store).filter(expires_at__lte=timezone.now()).values("memory__head")[:_FILES_AT_ONCE]
    waiting = [*newer, *current.filter(id__in=again)]
    taken = list(_at_once(waiting))
    _count(store, db.select(Version, f"id IN ({db.marks(taken)})", taken) if taken else [])
    is_past_newer = len(newer) <= len(taken) and len(newer) < _FILES_AT_ONCE
    counted.version_number = store.version_count if is_past_newer else waiting[len(taken) - 1][2]
    counted.event_number = store.chain_length
    counted.save()


def _follow_review(store: Store, counted: Counted) -> None:
    """A dispute begins or ends when a proposal joins or leaves the queue, and a quote's source can change or go."""
    if counted.event_number == store.chain_length:
        return
    waiting = set(store.proposals.filter(state__in=WAITING, kind__in=KINDS).values_list("id", flat=True))
    for chunk in db.chunks(list(waiting ^ set(counted.waiting))):
        paths = Mention.objects.filter(proposal__in=chunk).values("path")
        _expire(Tally.objects.filter(memory__in=store.memories.filter(path__in=paths)))
    counted.waiting = sorted(waiting)
    since = Event.objects.filter(chain_id=store.id, number__gt=counted.event_number)
    of_quotes = Q(action__contains="redact") | Q(action__startswith="session.") | Q(action__startswith="source.")
    if counted.event_number and since.filter(of_quotes).exists():
        _expire(Tally.objects.filter(store=store, standing__in=_ON_QUOTES))


def _at_once(waiting: Sequence[tuple[str, int, int]]) -> Iterator[str]:
    room = _BYTES_AT_ONCE
    for version_id, size, _ in waiting[:_FILES_AT_ONCE]:
        if room > 0:
            yield version_id
        room -= size


def _count(store: Store, heads: Sequence[Version]) -> None:
    Tally.objects.filter(memory__in=[head.memory_id for head in heads]).delete()
    live, tallies, now = [head for head in heads if head.text], [], timezone.now()
    for head, passages in zip(live, rate(store, live), strict=True):
        coming = (rated.due_at for rated in passages if rated.due_at and rated.due_at > now)
        about = {"store_id": store.id, "memory_id": head.memory_id, "expires_at": min(coming, default=None)}
        counts = Counter(rated.standing.value for rated in passages)
        tallies += [Tally(standing=standing, passages=count, **about) for standing, count in counts.items()]
    db.insert(tallies)
