from django.db import models
from django.utils import timezone

from memoryreview.audit.models import Attributed
from memoryreview.stores.models import Store


class Session(Attributed):
    """One conversation. Its actor is whoever reported it."""

    id = models.CharField(primary_key=True, max_length=64)
    store = models.ForeignKey(Store, models.PROTECT, db_index=False, related_name="sessions")
    external_key = models.CharField(max_length=32)
    """A digest of the name that its source knows it by."""
    title = models.TextField(default="")
    source = models.CharField(max_length=64, default="")
    started_at = models.DateTimeField(null=True)
    grown_at = models.DateTimeField(default=timezone.now)
    """When it last gained a message here."""
    excluded = models.BooleanField(default=False)
    """Dreams pass over it."""
    deleted_at = models.DateTimeField(null=True)
    """Its title and text are gone. The row stays, so that a linked folder does not bring it back."""
    message_count = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["store", "external_key"], name="one_session_per_source")]
        indexes = [models.Index(fields=["store", "started_at"])]


class Message(models.Model):
    session = models.ForeignKey(Session, models.CASCADE, db_index=False, related_name="messages")
    position = models.PositiveIntegerField()
    key = models.CharField(max_length=32, unique=True)
    """A digest of the store and the turn's key, so that a turn copied into a resumed session counts once."""
    role = models.CharField(max_length=16)
    timestamp = models.DateTimeField(null=True)
    name = models.TextField(default="")
    is_error = models.BooleanField(default=False)
    input = models.JSONField(null=True)
    content = models.TextField()

    TURN_FIELDS = ("role", "content", "timestamp", "name", "input", "is_error")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["session", "position"], name="one_message_per_position")]
        indexes = [models.Index(fields=["session"], condition=models.Q(is_error=True), name="failures_by_session")]
