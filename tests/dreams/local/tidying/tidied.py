"""Runs the tidying analysers on plain texts, holding every draft to what the server will check."""

from datetime import UTC, datetime

from memoryreview.dreams.local.index_lines import IndexLines
from memoryreview.dreams.local.memory import Memory
from memoryreview.dreams.local.memory_index import MemoryIndex
from memoryreview.dreams.local.tidying.analysers import tidy
from memoryreview.dreams.snapshot import Note, Snapshot, Written
from memoryreview.text import frontmatter
from memoryreview.text.document import Document
from tests.dreams.local.dreaming import Outcome, applied, check

NOW = datetime(2027, 1, 2, tzinfo=UTC)
A_WEDNESDAY = datetime(2026, 10, 14, 10, tzinfo=UTC)
FILE_TIME = Written(datetime(2026, 5, 1, tzinfo=UTC))
STAMP = "---\nmodified: 2026-10-14T10:00:00Z\n---\n"


def drafts_for(files, written=FILE_TIME, known=None):
    """Lines that are not in the `known` files were written just now, as they are after an apply."""
    memory, notes = Memory(), {}
    for path, text in sorted(files.items()):
        document, stamp = Document.parse(text), frontmatter.modified(text)
        old = Document.parse((known or files).get(path, "")).lines
        first = Written(stamp, exact=True) if stamp else written
        notes[path] = Note(path, document, [first if line in old else Written(NOW, True) for line in document.lines])
        memory.add(notes[path])
    index = MemoryIndex(memory)
    drafts = tidy(memory, index, IndexLines(memory, index), Snapshot(NOW, notes, lambda: iter(()), 0))
    for draft in drafts:
        check(draft, files, {})
    return drafts


def tidied(files, written=FILE_TIME, answer=0):
    """Applies all drafts but the rivals of one answer. Nothing is left to do then, whatever the line endings."""
    drafts = drafts_for(files, written)
    after = applied(files, _chosen(drafts, answer))
    assert drafts_for(after, written, known=files) == []
    windows = {path: text.rstrip("\n").replace("\n", "\r\n") for path, text in files.items()}
    again = applied(windows, _chosen(drafts_for(windows, written), answer))
    assert _lines(again) == _lines(after)
    return Outcome(drafts, after)


def _chosen(drafts, answer):
    rivals = [draft for draft in drafts if draft.question]
    return [draft for draft in drafts if not draft.question] + rivals[answer : answer + 1]


def _lines(files):
    return {path: text.splitlines() for path, text in files.items()}
