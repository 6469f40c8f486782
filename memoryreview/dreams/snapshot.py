"""All that an engine may read. An engine is a function from a snapshot to drafts, and never touches the database."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from memoryreview.review.drafts import Draft
from memoryreview.text.document import Document
from memoryreview.text.index import USUAL_BUDGET, Budget
from memoryreview.transcripts.conversation import Turn


class Phase(StrEnum):
    ORIENT = "orient"
    GATHER = "gather"
    CONSOLIDATE = "consolidate"
    PRUNE = "prune and index"


@dataclass(frozen=True)
class Written:
    """When a line came into memory."""

    at: datetime | None = None
    exact: bool = False
    """False for a file's modification time, which orders a line against transcripts but cannot date "yesterday"."""


@dataclass(frozen=True)
class Note:
    path: str
    document: Document
    written: Sequence[Written]
    """One for each line."""


@dataclass(frozen=True)
class Transcript:
    id: str
    title: str
    turns: Sequence[Turn]
    """A turn's index here is its position in a quote."""
    unread_from: int = 0
    """Earlier dreams have read the turns before this one."""
    agent: str = ""
    """Who reported it, where that was an agent."""


@dataclass(frozen=True)
class Snapshot:
    now: datetime
    notes: Mapping[str, Note]
    """By path, in order of path."""
    transcripts: Callable[[], Iterator[Transcript]]
    """Loads the sessions one at a time, oldest first. Each call reads them all again."""
    session_count: int
    unseen: frozenset[str] = frozenset()
    """Paths of files that exist beside the notes but could not be imported. A link to one is not dead."""
    index_budget: Budget = USUAL_BUDGET
    offered: Sequence[Set[str]] = ()
    """For each index proposal that waits or was rejected, oldest first, the paths of the notes that it lists."""


Report = Callable[[Phase, int, int], None]
"""Takes the phase, the steps done and the steps in all. It raises when the dream has been called off."""

Engine = Callable[[Snapshot, Report], Iterable[Draft]]
