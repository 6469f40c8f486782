from functools import cached_property

import msgspec
from django.db import models

from memoryreview.audit.models import Sealed
from memoryreview.db import OrderedText
from memoryreview.review.records import ChangeRecord, Evidence, RelianceRecord
from memoryreview.stores.models import Changeset, Store


class State(models.TextChoices):
    PENDING = "pending"
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    STALE = "stale"
    SUPERSEDED = "superseded"
    APPLIED = "applied"
    REVERTED = "reverted"


OPEN = (State.PENDING, State.ACCEPTED, State.REJECTED)
"""The states in which a decision can still be made or changed."""
WAITING = (State.PENDING, State.ACCEPTED)
LANDED = (State.APPLIED, State.REVERTED)


class Proposal(Sealed):
    """One idea. What it says never changes; only its state does."""

    store = models.ForeignKey(Store, models.PROTECT, db_index=False, related_name="proposals")
    number = models.PositiveIntegerField()
    dream_id = models.CharField(max_length=64, default="", db_index=True)
    replaces = models.ForeignKey("self", models.PROTECT, null=True, related_name="replacements")
    """The proposal that a reviewer edited into this one."""
    kind = models.CharField(max_length=16)
    question = models.CharField(max_length=64, default="")
    """Shared by rivals."""
    gist = models.CharField(max_length=64)
    """A digest of what it changes, whichever version it was made against. Twins share it."""
    risk = models.PositiveIntegerField()
    routine = models.BooleanField(default=False)
    """Safe enough to be decided in bulk."""
    undoes = models.JSONField(default=list)
    """The ids of the proposals that it reverts, or brings back."""
    event_number = models.PositiveBigIntegerField(default=0)
    """That of the audit event which recorded it, as for a decision and a comment."""

    state = models.CharField(max_length=16, choices=State, default=State.PENDING)
    revision = models.PositiveIntegerField(default=0)
    """Counts changes of state, so that no one decides on top of a decision that they have not seen."""
    state_changed_at = models.DateTimeField(null=True)
    state_reason = models.TextField(default="")
    decision = models.ForeignKey("Decision", models.PROTECT, null=True, db_index=False, related_name="+")
    """The latest."""
    earlier_approval = models.ForeignKey("Decision", models.PROTECT, null=True, db_index=False, related_name="+")
    """Where two must approve: someone else's acceptance that still stands."""
    changeset = models.ForeignKey(Changeset, models.PROTECT, null=True, related_name="proposals")
    """The apply that it landed in, or was found stale in."""

    title = models.TextField()
    reason = models.TextField()
    grade = models.TextField(default="")
    warnings = models.JSONField(default=list)
    change_data = models.JSONField()
    evidence_data = models.JSONField()
    reliance_data = models.JSONField()

    sealed_fields = (
        *("store_id", "number", "dream_id", "replaces_id", "kind", "question", "undoes"),
        *("title", "reason", "grade", "warnings", "change_data", "evidence_data", "reliance_data"),
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["store", "number"], name="one_proposal_per_number")]
        indexes = [
            models.Index(fields=["store", "state", "-risk", "number"]),
            models.Index(fields=["store", "gist"]),
            models.Index(fields=["store", "question"]),
            models.Index(fields=["store", "event_number"]),
            models.Index(fields=["store", "state", "created_at"]),
        ]

    def __str__(self) -> str:
        return f"proposal {self.id}"

    @cached_property
    def changes(self) -> list[ChangeRecord]:
        return msgspec.convert(self.change_data, list[ChangeRecord])

    @cached_property
    def evidence(self) -> list[Evidence]:
        return msgspec.convert(self.evidence_data, list[Evidence])

    @cached_property
    def reliances(self) -> list[RelianceRecord]:
        return msgspec.convert(self.reliance_data, list[RelianceRecord])

    @property
    def changed_paths(self) -> list[str]:
        return [path for change in self.changes for path in (change.path, change.new_path) if path]

    @property
    def approvals(self) -> list["Decision"]:
        return [made for made in (self.earlier_approval, self.decision) if made and made.verdict == Verdict.ACCEPT]

    @property
    def shown(self) -> str:
        """Names this content in this state. A form sends it back with the decision."""
        return f"{self.seal()}.{self.revision}"


class Mention(models.Model):
    """A file or a message that a proposal changes, quotes or relies on. It makes them searchable by query."""

    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="mentions")
    path = OrderedText(default="", db_index=True)
    version_id = models.CharField(max_length=64, default="", db_index=True)
    session_id = models.CharField(max_length=64, default="", db_index=True)
    position = models.PositiveIntegerField(default=0)


class Turn(models.Model):
    """A changeset reverted a proposal, or brought it back. Ids rise with time."""

    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="turns")
    changeset = models.ForeignKey(Changeset, models.PROTECT, related_name="turns")
    state = models.CharField(max_length=16, choices=State)
    """The one that it left the proposal in."""


class Verdict(models.TextChoices):
    ACCEPT = "accept"
    REJECT = "reject"
    UNDO = "undo"


class Decision(Sealed):
    proposal = models.ForeignKey(Proposal, models.PROTECT, related_name="decisions")
    verdict = models.CharField(max_length=16, choices=Verdict)
    proposal_seal = models.CharField(max_length=64)
    """The digest of what was shown."""
    bulk = models.BooleanField(default=False)
    event_number = models.PositiveBigIntegerField(default=0)
    comment = models.TextField(default="")

    sealed_fields = ("proposal_id", "verdict", "proposal_seal", "bulk", "comment")

    def __str__(self) -> str:
        return f"decision {self.id} on proposal {self.proposal_id}"


class Comment(Sealed):
    """A remark that decides nothing."""

    proposal = models.ForeignKey(Proposal, models.PROTECT, related_name="comments")
    event_number = models.PositiveBigIntegerField(default=0)
    text = models.TextField()

    sealed_fields = ("proposal_id", "text")

    def __str__(self) -> str:
        return f"comment {self.id} on proposal {self.proposal_id}"


class Receipt(models.Model):
    """What came of applying one preview."""

    preview = models.CharField(primary_key=True, max_length=64)
    store = models.ForeignKey(Store, models.PROTECT, db_index=False)
    changeset = models.ForeignKey(Changeset, models.PROTECT, null=True, db_index=False)
    applied_ids = models.JSONField()
    stale_ids = models.JSONField()
