"""Imports memory and transcripts from any source. One bad file never costs the others."""

import json
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from memoryreview import db
from memoryreview.errors import Forbidden, Invalid
from memoryreview.mirrors.layout import Layout, is_export_file, sort_out
from memoryreview.mirrors.notes import Incoming, add_notes, note_unimported, read_note
from memoryreview.mirrors.sources import File, Source
from memoryreview.stores.access import Access, Right
from memoryreview.text.content import MAX_CONTENT_BYTES
from memoryreview.transcripts.conversation import Conversation
from memoryreview.transcripts.readers.dialogue import STRETCH_CHARACTERS, size_of
from memoryreview.transcripts.readers.formats import read_conversations
from memoryreview.transcripts.sessions import add_conversations

Progress = Callable[[str, int, int], None]

# Each batch is one transaction; these bound its memory, and how long other writers wait.
_NOTES_PER_BATCH = 2000
_TURNS_PER_BATCH = 2000
_CONVERSATION_KEYS = re.compile(rb'"(messages|role|sessionId|mapping|chat_messages|agentType|processed_at)"')


@dataclass
class Summary:
    store_id: str
    memories: int = 0
    """Files created or updated."""
    sessions: int = 0
    """Sessions that are new or have grown."""
    skipped: list[dict[str, str]] = field(default_factory=list)


def require_importer(access: Access) -> None:
    if not access.prefixes(Right.WRITE):
        raise Forbidden("Only this store's owners can import.")


def import_sources(access: Access, sources: Sequence[Source], progress: Progress = lambda *_: None) -> Summary:
    require_importer(access)
    return _Import(access, progress, sum(len(source.files) for source in sources)).run(sources)


class _Import:
    def __init__(self, access: Access, progress: Progress, total: int) -> None:
        self.access, self.progress, self.total = access, progress, total
        self.summary = Summary(access.store.id)
        self.done = 0
        self.session_ids: set[str] = set()
        self.hashes: dict[str, int] = {}

    def run(self, sources: Sequence[Source]) -> Summary:
        # A shell's `export/*` gives each file as a source of its own.
        named = [file for source in sources if len(source.files) == 1 for file in source.files]
        export = [file for file in named if is_export_file(file.name)]
        for source in sources:
            layout = sort_out(source.files, export if len(source.files) == 1 else ())
            skipped_before = len(self.summary.skipped)
            self._skip(source.skipped + layout.skipped)
            self.done += len(layout.skipped)
            self._transcripts(layout)
            folder = source.folder and source.folder / layout.memory_root
            for files in db.chunks(sorted(layout.notes, key=lambda file: file.name), _NOTES_PER_BATCH):
                written, skipped = add_notes(self.access, list(self._notes(files, layout.memory_root)), folder)
                self.summary.memories += written
                self._skip(skipped)
            if layout.notes:
                left_out, root = (item["path"] for item in self.summary.skipped[skipped_before:]), layout.memory_root
                note_unimported(self.access, [name.removeprefix(root) for name in left_out if name.startswith(root)])
        self.summary.sessions = len(self.session_ids)
        return self.summary

    def _skip(self, skipped: Sequence[tuple[str, str]]) -> None:
        # A name on disk need not be valid Unicode.
        self.summary.skipped += [{"path": name.encode(errors="replace").decode(), "why": why} for name, why in skipped]

    @contextmanager
    def _reading(self, file: File, step: str) -> Iterator[None]:
        self.progress(step, min(self.done, self.total), self.total)
        self.done += 1
        try:
            yield
        except (Invalid, Forbidden) as refusal:
            self._skip([(file.name, str(refusal))])
        except (OSError, EOFError, zipfile.BadZipFile, zlib.error, NotImplementedError) as error:
            self._skip([(file.name, f"It cannot be read: {getattr(error, 'strerror', None) or error}.")])

    def _notes(self, files: Sequence[File], memory_root: str) -> Iterator[Incoming]:
        for file in files:
            with self._reading(file, "memory"):
                note = read_note(self.access, file, memory_root)
                if note.path not in self.hashes:
                    self.hashes[note.path] = hash(note.content)
                    yield note
                elif self.hashes[note.path] != hash(note.content):
                    raise Invalid(f"Another file in this import is already {note.path}.")

    def _transcripts(self, layout: Layout) -> None:
        batch: list[Conversation] = []
        turns = characters = 0
        for conversation in self._conversations(layout):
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

    def _conversations(self, layout: Layout) -> Iterator[Conversation]:
        among_notes = bool(layout.notes)
        # Oldest first, so that turns which a resumed session repeats stay with the session that they were spoken in.
        for file in sorted(layout.transcripts, key=lambda file: file.modified.timestamp() if file.modified else 0):
            with self._reading(file, "transcripts"):
                if among_notes and file.name.startswith(layout.memory_root) and is_plain_data(file):
                    layout.notes.append(file)
                    continue
                notices: list[str] = []
                with file.open() as stream:
                    yield from read_conversations(stream, file.name, notices.append)
                self._skip([(file.name, notice) for notice in notices])


def is_plain_data(file: File) -> bool:
    """JSON that an agent keeps among its notes, as opposed to a transcript, whole or damaged."""
    if file.size > MAX_CONTENT_BYTES or not file.name.lower().endswith(".json"):
        return False
    with file.open() as stream:
        data = stream.read(MAX_CONTENT_BYTES)
    try:
        return not _CONVERSATION_KEYS.search(json.dumps(json.loads(data)).encode())
    except (ValueError, RecursionError):
        return False
