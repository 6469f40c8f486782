"""Runs the analysers that need nothing but the notes themselves."""

from memoryreview.dreams.local.index_lines import IndexLines
from memoryreview.dreams.local.memory import Memory
from memoryreview.dreams.local.memory_index import MemoryIndex
from memoryreview.dreams.local.tidying.conflicts import conflicts
from memoryreview.dreams.local.tidying.credentials import credentials
from memoryreview.dreams.local.tidying.misplaced import misplaced
from memoryreview.dreams.local.tidying.relative_dates import Dating
from memoryreview.dreams.local.tidying.stale import Stale
from memoryreview.dreams.snapshot import Snapshot
from memoryreview.review.drafts import Draft
from memoryreview.text.passages import Passage


def tidy(memory: Memory, index: MemoryIndex, lines: IndexLines, snapshot: Snapshot) -> list[Draft]:
    """The most urgent drafts come first. Rivals share a question and follow each other."""
    secrets = [draft for page in memory.pages.values() for draft in credentials(page)]
    expired: list[Draft] = []
    dated: list[Draft] = []
    changed: set[Passage] = set()
    for page in filter(index.stays, memory.pages.values()):
        dating = Dating(page)
        stale = Stale(dating, index, snapshot.now.date())
        expired += stale.drafts()
        dated += dating.drafts(besides=stale.taken)
        changed.update(stale.taken, dating.texts)
    questions = conflicts(list(filter(index.stays, memory.pages.values())), index, changed)
    return [*secrets, *questions, *expired, *dated, *misplaced(memory, index, lines, changed)]
