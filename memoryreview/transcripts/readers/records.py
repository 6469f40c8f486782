"""Turns a file into JSON objects, whether it holds one a line or is a single document, and survives damage."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import IO, Any

import msgspec

from memoryreview.errors import Invalid

MAX_RECORD_CHARACTERS = 25_000_000
"""The limit for a line, for an item of an array, and for any other JSON document."""
MAX_RECOVERY_ATTEMPTS = 32
TOO_DEEP = "Its JSON is nested too deeply, or holds a number too long to read."
GARBLED = "Some characters were unreadable, and show as \ufffd. Save the file as UTF-8."

Record = dict[str, Any]
Notice = Callable[[str], None]
Recogniser = Callable[[Record], bool]

DECODER = json.JSONDecoder(strict=False)
_PADDING = re.compile(r"[\s\0\ufeff]*")
_OBJECT_START = re.compile(r'\{ ?"')


class OverLimit(Invalid):
    pass


class NothingSaid(Invalid):
    """The file is sound, and holds no conversation. Agents leave many such beside their transcripts."""


class UnknownRecords:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()

    def add(self, kind: str) -> None:
        # Anything else may be content, which is not masked yet.
        self.counts[kind if re.fullmatch(r"[a-z_ -]{1,30}", kind) else "other"] += 1

    def report(self, notice: Notice) -> None:
        if self.counts:
            kinds = ", ".join(f"{kind}: {count:,}" for kind, count in self.counts.most_common(5))
            notice(f"Records of an unknown type were skipped ({kinds}).")


class Damage:
    """Counts one kind of trouble, to report it once."""

    def __init__(self, what: str) -> None:
        self.what = what
        self.count = self.first = 0

    def add(self, line: int) -> None:
        self.count += 1
        self.first = self.first or line

    def report(self, notice: Notice) -> None:
        if self.count == 1:
            notice(f"Line {self.first:,} {self.what}.")
        elif self.count:
            notice(f"{self.count:,} lines {self.what} (first: line {self.first:,}).")


def is_blank(text: str) -> bool:
    return _PADDING.fullmatch(text) is not None


def read_document(text: IO[str], notice: Notice) -> list[object]:
    """Reads a file whose JSON is spread over many lines."""
    document = text.read(MAX_RECORD_CHARACTERS + 1)
    if len(document) > MAX_RECORD_CHARACTERS:
        raise OverLimit(f"It is over {MAX_RECORD_CHARACTERS:,} characters, the limit for one JSON document.")
    try:
        value = DECODER.decode(document)
    except json.JSONDecodeError as error:
        raise Invalid(f"It is not valid JSON (line {error.lineno:,}, column {error.colno:,}: {error.msg}).") from None
    except (RecursionError, ValueError):
        raise Invalid(TOO_DEEP) from None
    if "\ufffd" in document:
        notice(GARBLED)
    if isinstance(value, dict) and "messages" not in value and isinstance(value.get("conversations"), list):
        value = value["conversations"]
    return value if isinstance(value, list) else [value]


def read_lines(text: IO[str], recognises: Recogniser, notice: Notice) -> Iterator[object]:
    unreadable = Damage("could not be read")
    too_long = Damage(f"went past the limit of {MAX_RECORD_CHARACTERS:,} characters")
    garbled = Damage("held unreadable characters, which show as \ufffd")
    for number, line in enumerate(iter(lambda: text.readline(MAX_RECORD_CHARACTERS + 1), ""), 1):
        if len(line) > MAX_RECORD_CHARACTERS and not line.endswith("\n"):
            too_long.add(number)
            while line and not line.endswith("\n"):
                line = text.readline(1 << 20)
            continue
        try:
            values = [msgspec.json.decode(line)]
        except (msgspec.DecodeError, ValueError, RecursionError):
            values, end = _adjacent_values(line, 0)
            if end < len(line):
                unreadable.add(number)
                values += _glued_on(line, end, recognises)
        if values and "\ufffd" in line:
            garbled.add(number)
        for value in values:
            yield from value if isinstance(value, list) else (value,)
    for damage in (unreadable, too_long, garbled):
        damage.report(notice)


def _adjacent_values(line: str, position: int) -> tuple[list[Any], int]:
    """Slower than msgspec, but takes lone surrogates, NaN, and several objects in a row."""
    values = []
    while (padding := _PADDING.match(line, position)) and line.startswith(("{", "["), position := padding.end()):
        try:
            value, position = DECODER.raw_decode(line, position)
        except (ValueError, RecursionError):
            break
        values.append(value)
    return values, position


def _glued_on(line: str, position: int, recognises: Recogniser) -> list[Any]:
    """Finds the records that were written straight after a cut one. What is nested in the cut one must not count."""
    failures = 0
    while failures < MAX_RECOVERY_ATTEMPTS and (start := _OBJECT_START.search(line, position + 1)):
        values, end = _adjacent_values(line, start.start())
        if values and end == len(line):
            # The cut may have fallen just after a nested object, unless that would leave the line's end unexplained.
            may_be_nested = line[: start.start()].rstrip().endswith((":", ",", "["))
            if may_be_nested and (len(values) > 1 or not line.endswith("\n")):
                del values[0]
            return [value for value in values if isinstance(value, dict) and recognises(value)]
        failures += not values
        position = max(start.start(), end - 1)
    return []
