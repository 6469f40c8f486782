from django.db import models

from memoryreview.db import OrderedText
from memoryreview.review.models import Proposal
from memoryreview.stores.models import Store


class Offer(models.Model):
    """What the compiler wrote for one proposal, so that a later one can tell people's edits from its own lines."""

    proposal = models.OneToOneField(Proposal, models.CASCADE, primary_key=True, related_name="+")
    store = models.ForeignKey(Store, models.PROTECT, related_name="+")
    subject = models.CharField(max_length=32)
    source_ids = models.JSONField()
    pages = models.JSONField()
    """By page key, a digest of each line. They share the proposal's salt, so redacting it makes them meaningless."""


class Role(models.IntegerChoices):
    NAME = 1
    """A name that the file answers to."""
    LINK = 2
    CITATION = 3
    COMPILED = 4


class Reference(models.Model):
    """The index of links. Like the search index, it follows the current files in the commit that writes them."""

    store = models.ForeignKey(Store, models.PROTECT, db_index=False, related_name="references")
    path = OrderedText()
    role = models.PositiveSmallIntegerField(choices=Role)
    key = OrderedText()
    """A name, loosely spelled; for a link, that of its target. Otherwise a source's name or a page's key."""
    target = models.TextField(default="")
    """A link's: a path, or `[[` and a name."""

    class Meta:
        indexes = [models.Index(fields=["store", "path", "role"]), models.Index(fields=["store", "role", "key"])]
