"""Times in addresses. A form adds the reader's zone as `tz`, so that a link means the same to everyone."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.http import HttpRequest
from django.utils import timezone

from memoryreview.errors import Invalid
from memoryreview.stores.access import Access
from memoryreview.stores.moments import moment_at
from memoryreview.web.pages import one


@dataclass(frozen=True)
class Moment:
    number: int
    """That of the last version written by then."""
    time: datetime


def time_in(request: HttpRequest, field: str, *, day_ends: bool = True) -> datetime | None:
    """A day alone means its end, or else its start. So does a minute."""
    if not (typed := request.GET.get(field, "").strip()):
        return None
    try:
        zone = ZoneInfo(request.GET["tz"]) if request.GET.get("tz") else UTC
        # An offset's plus arrives as a space, unless it was escaped.
        read = datetime.fromisoformat(re.sub(r"(:[\d.]+) (?=\d\d(:?\d\d)?$)", r"\1+", typed))
        if day_ends and typed.count(":") < 2 and not read.tzinfo:
            read = read + timedelta(minutes=1, microseconds=-1) if ":" in typed else datetime.combine(read, time.max)
        return read.replace(tzinfo=read.tzinfo or zone).astimezone(UTC)
    except (ValueError, OverflowError, OSError, ZoneInfoNotFoundError):
        raise Invalid(f"{typed[:50]!r} does not name a moment. Write it like 2026-03-01 or 2026-03-01T14:30.") from None


def moment_in(request: HttpRequest, access: Access, field: str) -> Moment:
    """The field holds a time or a changeset's id. Left empty, it means now."""
    if request.GET.get(field, "").startswith("chg_"):
        changeset = one(access.changesets(), request.GET[field])
        return Moment(changeset.version_count, changeset.created_at)
    at = time_in(request, field) or timezone.now()
    return Moment(moment_at(access, at), at)
