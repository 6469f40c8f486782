"""A proposal before the server has checked it. No Django here: dream engines build these."""

from dataclasses import dataclass
from enum import StrEnum

from memoryreview.errors import Invalid
from memoryreview.text.document import line_at
from memoryreview.text.patch import Patch


class Kind(StrEnum):
    NEW_FACT = "new_fact"
    CORRECTION = "correction"
    DUPLICATE = "duplicate"
    CONFLICT = "conflict"
    STALE = "stale"
    DATE = "date"
    MISTAKE = "mistake"
    WORKFLOW = "workflow"
    INSIGHT = "insight"
    MISPLACED = "misplaced"
    INDEX = "index"
    SECRET = "secret"
    EDIT = "edit"


@dataclass(frozen=True)
class FileChange:
    """A patch against the file as its author saw it. Where there was no file, the patch makes one from empty text."""

    path: str
    patch: Patch | None
    """None deletes the file."""
    new_path: str | None = None


@dataclass(frozen=True)
class Quote:
    """Words that stand verbatim in one message of a session, in one file, or in one source document."""

    text: str
    session_id: str | None = None
    position: int | None = None
    """The message's place in the session; None has the server look for it."""
    path: str | None = None
    source_id: str | None = None
    offset: int = 0
    """Where in the source to look first, for words that stand in it more than once."""


@dataclass(frozen=True)
class Reliance:
    """Lines that must outlive the change, such as the copy that is kept. With no lines, only the file must."""

    path: str
    start: int = 0
    end: int = 0

    @classmethod
    def on(cls, path: str, text: str | None, passage: str) -> "Reliance":
        """The lines of `text` in which the passage stands."""
        if text is None or not passage.strip() or passage not in text:
            raise Invalid(f"The passage that it relies on was not found word for word in {path}.")
        at = text.index(passage)
        return cls(path, line_at(text, at), line_at(text, at + len(passage.rstrip("\r\n"))) + 1)


@dataclass(frozen=True)
class Draft:
    kind: Kind
    title: str
    reason: str
    changes: tuple[FileChange, ...]
    """At most one for each file."""
    quotes: tuple[Quote, ...] = ()
    relies_on: tuple[Reliance, ...] = ()
    warnings: tuple[str, ...] = ()
    question: str = ""
    """Drafts that ask the same question are rivals: accepting one retires the others."""
    grade: str = ""
    """An independent grader's verdict."""
