"""A conversation in the one shape that every format is read into. No Django here."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

Role = Literal["user", "assistant", "tool", "system"]


@dataclass(slots=True)
class Turn:
    role: Role
    """`user` is only what a person typed. A `tool` turn is a call together with its result."""
    content: str
    timestamp: datetime | None = None
    name: str = ""
    input: str | dict[str, Any] | None = None
    is_error: bool = False
    key: str = ""
    """Names this turn wherever it is read again: in the same file grown longer, or copied into a resumed session."""


@dataclass(slots=True)
class Conversation:
    """A session, or one stretch of it: a reader yields a long session as several with the same `external_id`."""

    external_id: str
    title: str = ""
    """A later stretch that has a title replaces an earlier one's."""
    source: str = ""
    """The format, as people name it."""
    turns: list[Turn] = field(default_factory=list)
    is_unnamed: bool = False
    """Its source gives it no id, so each key stands for all the turns up to that one, and storage finds the session by
    them. A later stretch begins with the last turn of the one before. `external_id` comes from the file's name.
    """
