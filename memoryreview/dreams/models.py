from django.db import models

from memoryreview.jobs.models import Job
from memoryreview.stores.models import Store


class Dream(Job):
    KIND = "dream"

    store = models.ForeignKey(Store, models.PROTECT, related_name="dreams")
    files_read = models.PositiveIntegerField(default=0)
    sessions_read = models.PositiveIntegerField(default=0)
    proposed = models.PositiveIntegerField(default=0)
    held_back = models.JSONField(default=dict)
    """How many drafts of each kind were past the cap. A later dream finds them again."""
    dropped = models.JSONField(default=dict)
    """How many drafts failed the server's checks, by cause."""
