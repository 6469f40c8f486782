"""Which parts of which sessions a store's dreams have yet to read."""

from collections.abc import Mapping
from typing import Any

from django.db.models import F, Max, Min, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from memoryreview import db
from memoryreview.dreams.models import Mark, Mode, Reader
from memoryreview.jobs.models import Status
from memoryreview.review.models import Mention, State
from memoryreview.stores.models import Store
from memoryreview.transcripts.models import Session


def with_marks(sessions: QuerySet[Session], store: Store, reader: Reader = Reader.RULES) -> QuerySet[Any]:
    """Adds `read_count`."""
    mark = Mark.objects.filter(store=store, reader=reader, session=OuterRef("pk")).values("position")
    return sessions.annotate(read_count=Coalesce(Subquery(mark), 0))


def unread(sessions: QuerySet[Session], store: Store, reader: Reader = Reader.RULES) -> QuerySet[Any]:
    return with_marks(sessions, store, reader).filter(excluded=False, message_count__gt=F("read_count"))


def starting_points(store: Store, reader: Reader) -> dict[str, int]:
    """By session. One is read again from a lesson that has gone stale since the last dream read it."""
    points = dict(store.marks.filter(reader=reader).values_list("session", "position"))
    general = store.dreams.filter(mode=Mode.LEARN, status=Status.COMPLETED, session_ids__isnull=True)
    if last := general.aggregate(at=Max("started_at"))["at"]:
        stale = Mention.objects.filter(
            proposal__store=store, proposal__state=State.STALE, proposal__state_changed_at__gte=last
        )
        for session_id, position in stale.exclude(session_id="").values_list("session_id").annotate(Min("position")):
            points[session_id] = min(position, points.get(session_id, 0))
    return points


def save_marks(store: Store, reader: Reader, positions: Mapping[str, int]) -> None:
    """Needs the store's lock."""
    for chunk in db.chunks(list(positions)):
        store.marks.filter(reader=reader, session__in=chunk).delete()
        still_there = Session.objects.filter(id__in=chunk).values_list("id", flat=True)
        db.insert([Mark(store=store, reader=reader, session_id=key, position=positions[key]) for key in still_there])
