"""Reads a JSON array an item at a time, because an export is one document of hundreds of megabytes."""

import json
import re
from collections.abc import Iterator
from typing import IO

from memoryreview.errors import Invalid
from memoryreview.transcripts.readers import records
from memoryreview.transcripts.readers.records import DECODER, GARBLED, TOO_DEEP, Notice, OverLimit

_CHUNK = 1 << 20
_OPENING = re.compile(r'\s*(\{\s*"(?:conversations|sessions)"\s*:\s*)?\[(?=\s*\{)')
_BETWEEN = re.compile(r"[\s,]*")


def opens_array(text: IO[str]) -> bool:
    return _OPENING.match(text.read(_CHUNK)) is not None


def read_array(text: IO[str], notice: Notice) -> Iterator[object]:
    """Also reads one array after another, and one that is the first field of an object."""
    buffer = text.read(_CHUNK)
    opening = _OPENING.match(buffer)
    assert opening
    position, lines, is_open = opening.end(), 0, True
    while True:
        position = between.end() if (between := _BETWEEN.match(buffer, position)) else position
        if buffer.startswith("]" if is_open else "[", position):
            if opening[1]:
                return
            position, is_open = position + 1, not is_open
            continue
        try:
            item, end = DECODER.raw_decode(buffer, position)
        except json.JSONDecodeError as error:
            line, why = lines + error.lineno, error.msg
        except (RecursionError, ValueError):
            raise Invalid(TOO_DEEP) from None
        else:
            if buffer.find("\ufffd", position, end) >= 0:
                notice(GARBLED)
            position = end
            yield item
            continue
        # The item may only be incomplete.
        lines += buffer.count("\n", 0, position)
        buffer, position = buffer[position:], 0
        room = records.MAX_RECORD_CHARACTERS - len(buffer)
        if more := text.read(max(1, min(room, max(_CHUNK, len(buffer))))):
            if room <= 0:
                raise OverLimit(
                    f"The conversation at line {lines + 1:,} is damaged, or over {records.MAX_RECORD_CHARACTERS:,} "
                    "characters, the limit for one. Nothing after it was read."
                )
            buffer += more
        elif buffer or is_open:
            raise Invalid(f"It is not valid JSON (line {line:,}: {why}). Nothing after that was read.")
        else:
            return
