"""What the Claude engine is given beyond the snapshot, and what it gives back."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from memoryreview.review.drafts import Draft, Quote
from memoryreview.review.records import Evidence


@dataclass(frozen=True)
class Observation:
    topic: str
    what: str
    keywords: list[str]
    stands_alone: bool
    evidence: list[Evidence]
    earlier: bool = False


@dataclass(frozen=True)
class Question:
    """One request, as plain data that another worker can be handed."""

    model: str
    system: str
    parts: Sequence[str]
    shape: str
    background: str

    @property
    def key(self) -> str:
        return hashlib.sha256(json.dumps([self.model, self.system, self.parts, self.shape]).encode()).hexdigest()


Spread = Callable[[Sequence[Question]], Mapping[str, str]]
"""Has many workers ask at once. Answers reach the ledger; it returns, by key, why the model would give none."""


@dataclass(frozen=True)
class Briefing:
    guidance: dict[str, str]
    """The store's guidelines and the dream's own instructions."""
    rubric: str
    rounds: int
    history: Sequence[dict[str, object]]
    """Proposals that are waiting or were rejected, the local engine's among them."""
    fresh_paths: Sequence[str]
    """Files written outside review since the model last read them, oldest first."""
    earlier: Sequence[Observation]
    search: Callable[[str], Sequence[str]]
    find: Callable[[Quote], Evidence | None]
    check: Callable[[Draft], Sequence[Evidence]]
    """The server's checks. Raises Invalid for what can be mended, and Conflict for a repeat."""
    spread: Spread | None = None


@dataclass
class Outcome:
    drafts: list[Draft] = field(default_factory=list)
    dropped: list[tuple[str, str]] = field(default_factory=list)
    """Title and why."""
    left_out: list[str] = field(default_factory=list)
    unread: set[str] = field(default_factory=set)
    """Sessions to read again next time."""
    unread_paths: set[str] = field(default_factory=set)
    patterns: list[Observation] = field(default_factory=list)
    """Observations that prove nothing yet, for later dreams to add to."""


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0
    cache_creation_input_tokens: int = 0
    cache_read_input_tokens: int = 0


class Ledger(Protocol):
    """Keeps the budget and the finished answers. Any method raises when the dream must stop."""

    def recall(self, key: str) -> str | None: ...

    def reserve(self, input_tokens: int, most_output: int) -> int:
        """Charges a request in advance, and returns how many output tokens the budget leaves it."""

    def settle(self, usage: Usage, key: str, answer: str | None) -> None: ...

    def keep_alive(self) -> None: ...
