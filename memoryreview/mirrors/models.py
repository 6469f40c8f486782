from django.db import models

from memoryreview.db import OrderedText
from memoryreview.jobs.models import Job
from memoryreview.stores.models import Store, Version


class Agreed(models.Model):
    """The version that a file in a folder was last known to equal."""

    store = models.ForeignKey(Store, models.PROTECT, db_index=False)
    place = models.CharField(max_length=64)
    """A digest of the folder's location."""
    path = OrderedText()
    version = models.ForeignKey(Version, models.PROTECT, db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["store", "place", "path"], name="one_agreement_per_file")]


class Upload(Job):
    """Files that wait in the data folder for the worker to import them."""

    KIND = "upload"

    store = models.ForeignKey(Store, models.PROTECT, related_name="uploads")
    files = models.JSONField()
    """Each one's name and modification time, in the order of the numbered files on disk."""
    summary = models.JSONField(null=True)
