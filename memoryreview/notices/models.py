from django.db import models
from django.utils import timezone

from memoryreview.accounts.models import User
from memoryreview.stores.models import Store


class Kind(models.TextChoices):
    MAIL = "mail"
    CHAT = "chat"
    WEBHOOK = "webhook"


class Pace(models.IntegerChoices):
    """The least time between two messages, in minutes."""

    SOON = 5, "Every 5 minutes"
    HOURLY = 60, "Once an hour"
    DAILY = 24 * 60, "Once a day"
    WEEKLY = 7 * 24 * 60, "Once a week"
    OFF = 0, "Never"


class Channel(models.Model):
    """Somewhere that a person has notices sent. It hears only what that person may see at the time."""

    id = models.CharField(primary_key=True, max_length=64)
    person = models.ForeignKey(User, models.PROTECT, related_name="channels")
    store = models.ForeignKey(Store, models.PROTECT, null=True, related_name="channels")
    """Null for every store that they review."""
    kind = models.CharField(max_length=8, choices=Kind)
    service = models.CharField(max_length=64, default="")
    name = models.CharField(max_length=100, default="")
    encrypted_url = models.TextField(default="")
    encrypted_secret = models.TextField(default="")
    origin = models.TextField(default="")
    """Where links lead if the server has no public URL."""
    pace = models.PositiveIntegerField(choices=Pace, default=Pace.DAILY)
    created_at = models.DateTimeField(default=timezone.now)

    next_at = models.DateTimeField(default=timezone.now)
    """Nothing goes out before then. A sender claims the channel by moving it."""
    told_proposals = models.JSONField(default=dict)
    """By store: the number of the newest proposal that it has heard of."""
    told_dreams = models.JSONField(default=list)
    sent_at = models.DateTimeField(null=True)
    failures = models.PositiveIntegerField(default=0)
    error = models.TextField(default="")
