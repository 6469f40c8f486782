"""Tells transcript formats apart by content, and hands a file to its reader.

To add a format, write a module with `recognises` and `read`, and list it in `READERS`.
"""

import io
import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Protocol

from memoryreview.errors import Invalid
from memoryreview.transcripts.conversation import Conversation
from memoryreview.transcripts.readers import claude_code, session_json
from memoryreview.transcripts.readers.records import Notice, Record, is_blank, read_document, read_lines

RECORDS_TO_RECOGNISE = 200


class Reader(Protocol):
    def recognises(self, record: Record) -> bool: ...

    def read(self, records: Iterable[object], name: str, notice: Notice) -> Iterator[Conversation]: ...


READERS: tuple[Reader, ...] = (claude_code, session_json)


def read_conversations(stream: IO[bytes], name: str, notice: Notice) -> Iterator[Conversation]:
    """Raises `Invalid` for a file that holds no conversation, and tells `notice` about damage that it read past."""
    stream.seek(0)
    text = io.TextIOWrapper(stream, encoding=json.detect_encoding(stream.read(4)), errors="replace")
    try:
        reader, records = _recognised(text, name, notice)
        yield from reader.read(records, name, notice)
    finally:
        if not stream.closed:
            text.detach()  # The stream is the caller's to close.


def _recognised(text: IO[str], name: str, notice: Notice) -> tuple[Reader, Iterable[object]]:
    text.seek(0)
    opening = next((line.strip() for line in iter(lambda: text.readline(1000), "") if not is_blank(line)), "")
    if not opening:
        raise Invalid("It is empty.")

    text.seek(0)
    lines = read_lines(text, lambda record: _reader_for([record]) is not None, lambda _: None)
    reader = _reader_for(lines)
    # A document can have whole records on lines of their own. Claude Code's never are one, and may be huge.
    if opening.startswith("[") or (opening.startswith("{") and reader is not claude_code):
        text.seek(0)
        try:
            records = read_document(text, notice)
        except Invalid:
            if not reader and not _looks_like_json_lines(text):
                raise
        else:
            if found := _reader_for(records):
                return found, records
    if reader:
        text.seek(0)
        return reader, read_lines(text, reader.recognises, notice)
    if name.endswith(".meta.json"):
        raise Invalid("It is a sub-agent's .meta.json sidecar, which holds no conversation.")
    raise Invalid("It is not a transcript in a known format (Claude Code JSONL, or Session JSON).")


def _reader_for(records: Iterable[object]) -> Reader | None:
    objects = (record for record in islice(records, RECORDS_TO_RECOGNISE) if isinstance(record, dict))
    return next((reader for record in objects for reader in READERS if reader.recognises(record)), None)


def _looks_like_json_lines(text: IO[str]) -> bool:
    """JSON Lines of an unknown format are not to be called invalid JSON."""
    text.seek(0)
    first = text.readline(1 << 20).strip()
    return first.startswith("{") and first.endswith("}")
