"""Whether any worker is running."""

from datetime import timedelta

from django.utils import timezone

from memoryreview import db
from memoryreview.jobs.models import Heartbeat

BEAT = timedelta(seconds=10)


def beat() -> None:
    with db.writing():
        Heartbeat.objects.update_or_create(id=1, defaults={"at": timezone.now()})


def worker_is_absent() -> bool:
    return not Heartbeat.objects.filter(at__gt=timezone.now() - 4 * BEAT).exists()
