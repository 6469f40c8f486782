"""Puts a store's text into prompts: as JSON, so that it cannot pass for the prompt, and with secrets masked."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from memoryreview.dreams.snapshot import Note, Snapshot
from memoryreview.review.drafts import Quote
from memoryreview.text.paths import INDEX_PATH, as_path
from memoryreview.text.secrets import mask

T = TypeVar("T")
WHO = {"user": "person", "assistant": "agent", "tool": "tool", "system": "system"}
_OUTLINE_CHARACTERS = 30_000


def tagged(tag: str, rows: Iterable[object]) -> str:
    """One JSON value to a line. No line can begin with a tag, and a closing tag inside a string is escaped."""
    lines = [json.dumps(_masked(row), ensure_ascii=False).replace("</", "<\\/") for row in rows]
    return "\n".join([f"<{tag}>", *lines, f"</{tag}>"])


def _masked(value: object) -> object:
    if isinstance(value, dict):
        return {name: _masked(item) for name, item in value.items() if item not in (None, "")}
    if isinstance(value, list | tuple):
        return list(map(_masked, value))
    return mask(value) if isinstance(value, str) else value


def clipped(text: str, limit: int) -> str:
    """Masks first: a secret that is cut can no longer be recognised."""
    if len(text) <= limit or len(text := mask(text)) <= limit:
        return text
    return f"{text[: limit * 2 // 3]} […] {text[-limit // 3 :]}"


def as_shown(note: Note) -> str:
    """A model cannot see line endings, so it is given plain ones."""
    return "".join(f"{line}\n" for line in note.document.bare_lines)


def file_row(note: Note) -> dict[str, object]:
    dates = [written.at for written in note.written if written.at]
    return {"path": note.path, "last_written": f"{max(dates):%Y-%m-%d}" if dates else "unknown", "text": as_shown(note)}


def size_of(note: Note) -> int:
    return len(note.document.text) + len(note.path) + 50


def outline(snapshot: Snapshot) -> list[object]:
    """A small store whole; otherwise its index and the first of its paths."""
    notes = snapshot.notes
    if sum(map(size_of, notes.values())) <= _OUTLINE_CHARACTERS:
        return [file_row(note) for note in notes.values()]
    index = (
        [{"path": INDEX_PATH, "text": clipped(notes[INDEX_PATH].document.text, 25_000)}] if INDEX_PATH in notes else []
    )
    return [*index, {"paths": list(next(packed(notes, len, _OUTLINE_CHARACTERS // 3))), "files_in_all": len(notes)}]


def packed(items: Iterable[T], size: Callable[[T], int], limit: int) -> Iterator[Sequence[T]]:
    """Runs of items within the limit. An item larger than the limit goes alone."""
    batch: list[T] = []
    total = 0
    for item in items:
        if batch and total + size(item) > limit:
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += size(item)
    if batch:
        yield batch


class Sources:
    """Short names for turns, such as S2#5, within one request."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def session(self, session_id: str) -> str:
        return f"S{self._numbers.setdefault(session_id, len(self._numbers) + 1)}"

    def turn(self, session_id: str, position: int | None) -> str:
        return f"{self.session(session_id)}#{position}"

    def quote(self, source: str, text: str) -> Quote:
        """A source that was never given out is taken for a path, where the quote will not be found."""
        name, _, position = source.strip().upper().partition("#")
        for session_id, number in self._numbers.items():
            if name == f"S{number}":
                return Quote(text, session_id, int(position) if position.isdecimal() and len(position) < 9 else None)
        return Quote(text, path=as_path(source.strip()))
