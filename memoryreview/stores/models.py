from enum import StrEnum

from django.db import models
from django.utils import timezone

from memoryreview.audit.models import Chain, Sealed
from memoryreview.db import OrderedText


class Store(Chain):
    name = models.CharField(max_length=255)
    description = models.TextField(default="")
    metadata = models.JSONField(default=dict)
    command_line_decides = models.BooleanField(default=True)
    approvers = models.PositiveSmallIntegerField(default=1)
    """How many people must accept a proposal. With two, neither may be its author."""
    keep_sessions_days = models.PositiveIntegerField(default=0)
    """0 keeps them for good."""
    guards = models.JSONField(default=dict)
    """By file or folder: the id of the one agent that may write there, or null where only review may change it."""
    copied_from = models.ForeignKey("self", models.PROTECT, null=True, related_name="copies")
    copied_for = models.CharField(max_length=255, default="")
    """These two are set on a dream's output store."""
    search_number = models.PositiveIntegerField(unique=True)
    """Names this store's range of the search index."""
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)
    archived_at = models.DateTimeField(null=True)
    deleted_at = models.DateTimeField(null=True)
    memory_count = models.PositiveIntegerField(default=0)
    byte_count = models.BigIntegerField(default=0)
    version_count = models.PositiveBigIntegerField(default=0)
    proposal_count = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"store {self.name!r} ({self.id})"


class Grant(models.Model):
    store = models.ForeignKey(Store, models.CASCADE, related_name="grants")
    holder_id = models.CharField(max_length=64)
    prefix = OrderedText(default="/")
    level = models.CharField(max_length=64)
    """A person's role, or an agent's rights with commas between."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["holder_id", "store", "prefix"], name="one_grant_per_prefix")]


class Cause(StrEnum):
    EDIT = "edit"
    IMPORT = "import"
    APPLY = "apply"
    COPY = "copy"
    SYNC = "sync"
    RESTORE = "restore"
    REVERT = "revert"
    REDACT = "redact"


class Changeset(Sealed):
    """The receipt of one commit."""

    store = models.ForeignKey(Store, models.PROTECT, db_index=False, related_name="changesets")
    number = models.PositiveBigIntegerField()
    """That of its audit event."""
    cause = models.CharField(max_length=16)
    file_count = models.PositiveIntegerField()
    proposal_ids = models.JSONField(default=list)
    undoes = models.CharField(max_length=64, default="")
    """The id of the proposal or changeset that it reverts, or of the version or changeset that it restores."""
    memory_count = models.PositiveIntegerField()
    byte_count = models.BigIntegerField()
    version_count = models.PositiveBigIntegerField()
    """These three are the store's, as this commit left it."""

    sealed_fields = ("store_id", "number", "cause", "file_count", "proposal_ids", "undoes", "version_count")
    may_change_when = "FALSE"

    class Meta:
        constraints = [models.UniqueConstraint(fields=["store", "number"], name="one_changeset_per_event")]
        indexes = [models.Index(fields=["store", "created_at"])]

    def __str__(self) -> str:
        return f"changeset {self.id}"


class Memory(models.Model):
    """One file, across its renames."""

    id = models.CharField(primary_key=True, max_length=64)
    store = models.ForeignKey(Store, models.PROTECT, db_index=False, related_name="memories")
    path = OrderedText(null=True)
    """Null once deleted."""
    head = models.ForeignKey("Version", models.DO_NOTHING, db_index=False, db_constraint=False, related_name="+")
    created_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["store", "path"], name="one_memory_per_path")]


class Unimported(models.Model):
    """A file that lies among the store's notes on disk, but could not be imported. A link to it is not dead."""

    store = models.ForeignKey(Store, models.PROTECT, db_index=False, related_name="unimported")
    path = OrderedText()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["store", "path"], name="one_unimported_per_path")]


class Operation(StrEnum):
    CREATED = "created"
    MODIFIED = "modified"
    DELETED = "deleted"


class Version(Sealed):
    store = models.ForeignKey(Store, models.PROTECT, db_index=False, related_name="versions")
    number = models.PositiveBigIntegerField()
    """Counts up within the store."""
    memory = models.ForeignKey(Memory, models.PROTECT, db_index=False, related_name="versions")
    changeset = models.ForeignKey(Changeset, models.PROTECT, related_name="versions")
    previous = models.ForeignKey("self", models.DO_NOTHING, null=True, db_index=False, db_constraint=False)
    operation = models.CharField(max_length=16)
    path = OrderedText()
    sha256 = models.CharField(max_length=64, default="")
    size = models.PositiveIntegerField(default=0)
    written_at = models.DateTimeField(null=True)
    """When its new lines were written, which for an import is earlier than `created_at`, or unknown."""
    written_exactly = models.BooleanField()
    session_id = models.CharField(max_length=64, default="")
    redacted_at = models.DateTimeField(null=True)
    redacted_by = models.JSONField(null=True)
    """The fields of `Attributed`, for whoever redacted it."""
    origins = models.TextField(default="")
    """Runs of lines, as "7x3" for three lines that version 7 brought in. Empty where all its lines are its own."""
    # Last, so that SQLite reads the other columns without the text's overflow pages.
    content = models.TextField(default="")

    sealed_fields = (
        *("store_id", "number", "memory_id", "changeset_id", "previous_id", "operation"),
        *("path", "sha256", "size", "written_at", "written_exactly", "session_id", "origins"),
        *("redacted_at", "redacted_by"),
    )
    # Only a redaction takes a new salt, and it keeps who and when.
    may_change_when = "NEW.salt <> OLD.salt AND NEW.actor_id = OLD.actor_id AND NEW.created_at = OLD.created_at"

    class Meta:
        constraints = [models.UniqueConstraint(fields=["store", "number"], name="one_version_per_number")]
        indexes = [
            models.Index(fields=["memory", "number"]),
            models.Index(fields=["store", "path", "number"]),
            models.Index(fields=["session_id"], condition=models.Q(session_id__gt=""), name="versions_by_session"),
        ]

    def __str__(self) -> str:
        return f"version {self.id} of {self.path}"

    @property
    def text(self) -> str | None:
        return None if self.operation == Operation.DELETED else self.content
