"""Brings memory files into a store, without ever overwriting a change that was made there."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from django.utils import timezone

from memoryreview.errors import Invalid
from memoryreview.mirrors.agreement import agree, agreed_versions, history
from memoryreview.mirrors.sources import File
from memoryreview.stores.access import Access
from memoryreview.stores.commit import PathTaken, commit
from memoryreview.stores.current import heads, paths_near
from memoryreview.stores.models import Cause
from memoryreview.stores.writes import Dated, Write
from memoryreview.text import frontmatter
from memoryreview.text.content import MAX_CONTENT_BYTES, check_content, decode, sha256
from memoryreview.text.paths import PathSet, as_path, check_path

# A clone or a download stamps every file with the present, which says nothing of when it was written.
_FRESH = timedelta(hours=1)
_MAX_FILE_BYTES = 4 * MAX_CONTENT_BYTES + 4
_CHANGED_IN_BOTH = "It has changed both here and in the store. The store's version was kept."


@dataclass(frozen=True)
class Incoming:
    name: str
    path: str
    content: str
    written: Dated


def read_note(access: Access, file: File, memory_root: str) -> Incoming:
    path = as_path(file.name.removeprefix(memory_root))
    check_path(path)
    access.require_write(path)
    with file.open() as stream:
        data = stream.read(_MAX_FILE_BYTES + 1) if file.size <= _MAX_FILE_BYTES else b""
    if max(file.size, len(data)) > _MAX_FILE_BYTES:
        raise Invalid(f"It is {file.size:,} bytes; a memory holds at most {MAX_CONTENT_BYTES:,}.")
    content = decode(data)
    check_content(content, "It")
    if stamp := frontmatter.modified(content):
        return Incoming(file.name, path, content, Dated(stamp, exactly=True))
    settled = file.modified and file.modified < timezone.now() - _FRESH
    return Incoming(file.name, path, content, Dated(file.modified if settled else None))


def add_notes(access: Access, notes: Sequence[Incoming], folder: Path | None) -> tuple[int, list[tuple[str, str]]]:
    """One commit. Returns how many files it wrote, and the notes that it left out, with why."""
    paths = [note.path for note in notes]
    writes, skipped = [], []
    with access.locked() as store:
        current, pasts, agreed = heads(store, paths), history(access, paths), agreed_versions(store, folder, paths)
        in_use = PathSet(paths_near(store, [path for path in paths if path not in current]))
        equal = {}
        for note in notes:
            head, past, content_hash = current.get(note.path), pasts[note.path], sha256(note.content)
            if head and head.sha256 == content_hash:
                equal[note.path] = head.id
            elif head and agreed.get(note.path) == head.id:
                writes.append(Write(note.path, head.sha256, note.content, written=note.written))
            elif any(version.sha256 == content_hash for version in past):
                skipped.append((note.name, "It is an earlier version of a file that has since changed in the store."))
            elif past and not (head and all(version.cause == Cause.IMPORT for version in past)):
                skipped.append((note.name, _CHANGED_IN_BOTH))
            elif not head and (other := in_use.clash(note.path)):
                skipped.append((note.name, str(PathTaken(note.path, other))))
            else:
                in_use.add(note.path)
                writes.append(Write(note.path, head.sha256 if head else None, note.content, written=note.written))
        versions = commit(access, writes, Cause.IMPORT).versions
        now_equal = equal | {version.path: version.id for version in versions}
        agree(store, folder, {path: version for path, version in now_equal.items() if agreed.get(path) != version})
    return len(versions), skipped
