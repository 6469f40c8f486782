"""Times in addresses. A form adds the reader's zone as `tz`, so that a link means the same to everyone."""

from dataclasses import dataclass
from datetime import datetime

from django.http import HttpRequest
from django.utils import timezone

from memoryreview.stores.access import Access
from memoryreview.stores.moments import moment_at
from memoryreview.text.moments import moment_meant
from memoryreview.web.pages import one


@dataclass(frozen=True)
class Moment:
    number: int
    """That of the last version written by then."""
    time: datetime


def time_in(request: HttpRequest, field: str, *, at_its_end: bool = True) -> datetime | None:
    typed = request.GET.get(field, "").strip()
    return moment_meant(typed, request.GET.get("tz", ""), at_its_end=at_its_end) if typed else None


def moment_in(request: HttpRequest, access: Access, field: str) -> Moment:
    """The field holds a time or a changeset's id. Left empty, it means now."""
    if request.GET.get(field, "").startswith("chg_"):
        changeset = one(access.changesets(), request.GET[field])
        return Moment(changeset.version_count, changeset.created_at)
    at = time_in(request, field) or timezone.now()
    return Moment(moment_at(access, at), at)
