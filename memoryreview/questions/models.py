from enum import StrEnum
from functools import cached_property

import msgspec
from django.db import models

from memoryreview.dreams.models import Dream
from memoryreview.stores.models import Store

DEFAULT_BUDGET = 2000


class Question(models.Model):
    id = models.CharField(primary_key=True, max_length=64)
    store = models.ForeignKey(Store, models.PROTECT, related_name="questions")
    position = models.PositiveIntegerField()
    text = models.TextField()
    facts = models.JSONField()
    """What a good answer must hold."""


class Way(models.TextChoices):
    SOURCES = "sources", "Sources alone"
    MEMORY = "memory", "Memory as it is"
    ACCEPTED = "accepted", "With accepted proposals"


class Mark(StrEnum):
    FOUND = "found"
    UNANSWERED = "not answered"
    """It was read, but the model's answer does not hold it."""
    UNREAD = "not reached"
    """It is there, but not among what fits the budget."""
    ABSENT = "not there"


class Graded(msgspec.Struct):
    fact: str
    # Redaction leaves alone what is saved under this name.
    marks: dict[Way, Mark] = msgspec.field(name="verdict")
    expected: bool = False
    """An earlier run found it in memory."""
    lost: bool = False
    """It was expected, and is missed since what is read of memory changed."""

    def found(self, way: Way) -> bool:
        return self.marks[way] == Mark.FOUND

    @property
    def dropped(self) -> bool:
        """Applying the accepted proposals would lose it."""
        return self.found(Way.MEMORY) and not self.found(Way.ACCEPTED)


class Scored(msgspec.Struct):
    question: str
    facts: list[Graded]
    reading: str = msgspec.field(name="reading_digest")
    """A digest of what was read of memory as it is."""


class Scorecard(models.Model):
    """One run of a store's questions. The scores are filled in when its dream completes."""

    dream = models.OneToOneField(Dream, models.CASCADE, primary_key=True, related_name="scorecard")
    budget = models.PositiveIntegerField(default=DEFAULT_BUDGET)
    """Characters that may be read for each question, each way."""
    local = models.BooleanField(default=False)
    """By search, even where Claude is allowed."""
    settled = models.BooleanField(default=False)
    """An owner took its losses as meant, so later runs do not hold them against memory."""

    facts = models.PositiveIntegerField(default=0)
    found = models.JSONField(default=dict)
    """How many facts, by way."""
    sizes = models.JSONField(default=dict)
    """The characters that there were to read, by way."""
    proposals = models.PositiveIntegerField(default=0)
    result_data = models.JSONField(default=list)
    answer_data = models.JSONField(default=list)
    """For each question and way: where it read, and what a model answered. Kept apart for redaction to erase."""

    @cached_property
    def results(self) -> list[Scored]:
        return msgspec.convert(self.result_data, list[Scored])
