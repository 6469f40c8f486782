"""Limits on tries, shared by every process."""

import math
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from memoryreview import db
from memoryreview.accounts.models import Tally
from memoryreview.audit.models import digest
from memoryreview.errors import TooMany
from memoryreview.text.counting import counted


@dataclass(frozen=True)
class Limit:
    name: str
    tries: int
    window: timedelta

    def spend(self, *whose: str) -> int:
        """Call it before the try, so that tries made at once all count. Returns how many are left."""
        now, key = timezone.now(), digest(self.name, whose)
        with db.writing():
            Tally.objects.filter(until__lte=now).delete()
        with db.writing():
            tally, _ = Tally.objects.get_or_create(key=key, defaults={"until": now + self.window})
            if not Tally.objects.filter(key=key, count__lt=self.tries).update(count=F("count") + 1):
                minutes = math.ceil((tally.until - now) / timedelta(minutes=1))
                raise TooMany(f"Too many tries. Try again in {counted(minutes, 'minute')}.")
        return self.tries - tally.count - 1

    def forgive(self, *whose: str) -> None:
        with db.writing():
            Tally.objects.filter(key=digest(self.name, whose)).update(count=0)

    def refund(self, *whose: str) -> None:
        """Gives back one try, and forgives none of the others."""
        with db.writing():
            Tally.objects.filter(key=digest(self.name, whose), count__gt=0).update(count=F("count") - 1)
