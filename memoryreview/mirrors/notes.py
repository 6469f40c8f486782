"""Brings memory files into a store, without ever overwriting a change that was made there."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from django.utils import timezone
from rapidfuzz.distance import Indel

from memoryreview import db
from memoryreview.errors import Conflict, Invalid, Refusal
from memoryreview.mirrors.agreement import Place
from memoryreview.mirrors.sources import File
from memoryreview.review.outside import propose_writes
from memoryreview.stores.access import Access
from memoryreview.stores.commit import PathTaken, commit
from memoryreview.stores.current import heads, paths_near
from memoryreview.stores.models import Cause, Unimported, Version
from memoryreview.stores.writes import Dated, Write
from memoryreview.text import frontmatter
from memoryreview.text.content import MAX_CONTENT_BYTES, check_content, decode, sha256
from memoryreview.text.merge import merge_texts
from memoryreview.text.paths import MAX_PATH_BYTES, PathSet, as_path, check_path

# A clone or a download stamps every file with the present, which says nothing of when it was written.
_FRESH = timedelta(hours=1)
MAX_FILE_BYTES = 4 * MAX_CONTENT_BYTES + 4  # As UTF-32.
_RELATED = 0.4


class _Past(NamedTuple):
    sha256: str
    cause: str


@dataclass(frozen=True)
class Incoming:
    name: str
    path: str
    content: str
    written: Dated


def note_in(file: File, memory_root: str) -> Incoming:
    path = as_path(file.name.removeprefix(memory_root))
    check_path(path)
    content = read_text(file)
    return Incoming(file.name, path, content, when_written(content, file.modified))


def read_text(file: File) -> str:
    with file.reading() as stream:
        data = stream.read(MAX_FILE_BYTES + 1) if file.size <= MAX_FILE_BYTES else b""
    if max(file.size, len(data)) > MAX_FILE_BYTES:
        raise Invalid(f"It is {file.size:,} bytes; a memory holds at most {MAX_CONTENT_BYTES:,}.")
    check_content(content := decode(data), "It")
    return content


def when_written(content: str, modified: datetime | None) -> Dated:
    if stamp := frontmatter.modified(content):
        return Dated(stamp, exactly=True)
    return Dated(modified if modified and modified < timezone.now() - _FRESH else None)


def add_notes(access: Access, notes: Sequence[Incoming], folder: Path | None) -> tuple[int, list[tuple[str, str]]]:
    """One commit. Returns how many files it wrote, and the notes that it left out, with why."""
    paths, place = [note.path for note in notes], Place(access.store, folder)
    writes, skipped, taken = [], [], []
    with access.locked() as store:
        current, last_seen = heads(store, paths), place.last_seen(paths, {note.path: note.content for note in notes})
        notes = [note for note in notes if note.content != last_seen.get(note.path)]
        pasts = _pasts(access, [note.path for note in notes])
        in_use = PathSet(paths_near(store, [path for path in paths if path not in current]))
        for note in notes:
            head = current.get(note.path)
            try:
                access.require_write(note.path)
                if head is None:
                    _check_new(note, pasts[note.path], in_use)
                text = _combined(note, head, last_seen.get(note.path), pasts[note.path]) if head else note.content
                if text is not None:
                    writes.append(Write(note.path, head.sha256 if head else None, text, written=note.written))
                elif head:
                    skipped.append((note.name, _ask_a_person(access, note, head)))
                taken.append(note)
            except Refusal as refusal:
                skipped.append((note.name, str(refusal)))
        versions = commit(access, writes, Cause.IMPORT).versions
        place.save({note.path: note.content for note in taken})
    return len(versions), skipped


def _pasts(access: Access, paths: Sequence[str]) -> dict[str, list[_Past]]:
    """Every version that has stood at each path."""
    found = defaultdict(list)
    for chunk in db.chunks(paths):
        for path, *past in access.versions().filter(path__in=chunk).values_list("path", "sha256", "changeset__cause"):
            found[path].append(_Past(*past))
    return found


def _check_new(note: Incoming, past: Sequence[_Past], in_use: PathSet) -> None:
    if past:
        raise Conflict("It has been moved or deleted in the store, and stays so.")
    if other := in_use.clash(note.path):
        raise PathTaken(note.path, other)
    in_use.add(note.path)


def _combined(note: Incoming, head: Version, last_seen: str | None, past: Sequence[_Past]) -> str | None:
    """The store's text with the folder's changes in it; None where that takes a person."""
    if note.content == head.content:
        return note.content
    if last_seen is not None:
        return merge_texts(last_seen, note.content, head.content)
    if sha256(note.content) in {version.sha256 for version in past}:
        raise Conflict("It is an earlier version of a file that has since changed in the store.")
    # From a place that we do not know, it may be another project's file of the same name.
    related = Indel.normalized_similarity(head.content.split(), note.content.split()) >= _RELATED
    return note.content if related and all(version.cause == Cause.IMPORT for version in past) else None


def _ask_a_person(access: Access, note: Incoming, head: Version) -> str:
    proposal = propose_writes(
        access,
        [Write(note.path, head.sha256, note.content)],
        f"Replace {note.path[-200:]} with the imported text",
        "The imported file and the store's differ in ways that cannot be merged. Reject this to keep the store's "
        "text, or edit it to keep parts of both.",
    )
    return f"It differs from the store's file, which was kept. Its text awaits review as proposal #{proposal.number}."


def note_unimported(access: Access, names: Iterable[str]) -> None:
    """Takes the names of files that were left out, relative to the memory folder."""
    paths = {as_path(name) for name in names if name.isprintable() and len(name.encode()) < MAX_PATH_BYTES}
    with access.locked() as store:
        new = paths - set(store.unimported.values_list("path", flat=True))
        db.insert([Unimported(store=store, path=path) for path in new])
        store.unimported.filter(path__in=store.memories.exclude(path=None).values("path")).delete()
