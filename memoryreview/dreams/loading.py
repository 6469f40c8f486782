"""Builds a dream's snapshot from the database."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from django.utils import timezone

from memoryreview import db
from memoryreview.audit.actors import ActorKind
from memoryreview.dreams.marks import starting_points
from memoryreview.dreams.models import Reader
from memoryreview.dreams.policy import policy_of
from memoryreview.dreams.snapshot import Note, Snapshot, Transcript, Written
from memoryreview.review.drafts import Kind
from memoryreview.review.models import OPEN
from memoryreview.review.queue import visible_proposals
from memoryreview.stores.access import Access
from memoryreview.stores.lineage import line_versions
from memoryreview.stores.models import Version
from memoryreview.text.document import Document
from memoryreview.transcripts.models import Session
from memoryreview.transcripts.sessions import oldest_first, quotable_sessions, turns_of


@dataclass(frozen=True)
class Loaded:
    snapshot: Snapshot
    heads: Mapping[str, Version]
    sessions: Sequence[Session]
    starts: Mapping[Reader, Mapping[str, int]]

    def unread(self, reader: Reader) -> list[Session]:
        return [session for session in self.sessions if self.starts[reader].get(session.id, 0) < session.message_count]

    def of_sessions(self, sessions: Sequence[Session], reader: Reader) -> Snapshot:
        transcripts = partial(load_transcripts, sessions, self.starts[reader])
        return replace(self.snapshot, transcripts=transcripts, session_count=len(sessions))


def load(access: Access, session_ids: Sequence[str] | None) -> Loaded:
    """Chosen sessions are read from their start."""
    with db.reading():
        current = Version.objects.filter(id__in=access.memories().values("head")).order_by("path")
        heads = {version.path: version for version in current}
        notes = dict(_notes(heads))
        readable = oldest_first(quotable_sessions(access).filter(excluded=False))
        sessions = list(readable if session_ids is None else readable.filter(id__in=session_ids))
        starts = {reader: starting_points(access.store, reader) if session_ids is None else {} for reader in Reader}
        unseen = frozenset(access.store.unimported.values_list("path", flat=True))
        about_index = visible_proposals(access).filter(kind=Kind.INDEX, state__in=OPEN).order_by("number")
        offered = [{kept.path for kept in proposal.reliances} for proposal in about_index.only("reliance_data")]
    transcripts = partial(load_transcripts, sessions, starts[Reader.RULES])
    budget = policy_of(access.store).index_budget
    snapshot = Snapshot(timezone.now(), notes, transcripts, len(sessions), unseen, budget, offered)
    return Loaded(snapshot, heads, sessions, starts)


def _notes(heads: Mapping[str, Version]) -> Iterator[tuple[str, Note]]:
    for (path, head), origins in zip(heads.items(), line_versions(list(heads.values())), strict=True):
        dates = {v.number: Written(v.written_at, v.written_exactly) for v in {v.number: v for v in origins}.values()}
        yield path, Note(path, Document.parse(head.content), [dates[version.number] for version in origins])


def load_transcripts(sessions: Sequence[Session], starts: Mapping[str, int]) -> Iterator[Transcript]:
    for session in sessions:
        turns = turns_of(session, 0, session.message_count)
        agent = session.actor_name if session.actor_kind == ActorKind.AGENT else ""
        yield Transcript(session.id, session.title, turns, starts.get(session.id, 0), agent)
