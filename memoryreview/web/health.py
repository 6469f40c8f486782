"""The charts on a store's front page. Each reads a bounded sample, so the page is as quick on a large store."""

from collections import Counter
from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.db.models import Count, F, Q, Sum
from django.db.models.functions import TruncDay
from django.template.defaultfilters import filesizeformat
from django.urls import reverse
from django.utils import timezone

from memoryreview.dreams.models import Spend
from memoryreview.dreams.policy import policy_of
from memoryreview.review.models import State
from memoryreview.review.queue import pending
from memoryreview.stores.access import Access
from memoryreview.stores.models import Changeset
from memoryreview.text.document import Document
from memoryreview.text.paths import INDEX_PATH
from memoryreview.web.charts import Bar, Chart, Part, bars, chart
from memoryreview.web.loading import Loaded
from memoryreview.web.tags import words

_SAMPLES, _INDEX_VERSIONS, _DECISIONS, _ROWS = 60, 20, 1000, 6
_AGES = {"Under a day": (0, 1, "accent"), "Up to a week": (1, 7, "warn"), "Longer": (7, 100_000, "bad")}
_TAKEN = (State.ACCEPTED, State.APPLIED)


def store_health(access: Access) -> dict[str, Any]:
    """For someone who may read the whole store."""
    decided = access.store.proposals.filter(state__in=[*_TAKEN, State.REJECTED, State.REVERTED])
    recent = decided.filter(number__gt=access.store.proposal_count - _DECISIONS)
    counts = list(recent.values_list("kind", "actor_name", "state").annotate(Count("state")))
    index, index_chart = _index(access)
    tokens, token_chart = _tokens(access)
    return {
        "size_chart": _size(access),
        "index": index,
        "index_chart": index_chart,
        "ages": _ages(access),
        "by_kind": _acceptance((words(kind).capitalize(), state, count) for kind, _, state, count in counts),
        "by_proposer": _acceptance((name, state, count) for _, name, state, count in counts),
        "tokens": tokens,
        "token_chart": token_chart,
    }


def _size(access: Access) -> Chart | None:
    store = access.store
    numbers = {1 + (store.version_count - 1) * step // _SAMPLES for step in range(_SAMPLES + 1)}
    sampled = Changeset.objects.filter(id__in=access.versions().filter(number__in=numbers).values("changeset"))
    points = list(sampled.order_by("number").values_list("created_at", "byte_count"))
    series = {"Now": points and [*points, (timezone.now(), store.byte_count)]}
    return chart("Size", series, spell=filesizeformat, steps=True)


def _index(access: Access) -> tuple[Loaded | None, Chart | None]:
    versions = access.versions().filter(path=INDEX_PATH).order_by("-number")[:_INDEX_VERSIONS]
    budget = policy_of(access.store).index_budget
    loaded = [(at, Loaded(Document.parse(text), budget)) for at, text in versions.values_list("created_at", "content")]
    if not loaded:
        return None, None
    points = [(at, index.percent) for at, index in [*reversed(loaded), (timezone.now(), loaded[0][1])]]
    return loaded[0][1], chart("Index budget", {"Used": points}, spell="{:.0f}%".format, limit=100, steps=True)


def _ages(access: Access) -> object:
    now = timezone.now()
    spans = [(now - timedelta(days=most), now - timedelta(days=least)) for least, most, _ in _AGES.values()]
    counts = pending(access).aggregate(
        **{f"age{n}": Count("state", filter=Q(created_at__range=span)) for n, span in enumerate(spans)}
    )
    oldest = f"{reverse('inbox')}?store={access.store.id}&order=oldest"
    rows = [
        Bar(label, [Part("Waiting", count, look)], f"{count:,}", oldest * bool(count))
        for (label, (*_, look)), count in zip(_AGES.items(), counts.values(), strict=True)
    ]
    return bars(rows) if any(counts.values()) else None


def _acceptance(counts: Iterable[tuple[str, str, int]]) -> object:
    taken, total = Counter[str](), Counter[str]()
    for label, state, count in counts:
        total[label] += count
        taken[label] += count * (state in _TAKEN)
    rows = []
    for label, count in total.most_common(_ROWS):
        parts = [Part("Accepted", taken[label], "good"), Part("Rejected or reverted", count - taken[label], "bad")]
        rows.append(Bar(label, parts, f"{taken[label]:,} of {count:,}"))
    return bars(rows)


def _tokens(access: Access) -> tuple[int, Chart | None]:
    today = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    days = [today - timedelta(days=back) for back in reversed(range(30))]
    used = F("input_tokens") + F("output_tokens") + F("cache_creation_input_tokens") + F("cache_read_input_tokens")
    spends = Spend.objects.filter(dream__store=access.store, created_at__gte=days[0])
    by_day = dict(spends.annotate(day=TruncDay("created_at")).values_list("day").annotate(used=Sum(used)))
    points = [(day, by_day.get(day, 0)) for day in days]
    return sum(by_day.values()), chart("Tokens a day", {"Today": points}) if by_day else None
