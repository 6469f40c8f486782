"""A moment as a person types it, on a page or on the command line."""

import re
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from memoryreview.errors import Invalid
from memoryreview.text.frontmatter import one_day

_CLOCK = re.compile(r":|\dT\d", re.IGNORECASE)
_TO_THE_MINUTE = re.compile(r"[\d-]+[T ]\d\d:?\d\d(?![\d:])", re.IGNORECASE)


def moment_meant(typed: str, zone: str = "", *, at_its_end: bool = True) -> datetime:
    """In `zone`, or else UTC, unless it has an offset. A day or a minute stands for its end, or else its start."""
    try:
        local = ZoneInfo(zone) if zone else UTC
    except (ValueError, OSError, ZoneInfoNotFoundError):
        raise Invalid(f"{zone[:50]!r} is not a time zone. Write it like Europe/Berlin.") from None
    # In an address, an offset's plus arrives as a space unless it was escaped.
    typed = re.sub(r"(:[\d.]+) (?=\d\d(:?\d\d)?$)", r"\1+", typed.strip())
    if not _CLOCK.search(typed) and (day := one_day(typed)) and day.time() == time.min:
        typed = day.date().isoformat()
    try:
        read = datetime.fromisoformat(typed.upper())
        if at_its_end and len(typed) <= len("2026-03-01"):
            read = datetime.combine(read, time.max)
        elif at_its_end and _TO_THE_MINUTE.match(typed):
            read += timedelta(minutes=1, microseconds=-1)
        return read.replace(tzinfo=read.tzinfo or local).astimezone(UTC)
    except (ValueError, OverflowError):
        raise Invalid(f"{typed[:50]!r} does not name a moment. Write it like 2026-03-01 or 2026-03-01T14:30.") from None
