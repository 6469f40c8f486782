from django.db import models

from memoryreview.jobs.models import Job
from memoryreview.stores.models import Store

STORE_UNAVAILABLE = "The store was archived or deleted while the dream was under way."


class Dream(Job):
    KIND = "dream"

    store = models.ForeignKey(Store, models.PROTECT, related_name="dreams")
    session_ids = models.JSONField(null=True)
    """The sessions to read, from their start; null for whatever is unread."""
    instructions = models.TextField(default="")
    model = models.CharField(max_length=256, default="")
    """The model that was asked for, which is not always the engine that ran."""
    wants_output = models.BooleanField(default=False)
    output_store = models.ForeignKey(Store, models.PROTECT, null=True, related_name="+")
    archived_at = models.DateTimeField(null=True)
    files_read = models.PositiveIntegerField(default=0)
    sessions_read = models.PositiveIntegerField(default=0)
    proposed = models.PositiveIntegerField(default=0)
    held_back = models.JSONField(default=dict)
    """How many drafts of each kind were past the cap. A later dream finds them again."""
    dropped = models.JSONField(default=dict)
    """How many drafts failed the server's checks, by cause."""
