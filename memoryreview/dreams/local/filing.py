"""Puts something newly learned into memory: into the note where it belongs, or into one of its own."""

from collections.abc import Iterable
from functools import cached_property
from itertools import islice

from memoryreview.dreams.local.calls import ANY
from memoryreview.dreams.local.editing import changes
from memoryreview.dreams.local.index_lines import IndexLines
from memoryreview.dreams.local.language import Language, language_of
from memoryreview.dreams.local.memory import Memory
from memoryreview.dreams.local.memory_index import MemoryIndex
from memoryreview.dreams.local.new_notes import NewNotes
from memoryreview.dreams.local.placement import Placement, addition
from memoryreview.review.drafts import FileChange

_SAMPLED_NOTES = 10


class Filing:
    def __init__(self, memory: Memory, index: MemoryIndex, lines: IndexLines) -> None:
        self._memory, self._index, self._lines = memory, index, lines
        self._placement, self._notes = Placement(memory, index), NewNotes(memory)

    @cached_property
    def language(self) -> Language:
        """The store's, for a line that is not in a person's words."""
        pages = islice(self._memory.pages.values(), _SAMPLED_NOTES)
        return language_of(" ".join(each.text[:100] for page in pages for each in page.passages[:3]))

    def has(self, words: Iterable[str]) -> bool:
        """One note holds all these words of a command, in prose or in code."""
        texts = [page.document.text for page in self._memory.pages.values()]
        for part in sorted({part for word in words for part in word.split(ANY)}, key=len, reverse=True):
            texts = [text for text in texts if part in text]
        return bool(texts)

    def file(
        self, subject: str, line: str, language: Language, kind: str
    ) -> tuple[tuple[FileChange, ...], tuple[str, ...]]:
        """The changes, and any warning about them. `kind` is the `type` of a new note."""
        full_stop = language.phrases["full_stop"]
        if place := self._placement.find(subject, language):
            return changes([(place[0], addition(*place, line, full_stop))]), ()
        note, listing = self._notes.write(subject, line, full_stop, kind)
        if (self._memory.pages or self._memory.unseen) and not self._index.is_index:
            return (note,), ()
        entry, warnings = self._lines.add(listing)
        return (note, entry), warnings
