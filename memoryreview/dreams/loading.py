"""Builds a dream's snapshot from the database."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import attrgetter

from django.db.models import F, Max, Min
from django.utils import timezone

from memoryreview import db
from memoryreview.audit.actors import ActorKind
from memoryreview.dreams.snapshot import Note, Snapshot, Transcript, Written
from memoryreview.jobs.models import Status
from memoryreview.review.models import Mention, State
from memoryreview.stores.access import Access
from memoryreview.stores.lineage import line_origins
from memoryreview.stores.models import Version
from memoryreview.text.document import Document
from memoryreview.transcripts.conversation import Turn
from memoryreview.transcripts.models import Message, Session
from memoryreview.transcripts.sessions import oldest_first, visible_sessions


@dataclass(frozen=True)
class Loaded:
    snapshot: Snapshot
    heads: Mapping[str, Version]
    sessions: Sequence[Session]
    """As they were at the snapshot, with `read_count` where this dream starts reading."""


def load(access: Access, session_ids: Sequence[str] | None) -> Loaded:
    with db.reading():
        current = Version.objects.filter(id__in=access.memories().values("head")).order_by("path")
        heads = {version.path: version for version in current}
        notes = dict(_notes(access, heads))
        chosen = (
            visible_sessions(access) if session_ids is None else visible_sessions(access).filter(id__in=session_ids)
        )
        sessions = list(oldest_first(chosen))
        lost = _lost_lessons(access) if session_ids is None else dict.fromkeys(session_ids, 0)
    for session in sessions:
        session.read_count = min(session.read_count, lost.get(session.id, session.read_count))
    unseen = frozenset(access.store.unimported.values_list("path", flat=True))
    snapshot = Snapshot(timezone.now(), notes, partial(_transcripts, sessions), len(sessions), unseen)
    return Loaded(snapshot, heads, sessions)


def _notes(access: Access, heads: Mapping[str, Version]) -> Iterator[tuple[str, Note]]:
    edited = access.memories().filter(head__previous__isnull=False).values("id")
    history = Version.objects.filter(memory__in=edited).order_by("memory", F("number").desc())
    dates = {
        memory_id: [_written(version) for version in line_origins(versions, attrgetter("content"))]
        for memory_id, versions in groupby(history.iterator(200), attrgetter("memory_id"))
    }
    for path, head in heads.items():
        document = Document.parse(head.content)
        yield path, Note(path, document, dates.get(head.memory_id) or [_written(head)] * len(document.lines))


def _written(version: Version) -> Written:
    return Written(version.written_at, version.written_exactly)


def _lost_lessons(access: Access) -> dict[str, int]:
    """Where to read sessions again, because what was learned there has gone stale since the last dream read them."""
    general = access.store.dreams.filter(status=Status.COMPLETED, session_ids__isnull=True)
    last = general.aggregate(at=Max("started_at"))["at"]
    if last is None:
        return {}
    stale = Mention.objects.filter(
        proposal__store=access.store, proposal__state=State.STALE, proposal__state_changed_at__gte=last
    )
    return dict(stale.exclude(session_id="").values_list("session_id").annotate(Min("position")))


def _transcripts(sessions: Sequence[Session]) -> Iterator[Transcript]:
    for session in sessions:
        messages = Message.objects.filter(session=session, position__lt=session.message_count).order_by("position")
        turns = [Turn(*row) for row in messages.values_list(*Message.TURN_FIELDS)]
        agent = session.actor_name if session.actor_kind == ActorKind.AGENT else ""
        yield Transcript(session.id, session.title, turns, session.read_count, agent)
