"""What the store's index lists, and what else points to each note."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from memoryreview.dreams.local.memory import Memory, Page, Sentence
from memoryreview.text.index import USUAL_BUDGET, Budget, Entry, entries
from memoryreview.text.links import as_target, links, mentions, resolve
from memoryreview.text.passages import Form
from memoryreview.text.patch import Edit
from memoryreview.text.paths import INDEX_PATH, ancestors

_JOURNAL = re.compile(r"/(?:logs?|journal|daily|sessions|archive)/|/\d{4}-\d\d-\d\d\.md$", re.IGNORECASE)


class MemoryIndex:
    def __init__(self, memory: Memory, budget: Budget = USUAL_BUDGET) -> None:
        self.budget = budget
        self._pages = memory.pages
        self._by_name = {
            name.casefold(): page
            for page in reversed(memory.pages.values())
            for name in (page.stem, page.fields.get("name", page.stem), posixpath.basename(page.path))
        }
        self.page = memory.pages.get(INDEX_PATH)
        self.entries = [entry for entry in entries(self.page.document) if _is_note(entry)] if self.page else []
        self._entry_lines = {entry.line for entry in self.entries}
        self._entries_of: defaultdict[str | None, list[Entry]] = defaultdict(list)
        for entry in self.entries:
            self._entries_of[resolve(INDEX_PATH, entry.target)].append(entry)
        self.is_index = self.page is not None and (bool(self.entries) or not self.page.passages)
        self._listed = self._reachable(self.page) if self.page else set()
        self._cited = {
            path for page in memory.pages.values() for path in self._pointed_to(page, skip_entries=page is self.page)
        }
        self._leaving: set[Page] = set()

    def lists(self, page: Page) -> bool:
        """The index, a sub-index or a link to its folder leads to the note, or its folder has an index of its own."""
        return page.path in self._listed or any(
            folder in self._listed or folder + INDEX_PATH in self._pages for folder in ancestors(page.path)
        )

    def unlisted(self) -> list[Page]:
        notes = (page for page in self._pages.values() if page.is_markdown and page.passages and page is not self.page)
        return [page for page in notes if self.stays(page) and not self.lists(page) and "/." not in page.path]

    def stays(self, page: Page) -> bool:
        """It is current, and no draft deletes it."""
        return page not in self._leaving and not self.is_journal(page)

    def is_journal(self, page: Page) -> bool:
        """A record of one day repeats things by nature, and nobody lists it."""
        return bool(_JOURNAL.search(page.path))

    def is_entry(self, sentence: Sentence) -> bool:
        return sentence.page is self.page and sentence.passage.start in self._entry_lines

    def is_current(self, sentence: Sentence) -> bool:
        """A journal says what was true then, and an index line changes with its note."""
        return not self.is_journal(sentence.page) and not self.is_entry(sentence)

    def is_cited(self, page: Page) -> bool:
        """Something other than its index line points to it."""
        return page.path in self._cited

    def can_lose(self, page: Page) -> bool:
        return page is not self.page and not self.is_cited(page)

    def summaries(self, page: Page) -> Iterator[tuple[Page, int]]:
        """The lines that sum a note up: its description and its index line."""
        for at, line in enumerate(page.document.bare_lines[: page.document.body_start]):
            if line.startswith("description:"):
                yield page, at
        if self.page:
            yield from ((self.page, entry.line) for entry in self._entries_of.get(page.path, ()))

    def forget(self, page: Page, heir: Page) -> list[tuple[Page, Edit]]:
        """The edits for a note that a draft deletes: its line goes, or leads to `heir` if that has none."""
        self._leaving.add(page)
        edits = []
        for entry in self._entries_of.get(page.path, ()):
            assert self.page
            line = self.page.document.bare_lines[entry.line]
            moved = [] if self.lists(heir) else [line.replace(entry.target, as_target(INDEX_PATH, heir.path))]
            self.note_listed(heir)
            edits.append((self.page, Edit.of(self.page.document, entry.line, entry.line + 1, moved)))
        return edits

    def note_listed(self, page: Page) -> None:
        """A draft gives the note a line, so no other should."""
        self._listed.add(page.path)

    def _reachable(self, index: Page) -> set[str]:
        listed = set(self._pointed_to(index))
        waiting = list(listed)
        while waiting:
            page = self._pages.get(waiting.pop())
            if page and _is_sub_index(page):
                found = set(self._pointed_to(page)) - listed
                listed |= found
                waiting += found
        return listed

    def _pointed_to(self, page: Page, skip_entries: bool = False) -> Iterator[str]:
        for link in links(page.document):
            if not (skip_entries and link.line in self._entry_lines) and (path := resolve(page.path, link.target)):
                yield path
        for name in mentions(page.document.text):
            found = self._pages.get(resolve(page.path, name) or "") or self._by_name.get(name.casefold())
            if found and found is not page:
                yield found.path


def _is_note(entry: Entry) -> bool:
    return entry.target.lower().endswith(".md") and resolve(INDEX_PATH, entry.target) is not None


def _is_sub_index(page: Page) -> bool:
    is_named_so = page.stem.lower() in ("index", "readme", "memory")
    lists_names = any(each.form is Form.BULLET and each.text.startswith("[[") for each in page.passages)
    return is_named_so or lists_names or bool(entries(page.document))
