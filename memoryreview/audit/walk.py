"""Follows a chain event by event, in the database or in an export."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from memoryreview.audit.checkpoints import Head


class Step(Protocol):
    @property
    def number(self) -> int: ...
    @property
    def action(self) -> str: ...
    @property
    def hash(self) -> str: ...
    def hash_after(self, previous: str) -> str: ...


class Walk:
    def __init__(self, checkpoints: Iterable[Head] = (), *, number: int = 0, head: str = "") -> None:
        self.number, self.head = number, head
        self._ahead = sorted(checkpoints, key=lambda known: -known.length)

    def take(self, event: Step) -> Iterator[str]:
        if event.number <= self.number:
            yield f"audit event {event.number} is repeated or out of order"
            return
        if event.number > self.number + 1:
            yield _missing(self.number + 1, event.number - 1)
        elif event.hash != event.hash_after(self.head):
            yield f"audit event {event.number} ({event.action}) was altered"
        self.number, self.head = event.number, event.hash
        while self._ahead and self._ahead[-1].length <= self.number:
            if (known := self._ahead.pop()).hash.lower() != self.head:
                yield f"audit event {known.length} is not the checkpoint's: the chain up to there was rewritten"

    def finish(self, length: int, head: str | None = None) -> Iterator[str]:
        """Takes what the chain says of its own end."""
        if self.number < length:
            yield _missing(self.number + 1, length)
        elif self.number > length or head not in (None, self.head):
            yield f"the chain's head does not match its last audit event, {self.number}"
        if self._ahead:
            yield f"it ends at audit event {self.number}, but the checkpoint saw {self._ahead[0].length}"


def _missing(first: int, last: int) -> str:
    return f"audit event {first} is missing" if first == last else f"audit events {first} to {last} are missing"
