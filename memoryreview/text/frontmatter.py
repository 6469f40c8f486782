"""Reads a note's YAML front matter. It is never written back, so its bytes stay as they are."""

import re
from datetime import UTC, datetime

import yaml
from dateutil import parser

from memoryreview.text.document import Document

_FIELD = re.compile(r"^[ \t]*([\w-]+):[ \t]*(.*(?:\n(?![ \t]*[\w-]+:)[ \t]+.*)*)", re.MULTILINE)
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def fields(document: Document) -> dict[str, str]:
    """Values by lower-case name, with nested ones (`metadata.type`) lifted to the top.

    Read field by field, because agents write values such as `description: Rule: no mocks` that are not valid YAML.
    """
    block = "\n".join(document.bare_lines[: document.body_start])
    found: dict[str, str] = {}
    for name, value in _FIELD.findall(block):
        found.setdefault(name.lower(), _scalar(value))
    return found


def _scalar(source: str) -> str:
    if source.startswith(('"', "'", "|", ">")):
        try:
            if isinstance(value := yaml.load(source, _Loader), str):
                source = value
        except yaml.YAMLError:
            pass
    return " ".join(source.split())


def modified(text: str) -> datetime | None:
    return one_day(fields(Document.parse(text)).get("modified", "")) if "modified" in text.lower() else None


def one_day(stamp: str) -> datetime | None:
    """The moment, where the stamp names one day beyond doubt: 03/04/2026 and a bare year do not."""
    try:
        if re.match(r"\d{4}\W?\d\d?\W?\d", stamp):
            readings = {parser.parse(stamp)}
        else:
            readings = {
                parser.parse(stamp, dayfirst=first, default=datetime(2000 + first, 1 + first, 1 + first))  # noqa: DTZ001
                for first in (False, True)
            }
    except (ValueError, OverflowError):
        return None
    moment = readings.pop()
    return None if readings else moment.replace(tzinfo=moment.tzinfo or UTC)
