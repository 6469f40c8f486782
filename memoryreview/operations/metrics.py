"""Prometheus metrics. Labels come from fixed lists, so they name no store, file or person."""

from collections.abc import Iterator
from itertools import accumulate

from django.db import DatabaseError, InterfaceError, connection
from django.db.models import Count, Min, Sum
from django.utils import timezone
from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from memoryreview import db
from memoryreview.jobs.models import Job, Status
from memoryreview.jobs.presence import worker_is_absent
from memoryreview.operations.outages import weather
from memoryreview.operations.probes import free_bytes
from memoryreview.operations.tallies import BUCKETS, DOORS, shared
from memoryreview.review.models import WAITING, Proposal
from memoryreview.stores.models import Store

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_SIZE = {
    "sqlite": "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
    "postgresql": "SELECT pg_database_size(current_database())",
}


def exposition() -> bytes:
    return generate_latest(_Everything())


class _Everything(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from _of_requests()
        yield _gauge("disk_free_bytes", "Room left for the data folder.", free_bytes())
        try:
            stored = list(_of_database())
        except (DatabaseError, InterfaceError) as error:
            if not weather(error):
                raise
            stored = []
        yield _gauge("database_up", "Whether the database answers.", bool(stored))
        yield from stored


def _of_requests() -> Iterator[Metric]:
    requests = CounterMetricFamily("memoryreview_requests", "Requests answered.", labels=["door", "status"])
    times = HistogramMetricFamily("memoryreview_request_seconds", "Time taken to answer.", labels=["door"])
    for door in DOORS:
        totals = shared().totals(door)
        # A series that is there from the start lets `rate` see its first error.
        for status, count in (dict.fromkeys((200, 429, 500, 503), 0.0) | totals.by_status).items():
            requests.add_metric([door, str(status)], count)
        buckets = zip(map(floatToGoString, BUCKETS), accumulate(totals.by_bucket), strict=True)
        times.add_metric([door], list(buckets), totals.seconds)
    yield from (requests, times)


def _of_database() -> Iterator[Metric]:
    yield _gauge("database_bytes", "Size of the database.", db.fetch(_SIZE[connection.vendor], [])[0][0])
    yield _gauge("worker_up", "Whether any worker has been heard from lately.", not worker_is_absent())

    jobs = dict(Job.objects.values_list("status").annotate(Count("status")))
    yield _gauges("jobs", "Background jobs.", "status", {status: jobs.get(status, 0) for status in Status.values})
    oldest = Job.objects.filter(status=Status.PENDING).aggregate(at=Min("created_at"))["at"]
    waited = (timezone.now() - oldest).total_seconds() if oldest else 0
    yield _gauge("job_wait_seconds", "Age of the oldest job that has not started.", waited)

    stores = Store.objects.filter(deleted_at=None)
    sums = stores.aggregate(stores=Count("id"), files=Sum("memory_count"), versions=Sum("version_count"))
    for name, number in sums.items():
        yield _gauge(name, f"Number of {name}.", number or 0)
    waiting = dict(
        Proposal.objects.filter(store__in=stores, state__in=WAITING).values_list("state").annotate(Count("state"))
    )
    yield _gauges("proposals", "Proposals that wait for a person.", "state", {s: waiting.get(s, 0) for s in WAITING})


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"memoryreview_{name}", meaning, float(value))


def _gauges(name: str, meaning: str, label: str, values: dict[str, int]) -> Metric:
    family = GaugeMetricFamily(f"memoryreview_{name}", meaning, labels=[label])
    for labelled, value in values.items():
        family.add_metric([str(labelled)], value)
    return family
