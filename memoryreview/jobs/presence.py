"""Whether any worker is running, and whose turn it is."""

from datetime import timedelta

from django.utils import timezone

from memoryreview import db
from memoryreview.jobs.leases import LEASE
from memoryreview.jobs.models import Heartbeat, Turn

BEAT = LEASE / 3


def beat() -> None:
    with db.writing():
        Heartbeat.objects.update_or_create(id=1, defaults={"at": timezone.now()})


def worker_is_absent() -> bool:
    return not Heartbeat.objects.filter(at__gt=timezone.now() - 4 * BEAT).exists()


def take_turn(chore: str, gap: timedelta) -> bool:
    """True for only one of those who ask within `gap` of each other."""
    now = timezone.now()
    with db.writing():
        _, is_first = Turn.objects.get_or_create(chore=chore, defaults={"at": now})
        # A time in the future was left by a clock that has since been set back.
        return is_first or bool(
            Turn.objects.filter(chore=chore).exclude(at__range=(now - gap, now + gap)).update(at=now)
        )
