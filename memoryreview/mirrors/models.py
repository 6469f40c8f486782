from django.db import models

from memoryreview.audit.models import Attributed
from memoryreview.db import OrderedText
from memoryreview.jobs.models import Job
from memoryreview.stores.models import Store, Version


class Agreed(models.Model):
    """What a file in another place held when it was last taken in or written."""

    store = models.ForeignKey(Store, models.PROTECT, db_index=False, related_name="agreements")
    place = models.CharField(max_length=64)
    """A digest of the place's location."""
    path = OrderedText()
    sha256 = models.CharField(max_length=64)
    """Empty where the file had been deleted there."""
    version = models.ForeignKey(Version, models.PROTECT, null=True, db_index=False)
    """The store's version at the time."""
    text = models.TextField(null=True)  # noqa: DJ001
    """Null where it equalled the version. With no version either, it has been redacted."""
    waiting = models.CharField(max_length=64, default="")
    imported = models.BooleanField()
    """The place is one that an agent works in, not only one to export to."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["store", "place", "path"], name="one_agreement_per_file")]


class Link(Attributed):
    """A folder on this machine, or a hosted store, that is kept in step with a store."""

    FOLDER, HOSTED = "folder", "hosted"

    id = models.CharField(primary_key=True, max_length=64)
    store = models.ForeignKey(Store, models.PROTECT, related_name="links")
    kind = models.CharField(max_length=16)
    location = models.TextField()
    """A folder's path, or a hosted store's id."""
    memory_root = models.CharField(max_length=255, default="")
    """Where the notes are inside a project folder."""
    synced_at = models.DateTimeField(null=True)
    error = models.TextField(default="")
    result = models.JSONField(default=dict)
    """The latest run's `Synced`."""
    deletions = models.CharField(max_length=8, default="hold")
    """What a person has chosen for the deletions that are held."""
    cursors = models.JSONField(default=dict)
    """How far its transcripts, and a hosted store's versions, have been read, and which transcripts could not be."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "location"], name="one_store_per_place")]

    @property
    def skipped(self) -> list[dict[str, str]]:
        return [*self.result.get("skipped", []), *self.cursors.get("skipped", [])]

    @property
    def is_busy(self) -> bool:
        """Its first reading, or a choice about held deletions, is still to be done."""
        has_been_read = self.synced_at and (self.cursors or self.kind == self.HOSTED)
        return not self.error and (not has_been_read or self.deletions != "hold")


class OutsideChange(models.Model):
    """A version that came from a linked place without review, and that no one has looked at yet."""

    version = models.OneToOneField(Version, models.PROTECT, primary_key=True, related_name="outside_change")
    store = models.ForeignKey(Store, models.PROTECT, db_index=False, related_name="outside_changes")
    lost_lines = models.PositiveIntegerField()

    class Meta:
        indexes = [models.Index(fields=["store", "-lost_lines"])]


class HostedVersion(models.Model):
    """A hosted store's own record of a change, kept here past the host's 30 days."""

    store = models.ForeignKey(Store, models.PROTECT, db_index=False, related_name="hosted_versions")
    remote_id = models.CharField(max_length=128)
    memory_id = models.CharField(max_length=128)
    operation = models.CharField(max_length=16)
    path = OrderedText(default="")
    sha256 = models.CharField(max_length=64, default="")
    actor_type = models.CharField(max_length=64, default="")
    actor_id = models.CharField(max_length=128, default="")
    created_at = models.DateTimeField()
    content = models.TextField(default="")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["store", "remote_id"], name="one_row_per_hosted_version")]
        indexes = [models.Index(fields=["store", "created_at"])]


class Upload(Job):
    """Files that wait in the data folder for the worker to import them."""

    KIND = "upload"

    store = models.ForeignKey(Store, models.PROTECT, related_name="uploads")
    files = models.JSONField()
    """Each one's name and modification time, in the order of the numbered files on disk."""
    summary = models.JSONField(null=True)
