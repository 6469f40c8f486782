"""The texts that each way may read."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from django.db.models import F

from memoryreview import db
from memoryreview.dreams.policy import GUIDELINES_PATH
from memoryreview.questions.models import Way
from memoryreview.questions.reading import Text
from memoryreview.review.models import State
from memoryreview.review.plan import ideas_of, together
from memoryreview.review.queue import visible_proposals
from memoryreview.sources.library import visible_sources
from memoryreview.stores.access import Access
from memoryreview.text.merge import Outcome
from memoryreview.text.secrets import mask
from memoryreview.transcripts.sessions import visible_sessions

MAX_SESSION_CHARACTERS = 20_000_000


@dataclass(frozen=True)
class Material:
    documents: list[Text]
    sessions: list[Text]
    sessions_left_out: int
    notes: list[Text]
    planned: list[Outcome]
    proposals: int

    @property
    def ways(self) -> dict[Way, list[Text]]:
        return {
            Way.SOURCES: self.documents + self.sessions,
            Way.MEMORY: self.notes,
            Way.ACCEPTED: after(self.notes, self.planned),
        }

    def masked(self) -> "Material":
        """For a model. A secret could not be recognised once it is cut into pieces; sources are stored masked."""
        planned = [
            replace(f, before=f.before and mask(f.before), after=f.after and mask(f.after)) for f in self.planned
        ]
        return replace(self, notes=[Text(text.name, mask(text.body)) for text in self.notes], planned=planned)


def load(access: Access) -> Material:
    with db.reading():
        documents = [Text(*row) for row in visible_sources(access).values_list("name", "text")]
        accepted = list(visible_proposals(access).filter(state=State.ACCEPTED).order_by("number"))
        merged = together(access.store, ideas_of(accepted))
        sessions, left_out = _sessions(access)
        return Material(documents, sessions, left_out, notes(access), merged.files, len(accepted) - len(merged.stale))


def notes(access: Access) -> list[Text]:
    return list(as_notes(access.memories().order_by("path").values_list("path", "head__content")))


def as_notes(files: Iterable[tuple[str | None, str | None]]) -> Iterator[Text]:
    """The guidelines are left out: they come of missed facts, and must not be where those are found next time."""
    return (Text(path, body) for path, body in files if path and body is not None and path != GUIDELINES_PATH)


def after(current: Sequence[Text], planned: Sequence[Outcome]) -> list[Text]:
    changed = {file.path for file in planned}
    written = as_notes((file.new_path or file.path, file.after) for file in planned)
    return sorted([*(text for text in current if text.name not in changed), *written], key=lambda text: text.name)


def _sessions(access: Access) -> tuple[list[Text], int]:
    """Newest first. System turns are left out, because they hold the memory that was loaded into the session."""
    sessions = list(
        visible_sessions(access).filter(excluded=False).order_by(F("started_at").desc(nulls_last=True), "id")
    )
    found: list[Text] = []
    room = MAX_SESSION_CHARACTERS
    for session in sessions:
        if room <= 0:
            break
        said = session.messages.exclude(role="system").order_by("position").values_list("content", flat=True)
        found.append(Text(session.title or session.id, "\n\n".join(said)))
        room -= len(found[-1].body)
    return found, len(sessions) - len(found)
