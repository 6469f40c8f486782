"""A store as it stood at an earlier moment. A moment is the number of the last version written by then."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from memoryreview.stores.access import Access
from memoryreview.stores.models import Changeset, Operation, Version
from memoryreview.text.content import check_label

SEARCHED_AT_ONCE = 5000
_CLOCK_SKEW = timedelta(hours=1)


def moment_at(access: Access, time: datetime) -> int:
    earlier = Changeset.objects.filter(store=access.store, created_at__lte=time).order_by("-created_at")
    return earlier.values_list("version_count", flat=True).first() or 0


def moments_around(access: Access, since: datetime | None, until: datetime | None) -> tuple[int, int]:
    """A version of that time comes after the first, and no later than the second. Its own time has no index."""
    opened, now = access.store.created_at, timezone.now()
    first = moment_at(access, since - _CLOCK_SKEW) if since and since > opened else 0
    return first, moment_at(access, until + _CLOCK_SKEW) if until and until < now else access.store.version_count


def latest_at(versions: QuerySet[Version], moment: int) -> QuerySet[Version]:
    """Those that were their file's latest. That includes deletions."""
    later = Version.objects.filter(memory=OuterRef("memory"), number__gt=OuterRef("number"), number__lte=moment)
    return versions.filter(~Exists(later), number__lte=moment)


def files_at(access: Access, moment: int) -> QuerySet[Version]:
    """In order of path, without those that have been redacted since."""
    return latest_at(access.versions(), moment).exclude(Q(operation=Operation.DELETED) | Q(path="")).order_by("path")


def changed_between(access: Access, start: int, end: int) -> QuerySet[Version]:
    """For each file written after `start`, its version at `end`."""
    return latest_at(access.versions().filter(number__gt=start), end).order_by("number")


def earlier_states(access: Access, versions: Sequence[Version], moment: int) -> dict[str, Version]:
    """By memory id: how these versions' files stood at the moment."""
    files = Version.objects.filter(access.scope(), memory__in=[version.memory_id for version in versions])
    return {version.memory_id: version for version in latest_at(files, moment)}


def deleted_files(access: Access) -> QuerySet[Version]:
    """The versions that deleted them, latest first."""
    gone = access.store.memories.filter(path=None).values("head")
    return Version.objects.filter(access.scope(), id__in=gone).exclude(path="").order_by("-number")


def phrase_pattern(text: str) -> re.Pattern[str]:
    return re.compile(r"\s+".join("".join(map(_any_case, word)) for word in text.split()), re.IGNORECASE)


def _any_case(letter: str) -> str:
    """Spelled out, because PostgreSQL in the C locale knows letter case only in ASCII."""
    cases = sorted({letter, letter.lower(), letter.upper(), letter.upper().lower()})
    return re.escape(letter) if letter.isascii() or len(cases) == 1 else f"(?:{'|'.join(cases)})"


def mentions(access: Access, text: str, moment: int) -> QuerySet[Version]:
    """Versions in which the text came into a file or left it, latest first, of `SEARCHED_AT_ONCE` up to the moment."""
    check_label(text, "The text", 500)
    has = _holding("content", text)
    had = _holding("previous__content", text) & access.scope(field="previous__path")
    window = access.versions().filter(number__range=(moment - SEARCHED_AT_ONCE + 1, moment))
    return window.filter(has ^ had).exclude(path="").select_related("previous").order_by("-number")


def _holding(field: str, text: str) -> Q:
    """SQLite's LIKE is far quicker than its patterns, but knows letter case only in ASCII, and no line breaks."""
    word = max(filter(str.isascii, text.split()), key=len, default="")
    roughly = Q(**{f"{field}__icontains": word})
    return roughly if word == text else roughly & Q(**{f"{field}__iregex": phrase_pattern(text).pattern})
