"""Tells transcript formats apart by content, and hands a file to its reader.

To add a format, write a module with `recognises` and `read`, and list it in `READERS`.
"""

import io
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from typing import IO, Protocol

from memoryreview.errors import Invalid
from memoryreview.transcripts.conversation import Conversation
from memoryreview.transcripts.readers import (
    chatgpt,
    claude_ai,
    claude_code,
    codex,
    gemini,
    hosted_events,
    openai_messages,
    session_json,
)
from memoryreview.transcripts.readers.arrays import opens_array, read_array
from memoryreview.transcripts.readers.dialogue import not_empty
from memoryreview.transcripts.readers.packed import unpacked
from memoryreview.transcripts.readers.records import (
    NothingSaid,
    Notice,
    OverLimit,
    Record,
    is_blank,
    read_document,
    read_lines,
)

RECORDS_TO_RECOGNISE = 200


class Reader(Protocol):
    def recognises(self, record: Record) -> bool: ...

    def read(self, records: Iterable[object], name: str, notice: Notice) -> Iterator[Conversation]:
        """`records` can be gone through more than once."""


READERS: tuple[Reader, ...] = (
    *(claude_code, codex, gemini, claude_ai, chatgpt, hosted_events),
    *(session_json, openai_messages),  # Last, because their signs are the vaguest.
)


@dataclass
class _Records:
    text: IO[str]
    read: Callable[[IO[str]], Iterator[object]]

    def __iter__(self) -> Iterator[object]:
        self.text.seek(0)
        return self.read(self.text)


def read_conversations(stream: IO[bytes], name: str, notice: Notice) -> Iterator[Conversation]:
    """Raises `Invalid` for a file that holds no conversation, and tells `notice` about damage that it read past."""
    content, once = unpacked(stream), cache(notice)
    content.seek(0)
    text = io.TextIOWrapper(content, encoding=json.detect_encoding(content.read(4)), errors="replace")
    try:
        reader, records = _recognised(text, name, once)
        yield from not_empty(reader.read(records, name, once))
    finally:
        if not stream.closed:
            text.detach()  # The stream is the caller's to close.


def _recognised(text: IO[str], name: str, notice: Notice) -> tuple[Reader, Iterable[object]]:
    text.seek(0)
    opening = next((line.strip() for line in iter(lambda: text.readline(1 << 20), "") if not is_blank(line)), "")
    if not opening:
        raise NothingSaid("It is empty.")

    text.seek(0)
    if opens_array(text):
        try:
            if found := _reader_for(_Records(text, partial(read_array, notice=_ignore))):
                return found, _Records(text, partial(read_array, notice=notice))
        except OverLimit:
            raise
        except Invalid:
            pass  # It may be lines, of which the first is damaged.

    text.seek(0)
    reader = _reader_for(read_lines(text, lambda record: _reader_for([record]) is not None, _ignore))
    # A document can have whole records on lines of their own. Logs never are one, and may be huge.
    is_log = reader is not None and (reader in (claude_code, codex) or _is_json(opening))
    if opening.startswith("[") or (opening.startswith("{") and not is_log):
        text.seek(0)
        try:
            records = read_document(text, notice)
        except Invalid:
            # JSON Lines of an unknown format are not to be called invalid JSON.
            if not reader and not _is_json(opening):
                raise
        else:
            if found := _reader_for(records):
                return found, records
    if reader:
        return reader, _Records(text, partial(read_lines, recognises=reader.recognises, notice=notice))
    if name.endswith(".meta.json"):
        raise NothingSaid("It is a sub-agent's .meta.json sidecar, which holds no conversation.")
    if name.endswith("sessions-index.json"):
        raise NothingSaid("It is Claude Code's list of sessions, which holds no conversation.")
    raise Invalid(
        "It is not a transcript in a known format (Claude Code, Codex, Gemini CLI, a claude.ai or ChatGPT export, "
        "Managed Agents events, OpenAI-style messages or Session JSON)."
    )


def _reader_for(records: Iterable[object]) -> Reader | None:
    objects = (record for record in islice(records, RECORDS_TO_RECOGNISE) if isinstance(record, dict))
    return next((reader for record in objects for reader in READERS if reader.recognises(record)), None)


def _is_json(line: str) -> bool:
    with suppress(ValueError, RecursionError):
        return isinstance(json.loads(line), dict)
    return False


def _ignore(remark: str) -> None:
    pass
