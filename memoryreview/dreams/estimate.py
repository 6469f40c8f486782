"""What turning the model on would send, for the owner to see first."""

from dataclasses import dataclass

from django.db.models import Avg, Case, TextField, When
from django.db.models.functions import Cast, Coalesce, Least, Length

from memoryreview.dreams.claude.material import Sources, file_row, tagged
from memoryreview.dreams.claude.passages import stretches
from memoryreview.dreams.claude.sizes import FILE_CHARACTERS, MAX_FILE_REQUESTS, TURN_CHARACTERS
from memoryreview.dreams.loading import load_transcripts
from memoryreview.dreams.marks import unread
from memoryreview.dreams.models import Reader
from memoryreview.dreams.snapshot import Note, Written
from memoryreview.stores.access import Access, Right
from memoryreview.stores.browse import heads_under
from memoryreview.text.document import Document
from memoryreview.transcripts.models import Message
from memoryreview.transcripts.sessions import oldest_first, visible_sessions

_CHARACTERS_PER_TOKEN = 3
_ROW_CHARACTERS = 90
_SAMPLE_TURNS = 12
_MEASURED_SESSIONS = 50
# Prompts, and the grading of a usual handful of drafts.
_OTHER_TOKENS = 20_000


@dataclass(frozen=True)
class Estimate:
    files: int
    sessions: int
    messages: int
    input_tokens: int
    sample: str
    """The start of it, exactly as it would be sent."""


def estimate(access: Access) -> Estimate:
    access.require(Right.MANAGE)
    sessions = unread(visible_sessions(access), access.store, Reader.MODEL)
    kept = Case(*(When(role=role, then=limit) for role, limit in TURN_CHARACTERS.items()), default=0)
    given = Coalesce(Length(Cast("input", TextField())), 0)
    size = Least(Length("content"), kept) + Least(given, TURN_CHARACTERS["tool"]) + _ROW_CHARACTERS
    waiting = dict(sessions.values_list("id", "message_count"))
    measured = list(waiting)[:: len(waiting) // _MEASURED_SESSIONS + 1]
    usual = Message.objects.filter(session__in=measured).aggregate(size=Avg(size, default=0))["size"]
    messages = sum(waiting.values())
    characters = int(usual * messages) + min(2 * access.store.byte_count, FILE_CHARACTERS * (MAX_FILE_REQUESTS + 1))

    notes = [
        Note(head.path, Document.parse(head.content), [Written(head.written_at)])
        for head in heads_under(access, "/", "", 2, with_content=True)
    ]
    first = [next(stretches(transcript)) for transcript in load_transcripts(list(oldest_first(sessions)[:1]), {})]
    rows = [row for stretch in first for row in stretch.rows(Sources())][:_SAMPLE_TURNS]
    sample = f"{tagged('files', map(file_row, notes))}\n\n{tagged('conversations', rows)}"
    tokens = characters // _CHARACTERS_PER_TOKEN + _OTHER_TOKENS
    return Estimate(access.store.memory_count, len(waiting), messages, round(tokens, -3), sample)
