from django.db import models
from django.utils import timezone

from memoryreview.audit.models import Attributed
from memoryreview.stores.models import Store


class Source(Attributed):
    """One document, as text. Its actor is whoever brought in that text."""

    id = models.CharField(primary_key=True, max_length=64)
    store = models.ForeignKey(Store, models.PROTECT, db_index=False, related_name="sources")
    name = models.TextField()
    """A document of the same name replaces it."""
    origin = models.CharField(max_length=64, default="")
    """A digest of the path that it was read from, if on this machine."""
    text = models.TextField()
    size = models.PositiveIntegerField(default=0)
    """Of the text, in bytes."""
    changed_at = models.DateTimeField(default=timezone.now)
    deleted_at = models.DateTimeField(null=True)
    """Its text is gone. The row stays, so that a dream can find the pages that cite it."""
    revision = models.PositiveIntegerField(default=0)
    """Counts changes of the text, and its deletion."""
    compiled_revision = models.PositiveIntegerField(default=0)
    """The revision for which a dream has proposed all that it had to."""

    class Meta:
        indexes = [models.Index(fields=["store", "name"])]
