from django.db import models
from django.db.models import Q

from memoryreview.audit.models import Attributed


class Status(models.TextChoices):
    PENDING = "pending"
    RUNNING = "running"
    COMPLETED = "completed"
    FAILED = "failed"
    CANCELED = "canceled"


ACTIVE = (Status.PENDING, Status.RUNNING)


class Job(Attributed):
    """Background work. The row is the truth; a message on a broker only says that it is worth a look."""

    id = models.CharField(primary_key=True, max_length=64)
    kind = models.CharField(max_length=32)
    lane = models.CharField(max_length=100)
    """Jobs in one lane run one at a time."""
    status = models.CharField(max_length=16, choices=Status, default=Status.PENDING)
    attempt = models.PositiveIntegerField(default=0)
    lease_until = models.DateTimeField(null=True)
    step = models.CharField(max_length=64, default="")
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)
    error = models.TextField(default="")
    started_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["status", "created_at"]), models.Index(fields=["lane", "status"])]
        constraints = [
            models.UniqueConstraint(fields=["lane"], condition=Q(status="running"), name="one_running_job_per_lane")
        ]

    @property
    def active(self) -> bool:
        return self.status in ACTIVE


class Heartbeat(models.Model):
    """One row: when any worker last looked for work."""

    at = models.DateTimeField()


class Turn(models.Model):
    """When any worker last began a chore."""

    chore = models.CharField(primary_key=True, max_length=64)
    at = models.DateTimeField()
