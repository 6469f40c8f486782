"""Imports memory and transcripts from any source. One bad file never costs the others."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from memoryreview import db
from memoryreview.errors import Forbidden, Invalid
from memoryreview.mirrors.layout import sort_out
from memoryreview.mirrors.notes import Incoming, add_notes, note_in, note_unimported
from memoryreview.mirrors.sources import File, Source, shown
from memoryreview.stores.access import Access, Right
from memoryreview.text.content import MAX_CONTENT_BYTES
from memoryreview.transcripts.conversation import Conversation
from memoryreview.transcripts.readers.dialogue import STRETCH_CHARACTERS, size_of
from memoryreview.transcripts.readers.formats import read_conversations
from memoryreview.transcripts.readers.records import NothingSaid
from memoryreview.transcripts.sessions import add_conversations

Progress = Callable[[str, int, int], None]
Skipped = list[dict[str, str]]

# Each batch is one transaction; these bound its memory, and how long other writers wait.
_NOTES_PER_BATCH = 2000
_TURNS_PER_BATCH = 2000
_CONVERSATION_KEYS = re.compile(rb'"(messages|role|sessionId|mapping|chat_messages|agentType|processed_at)"')


@dataclass
class Summary:
    store_id: str | None = None
    """None where the store was to be opened for the first readable file, and there was none."""
    memories: int = 0
    """Files created or updated."""
    sessions: int = 0
    """Sessions that are new or have grown."""
    skipped: Skipped = field(default_factory=list)


def require_importer(access: Access) -> None:
    if not access.prefixes(Right.WRITE):
        raise Forbidden("Only this store's owners can import.")


def import_sources(
    into: Access | Callable[[], Access], sources: Sequence[Source], progress: Progress = lambda *_: None
) -> Summary:
    """A function is asked for the store only once there is something to put in it."""
    sources = _by_folder(sources)
    work = _Import(into, progress, sum(len(source.files) for source in sources))
    for source in sources:
        work.take(source)
    return work.summary


def import_transcripts(access: Access, files: Sequence[File]) -> Summary:
    """For a linked folder, where files that merely hold no conversation are not worth a mention."""
    work = _Import(access, lambda *_: None, len(files))
    work.transcripts(files, mention_empty=False)
    return work.summary


def conversations_in(file: File, skipped: Skipped, *, mention_empty: bool) -> Iterator[Conversation]:
    """Adds to `skipped` whatever it could not read."""

    def skip(why: str) -> None:
        skipped.append({"path": shown(file.name), "why": why})

    try:
        with file.reading() as stream:
            yield from read_conversations(stream, file.name, skip)
    except Invalid as refusal:
        if mention_empty or not isinstance(refusal, NothingSaid):
            skip(str(refusal))


def oldest_first(files: Iterable[File]) -> list[File]:
    """So that turns which a resumed session repeats stay with the session that they were spoken in."""
    return sorted(files, key=lambda file: file.modified.timestamp() if file.modified else 0)


def _by_folder(sources: Sequence[Source]) -> list[Source]:
    """A shell's `folder/*` names each file on its own, and means them together."""
    groups: dict[object, list[Source]] = {}
    for number, source in enumerate(sources):
        groups.setdefault(source.folder or number, []).append(source)
    return [
        Source(
            [file for source in group for file in source.files],
            [item for source in group for item in source.skipped],
            group[0].folder,
        )
        for group in groups.values()
    ]


class _Import:
    def __init__(self, into: Access | Callable[[], Access], progress: Progress, total: int) -> None:
        self.into, self.progress, self.total = into, progress, total
        self.summary = Summary()
        self.done = 0
        self.session_ids: set[str] = set()
        self.hashes: dict[str, int] = {}
        if isinstance(into, Access):
            _ = self.access

    @cached_property
    def access(self) -> Access:
        require_importer(access := self.into if isinstance(self.into, Access) else self.into())
        self.summary.store_id = access.store.id
        return access

    def take(self, source: Source) -> None:
        layout, skipped_before = sort_out(source.files, source.folder), len(self.summary.skipped)
        root = layout.memory_root
        self._skip(source.skipped + layout.skipped)
        self.done += len(layout.skipped)
        beside_notes = (file for file in layout.transcripts if layout.notes and file.name.startswith(root))
        data = {file.name: file for file in beside_notes if is_plain_data(file)}
        self.transcripts([file for file in layout.transcripts if file.name not in data], mention_empty=True)
        for files in db.chunks(sorted([*layout.notes, *data.values()], key=lambda file: file.name), _NOTES_PER_BATCH):
            if notes := list(self._notes(files, root)):
                written, skipped = add_notes(self.access, notes, source.folder and source.folder / root)
                self.summary.memories += written
                self._skip(skipped)
        if layout.notes and self.summary.store_id:
            left_out = (item["path"] for item in self.summary.skipped[skipped_before:])
            note_unimported(self.access, [name.removeprefix(root) for name in left_out if name.startswith(root)])

    def _skip(self, skipped: Sequence[tuple[str, str]]) -> None:
        self.summary.skipped += [{"path": shown(name), "why": why} for name, why in skipped]

    def _counted(self, files: Iterable[File], step: str) -> Iterator[File]:
        for file in files:
            self.progress(step, self.done, self.total)
            self.done += 1
            yield file

    def _notes(self, files: Sequence[File], memory_root: str) -> Iterator[Incoming]:
        for file in self._counted(files, "memory"):
            try:
                note = note_in(file, memory_root)
                if note.path not in self.hashes:
                    self.hashes[note.path] = hash(note.content)
                    yield note
                elif self.hashes[note.path] != hash(note.content):
                    raise Invalid(f"Another file in this import is already {note.path}.")
            except Invalid as refusal:
                self._skip([(file.name, str(refusal))])

    def transcripts(self, files: Sequence[File], *, mention_empty: bool) -> None:
        batch: list[Conversation] = []
        turns = characters = 0
        for file in self._counted(oldest_first(files), "transcripts"):
            for conversation in conversations_in(file, self.summary.skipped, mention_empty=mention_empty):
                batch.append(conversation)
                turns += len(conversation.turns) + 1
                characters += sum(map(size_of, conversation.turns))
                if turns >= _TURNS_PER_BATCH or characters >= STRETCH_CHARACTERS:
                    self._store(batch)
                    batch, turns, characters = [], 0, 0
        if batch:
            self._store(batch)

    def _store(self, conversations: Sequence[Conversation]) -> None:
        self.session_ids |= {session.id for session in add_conversations(self.access, conversations)}
        self.summary.sessions = len(self.session_ids)


def is_plain_data(file: File) -> bool:
    """JSON that an agent keeps among its notes, as opposed to a transcript, whole or damaged."""
    if file.size <= MAX_CONTENT_BYTES and file.name.lower().endswith(".json"):
        with suppress(Invalid, ValueError, RecursionError), file.reading() as stream:
            return not _CONVERSATION_KEYS.search(json.dumps(json.loads(stream.read(MAX_CONTENT_BYTES))).encode())
    return False
