"""What a commit is asked to do."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Dated:
    """When text was written, for text that is older than its commit."""

    at: datetime | None
    exactly: bool = False


@dataclass(frozen=True)
class Write:
    path: str
    base_sha256: str | None
    """The content that the writer last saw. None creates the file."""
    content: str | None
    """None deletes the file."""
    new_path: str | None = None
    written: Dated | None = None
    memory_id: str = ""
    """When creating: the deleted file that this brings back, so that its history goes on."""

    @property
    def destination(self) -> str:
        return self.new_path or self.path
