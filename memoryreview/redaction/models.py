from django.db import models
from django.utils import timezone

from memoryreview.audit.models import Sealed
from memoryreview.stores.models import Store


class Redaction(Sealed):
    """Who erased something, when and why. Never what it was."""

    store = models.ForeignKey(Store, models.PROTECT, related_name="redactions")
    version_id = models.CharField(max_length=64, default="")
    """Empty where it was a piece of text."""
    row_count = models.PositiveIntegerField()
    reason = models.TextField()

    sealed_fields = ("store_id", "version_id", "row_count", "reason")

    def __str__(self) -> str:
        return f"redaction {self.id}"


class Leftover(models.Model):
    """While there is a row, SQLite's files may still hold erased text. After a crash, the worker finishes."""

    tried_at = models.DateTimeField(default=timezone.now)
