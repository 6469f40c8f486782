from django.db import models
from django.utils import timezone

from memoryreview.dreams.claude.prompting import prompt
from memoryreview.jobs.models import Job
from memoryreview.review.models import Proposal
from memoryreview.stores.models import Store
from memoryreview.text.index import USUAL_BUDGET, Budget
from memoryreview.transcripts.models import Session

STORE_UNAVAILABLE = "The store was archived or deleted while the dream was under way."
DEFAULT_MODEL = "claude-sonnet-5-6"


def default_rubric() -> str:
    return prompt("rubric").strip()


class Policy(models.Model):
    """How a store dreams. A store without a row has these defaults."""

    store = models.OneToOneField(Store, models.PROTECT, primary_key=True, related_name="policy")
    guidelines = models.TextField(default="")
    every_hours = models.PositiveIntegerField(default=0)
    after_sessions = models.PositiveIntegerField(default=0)
    """Each of these two is off at 0."""
    index_lines = models.PositiveIntegerField(default=USUAL_BUDGET.lines)
    index_units = models.PositiveIntegerField(default=USUAL_BUDGET.units)
    changed_at = models.DateTimeField(default=timezone.now)

    model_allowed = models.BooleanField(default=False)
    model = models.CharField(max_length=256, default=DEFAULT_MODEL)
    rubric = models.TextField(default=default_rubric)
    rounds = models.PositiveIntegerField(default=3)
    tokens_per_dream = models.PositiveIntegerField(default=1_000_000)
    tokens_per_day = models.PositiveIntegerField(default=3_000_000)

    @property
    def index_budget(self) -> Budget:
        return Budget(self.index_lines, self.index_units)


class Feed(models.Model):
    """One store's owner lets another store learn from its sessions. It flows once the other's owner accepts."""

    source = models.ForeignKey(Store, models.PROTECT, related_name="feeds_out")
    target = models.ForeignKey(Store, models.PROTECT, related_name="feeds_in")
    accepted = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "target"], name="one_feed_per_pair")]


class Reader(models.TextChoices):
    """Each has its own marks, so that a model which is turned on later still reads what the rules have read."""

    RULES = "rules"
    MODEL = "model"


class Mark(models.Model):
    """How many of a session's messages a store's finished dreams have read."""

    store = models.ForeignKey(Store, models.PROTECT, db_index=False, related_name="marks")
    session = models.ForeignKey(Session, models.CASCADE, related_name="marks")
    reader = models.CharField(max_length=8, choices=Reader)
    position = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["store", "reader", "session"], name="one_mark_per_reader")]


class Mode(models.TextChoices):
    LEARN = "learn", "Dream"
    CHECK = "check", "Check of the notes"
    WIKI = "wiki", "Wiki compilation"
    SCORE = "score", "Run of the questions"


class Dream(Job):
    KIND = "dream"

    store = models.ForeignKey(Store, models.PROTECT, related_name="dreams")
    mode = models.CharField(max_length=8, choices=Mode, default=Mode.LEARN)
    paths = models.JSONField(null=True)
    """The files that a mode other than learning is limited to; null for all."""
    session_ids = models.JSONField(null=True)
    """The sessions to read, from their start; null for whatever is unread."""
    instructions = models.TextField(default="")
    revises = models.ForeignKey(Proposal, models.PROTECT, null=True, related_name="revisions")
    """Set when its whole task is to redo one proposal. The instructions are then the reviewer's comment."""
    model = models.CharField(max_length=256, default="")
    """The model that the protocol's caller named, which is not always the one that ran."""
    wants_output = models.BooleanField(default=False)
    output_store = models.ForeignKey(Store, models.PROTECT, null=True, related_name="+")
    archived_at = models.DateTimeField(null=True)

    model_used = models.CharField(max_length=256, default="")
    files_read = models.PositiveIntegerField(default=0)
    sessions_read = models.PositiveIntegerField(default=0)
    proposed = models.PositiveIntegerField(default=0)
    held_back = models.JSONField(default=dict)
    """How many drafts of each kind were past the cap. A later dream finds them again."""
    repeats = models.PositiveIntegerField(default=0)
    """Drafts that were waiting already, or had been turned down."""
    dropped = models.JSONField(default=list)
    """The title of each other draft that did not reach the queue, and why."""
    left_out = models.JSONField(default=list)
    patterns = models.JSONField(default=list)
    """The model's observations that proved nothing yet."""
    model_read_to = models.PositiveBigIntegerField(default=0)
    """The model has seen the files up to this version's number."""

    RESULTS = (
        *("output_store", "files_read", "sessions_read", "proposed", "held_back", "repeats", "dropped", "left_out"),
        *("patterns", "model_read_to"),
    )


class Batch(Job):
    """One request of a running dream, for any worker to make. Its answer reaches the dream as an `Answer`."""

    KIND = "batch"

    part_of = models.ForeignKey(Dream, models.CASCADE, related_name="batches")
    store_ids = models.JSONField()
    """All the stores whose text it may hold."""
    question = models.JSONField()
    unanswered = models.TextField(default="")
    """Why the model gave no answer, where less at once might get one."""


class Spend(models.Model):
    """The tokens of one request. It is written before the request, at the most that it could use."""

    dream = models.ForeignKey(Dream, models.PROTECT, related_name="spends")
    created_at = models.DateTimeField(default=timezone.now)
    input_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    cache_creation_input_tokens = models.PositiveIntegerField(default=0)
    cache_read_input_tokens = models.PositiveIntegerField(default=0)


class Answer(models.Model):
    """A model's answer, kept until a dream completes, so that trying again does not pay for it twice."""

    store = models.ForeignKey(Store, models.PROTECT, db_index=False, related_name="answers")
    key = models.CharField(max_length=64)
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["store", "key"], name="one_answer_per_request")]
