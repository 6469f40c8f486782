from django.db import models

from memoryreview.db import OrderedText
from memoryreview.jobs.models import Job
from memoryreview.stores.models import Store, Version


class Agreed(models.Model):
    """What a file in a folder held when it was last imported or exported."""

    store = models.ForeignKey(Store, models.PROTECT, db_index=False)
    place = models.CharField(max_length=64)
    """A digest of the folder's location."""
    path = OrderedText()
    version = models.ForeignKey(Version, models.PROTECT, db_index=False)
    text = models.TextField(null=True)  # noqa: DJ001
    """Null where it equalled the version."""
    imported = models.BooleanField()
    """The folder is one that an agent works in, not only a place to export to."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["store", "place", "path"], name="one_agreement_per_file")]


class Upload(Job):
    """Files that wait in the data folder for the worker to import them."""

    KIND = "upload"

    store = models.ForeignKey(Store, models.PROTECT, related_name="uploads")
    files = models.JSONField()
    """Each one's name and modification time, in the order of the numbered files on disk."""
    summary = models.JSONField(null=True)
