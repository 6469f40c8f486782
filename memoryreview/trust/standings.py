from collections.abc import Iterable

from django.db.models import TextChoices

from memoryreview.audit.actors import ActorKind
from memoryreview.stores.models import Cause


class Standing(TextChoices):
    """From the firmest to the weakest."""

    BACKED = "backed", "Backed by a quote, and reviewed"
    OBSERVED = "observed", "Reviewed, on a tool's output"
    REVIEWED = "reviewed", "Reviewed without evidence"
    AUTHORED = "authored", "Written by a person"
    SUPPORTED = "supported", "Backed by a quote, never reviewed"
    RESTORED = "restored", "Put back from an earlier version"
    IMPORTED = "imported", "Imported, never reviewed"
    UNREVIEWED = "unreviewed", "Written by an agent, never reviewed"
    DUE = "due", "Due for a re-check"
    DISPUTED = "disputed", "Disputed"

    @property
    def look(self) -> str:
        return _LOOKS.get(self, "plain")


_LOOKS = {
    Standing.BACKED: "good",
    Standing.OBSERVED: "accent",
    Standing.REVIEWED: "accent",
    Standing.AUTHORED: "accent",
    Standing.SUPPORTED: "accent",
    Standing.DUE: "warn",
    Standing.DISPUTED: "bad",
}
WEAKNESS = {standing: rank for rank, standing in enumerate(Standing)}
NEVER_REVIEWED = (Standing.RESTORED, Standing.IMPORTED, Standing.UNREVIEWED)

_BY_CAUSE: dict[str, Standing] = {
    Cause.APPLY: Standing.REVIEWED,
    Cause.IMPORT: Standing.IMPORTED,
    Cause.COPY: Standing.IMPORTED,
    Cause.RESTORE: Standing.RESTORED,
    Cause.REVERT: Standing.RESTORED,
}


def as_written(cause: str, actor_kind: str) -> Standing:
    """Only a signed-in person's own edit counts as a person's: an agent can run commands and edit a linked folder."""
    is_persons = cause == Cause.EDIT and actor_kind == ActorKind.PERSON
    return _BY_CAUSE.get(cause, Standing.AUTHORED if is_persons else Standing.UNREVIEWED)


def weakest(standings: Iterable[Standing]) -> Standing:
    return max(standings, key=WEAKNESS.__getitem__)
