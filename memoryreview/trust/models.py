"""None of these rows holds a path or any text of a file or a session, so redaction has nothing to erase here."""

from datetime import datetime
from functools import cached_property

import msgspec
from django.db import models

from memoryreview.dreams.models import Dream
from memoryreview.stores.models import Memory, Store


class Recheck(models.Model):
    """How long a file's facts keep, and who last vouched for them."""

    memory = models.OneToOneField(Memory, models.PROTECT, primary_key=True, related_name="recheck")
    days = models.PositiveIntegerField(default=0)
    """0 where they keep for good."""
    confirmed_number = models.PositiveBigIntegerField(default=0)
    """That of the version that was confirmed. Lines that came in later are not."""
    confirmed_at = models.DateTimeField(null=True)
    confirmed_by = models.CharField(max_length=255, default="")


class Span(msgspec.Struct, frozen=True):
    """Where a person's words stand in a session."""

    session_id: str
    position: int
    start: int
    end: int
    message_length: int
    """A message that has been erased or masked since no longer has these words there."""
    at: datetime | None


class Finding(msgspec.Struct, frozen=True):
    supports: bool
    spans: list[Span]
    by_model: bool = False
    proposal_id: str | None = None
    """The correction, if it reached the queue."""


class Check(models.Model):
    """What the latest check of a file found."""

    memory = models.OneToOneField(Memory, models.PROTECT, primary_key=True, related_name="last_check")
    dream = models.ForeignKey(Dream, models.PROTECT, related_name="checks")
    version_number = models.PositiveBigIntegerField()
    checked_at = models.DateTimeField()
    supported = models.PositiveIntegerField()
    contradicted = models.PositiveIntegerField()
    finding_data = models.JSONField()
    passed_over_ids = models.JSONField()
    """The keys of the parts that claim nothing of their own, such as an index's lines."""

    @cached_property
    def findings(self) -> dict[str, Finding]:
        """By `Unit.key`. A passage with no evidence has none."""
        return msgspec.convert(self.finding_data, dict[str, Finding])

    @cached_property
    def passed_over(self) -> frozenset[str]:
        return frozenset(self.passed_over_ids)


class CheckTotals(models.Model):
    """Counts of passages. They stay when a later check replaces this one's findings."""

    dream = models.OneToOneField(Dream, models.PROTECT, primary_key=True, related_name="totals")
    supported = models.PositiveIntegerField()
    contradicted = models.PositiveIntegerField()
    no_evidence = models.PositiveIntegerField()


class Tally(models.Model):
    """How many of a file's passages have one standing. Derived, and kept so that the store-wide picture is a sum."""

    store = models.ForeignKey(Store, models.PROTECT, db_index=False, related_name="+")
    memory = models.ForeignKey(Memory, models.PROTECT, related_name="+")
    standing = models.CharField(max_length=16)
    passages = models.PositiveIntegerField()
    expires_at = models.DateTimeField(null=True)
    """When the file must be counted again, though its text has not changed."""

    class Meta:
        indexes = [
            models.Index(fields=["store", "standing", "passages"]),
            models.Index(
                fields=["store", "expires_at"], condition=models.Q(expires_at__isnull=False), name="tallies_by_expiry"
            ),
        ]


class Counted(models.Model):
    """How much of a store's history its tallies have taken in."""

    store = models.OneToOneField(Store, models.PROTECT, primary_key=True, related_name="+")
    version_number = models.PositiveBigIntegerField(default=0)
    event_number = models.PositiveBigIntegerField(default=0)
    waiting = models.JSONField(default=list)
    """The ids of the proposals that could dispute a passage then."""
