"""Runs the analysers that need nothing but the notes themselves."""

from memoryreview.dreams.local.index_lines import IndexLines
from memoryreview.dreams.local.memory import Memory
from memoryreview.dreams.local.memory_index import MemoryIndex
from memoryreview.dreams.local.tidying.credentials import credentials
from memoryreview.dreams.local.tidying.relative_dates import Dating
from memoryreview.dreams.snapshot import Snapshot
from memoryreview.review.drafts import Draft


def tidy(memory: Memory, index: MemoryIndex, lines: IndexLines, snapshot: Snapshot) -> list[Draft]:
    """The most urgent drafts come first."""
    secrets = [draft for page in memory.pages.values() for draft in credentials(page)]
    return secrets + [
        draft for page in memory.pages.values() if index.stays(page) for draft in Dating(page).drafts(set())
    ]
