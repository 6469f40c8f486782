"""The parts of a proposal, as they are kept in its JSON columns."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from memoryreview.text.patch import Patch


class ChangeRecord(Struct, frozen=True):
    path: str
    version_id: str | None
    """The base version; None where there was no file."""
    patch: Patch | None
    new_path: str | None = None


class RelianceRecord(Struct, frozen=True):
    path: str
    version_id: str
    start: int
    end: int


class Speaker(StrEnum):
    PERSON = "person"
    AGENT = "agent"
    TOOL = "tool"
    MEMORY = "memory"
    DOCUMENT = "document"


class Evidence(Struct, frozen=True):
    """A quote that the server found in its source. It holds its own copy, so it outlives the session."""

    quote: str
    speaker: Speaker
    reported_by: str
    at: datetime | None = None
    session_id: str | None = None
    position: int | None = None
    path: str | None = None
    version_id: str | None = None
    tool: str = ""
    source_id: str | None = None
    source_name: str = ""
    offset: int = 0
    """Where in that source's text it stood, in characters."""
