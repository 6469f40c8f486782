"""What a place must offer to be kept in step with a store. No Django here."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from memoryreview.stores.writes import Write
from memoryreview.text.content import sha256


@dataclass
class Listing:
    hashes: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each file's text, by path."""
    unusable: dict[str, str] = field(default_factory=dict)
    """Why a path, and all under it, is left out. That is never read as a deletion."""
    remarks: dict[str, str] = field(default_factory=dict)
    """What a person should know of a path that is not left out."""


class Side(Protocol):
    def listing(self) -> Listing: ...

    def read(self, paths: Collection[str]) -> Mapping[str, str]:
        """Leaves out a file that has gone meanwhile."""

    def write(self, writes: Sequence[Write]) -> Mapping[str, str]:
        """Each only over the content with its base hash. Returns why, by path, for each that failed."""


class Home(Side, Protocol):
    """The store, here or on a server. Only it is given moves to write."""

    def may_write(self, path: str) -> bool: ...

    def propose(self, write: Write, title: str, reason: str) -> str:
        """Returns the proposal's id; "" if the same change was turned down before. Raises a Refusal if it cannot."""

    def withdraw(self, proposal_id: str) -> None:
        """Takes one of this link's proposals out of the queue, if it is still undecided."""

    def once_held(self, hashes: Mapping[str, str]) -> Collection[str]:
        """The paths at which the store's history has a version with that hash."""

    def recent_texts(self, path: str, most: int) -> Sequence[str]:
        """What the store has held at that path, newest first."""

    def states(self, proposal_ids: Collection[str]) -> Mapping[str, str]:
        """Of a proposal that a reviewer edited, the state of the edited one."""


class Agreement(NamedTuple):
    sha256: str
    """Of the other side's text when it was last taken in or written. Empty where it had deleted the file."""
    waiting: str = ""
    """The proposal that holds that text until a person decides."""


class Memo(Protocol):
    """The last agreed state."""

    def agreements(self) -> Mapping[str, Agreement]: ...

    def texts(self, paths: Collection[str]) -> Mapping[str, str]: ...

    def save(self, texts: Mapping[str, str | None], waiting: str = "") -> None:
        """None forgets the path, unless a proposal is waiting on it."""


def agreed_texts(
    memo: Memo, agreed: Mapping[str, Agreement], paths: Collection[str], there_now: Mapping[str, str]
) -> dict[str, str]:
    """A text that has been redacted here is still known by its hash, where the other side has not changed it."""
    paths = [path for path in paths if path in agreed]
    unchanged = {p: there_now[p] for p in paths if p in there_now and sha256(there_now[p]) == agreed[p].sha256}
    return {**memo.texts([path for path in paths if path not in unchanged]), **unchanged}
