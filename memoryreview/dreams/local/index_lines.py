"""Writes new index lines in the index's own style, and keeps count of the room that is left."""

import posixpath
import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from memoryreview.dreams.local.editing import creation
from memoryreview.dreams.local.memory import Memory, Page
from memoryreview.dreams.local.memory_index import MemoryIndex
from memoryreview.dreams.local.vocabulary import terms
from memoryreview.review.drafts import FileChange
from memoryreview.text.document import Document
from memoryreview.text.index import Entry, loaded_end, units
from memoryreview.text.links import as_target, resolve, unlinked
from memoryreview.text.passages import Form
from memoryreview.text.patch import Edit, Patch
from memoryreview.text.paths import INDEX_PATH
from memoryreview.text.secrets import MASK, find_secrets
from memoryreview.text.words import closed, sentences, shorten

LINE_LENGTH = 150
_PLAIN = Entry(0, "- ", "", "", " — ", "hook")


@dataclass(frozen=True)
class Listing:
    """What an index line says about a note."""

    path: str
    title: str
    hook: str
    type: str = ""

    @classmethod
    def of(cls, page: Page) -> "Listing":
        title = page.title
        if " " not in title and not page.heading:
            title = re.sub(r"[-_]+", " ", re.sub(r"^(?:user|feedback|project|reference)[-_]", "", title))
            title = title[:1].upper() + title[1:]
        opening = next((each.text for each in page.passages if each.form not in (Form.VERBATIM, Form.ROW)), "")
        hook = unlinked(page.fields.get("description") or "".join(sentences(opening)[:1]))
        return cls(
            page.path,
            page.stem if find_secrets(title) else title,
            "" if find_secrets(hook) or MASK in hook else hook,
            page.fields.get("type", ""),
        )


class IndexLines:
    def __init__(self, memory: Memory, index: MemoryIndex) -> None:
        self._exists = index.page is not None
        self._document = document = index.page.document if index.page else Document(())
        self._end = loaded_end(document, index.budget)
        body = document.bare_lines[document.body_start :]
        self._lines_left, self.units_left = index.budget.lines - len(body), index.budget.units - units(body)
        loaded = [entry for entry in index.entries if entry.line < self._end]
        styles = Counter((entry.lead, entry.separator) for entry in index.entries)
        self._model = max(index.entries, key=lambda entry: styles[entry.lead, entry.separator], default=_PLAIN)
        self._sections: defaultdict[int, list[tuple[str, str]]] = defaultdict(list)
        self._section_ends: dict[int, int] = {}
        ends = {each.start: each for each in index.page.passages} if index.page else {}
        for entry in loaded:
            if passage := ends.get(entry.line):
                path = resolve(INDEX_PATH, entry.target) or ""
                kind = memory.pages[path].fields.get("type", "") if path in memory.pages else ""
                self._sections[passage.section].append((posixpath.dirname(path), kind))
                self._section_ends[passage.section] = passage.end
        for passage in ends.values():
            if passage.parent and passage.start == self._section_ends.get(passage.section):
                self._section_ends[passage.section] = passage.end
        # A heading over more than a "none yet" is content, and no place for links.
        written = {at for at, members in index.page.sections.items() if members[1:]} if index.page else set()
        self._open = {*self._sections, *({at for at, (level, _) in document.headings.items() if level > 1} - written)}
        self._first = loaded[0].line if loaded else next(iter(ends), len(document.lines))

    def line(self, listing: Listing) -> str:
        model = self._model
        target = "./" * model.target.startswith("./") + as_target(INDEX_PATH, listing.path)
        label = listing.path[1:] if model.label.endswith(".md") else re.sub(r"[\[\]]", "", shorten(listing.title, 60))
        link = f"{model.lead}[{label}]({target})"
        hook = shorten(listing.hook, max(60, LINE_LENGTH - len(link) - len(model.separator)))
        if model.lead.strip() == "|":
            return f"{link} | {hook.replace('|', '/')} |"
        if not hook or not model.hook or terms(hook) <= terms(label):
            return link + "**" * model.separator.startswith("**")
        full_stop = "." * (model.hook[-1] == "." and hook[-1] not in "…!?")
        return link + model.separator + closed(hook.rstrip(".。"), full_stop)

    def fits(self, lines: list[str]) -> bool:
        return len(lines) <= self._lines_left and units(lines) <= self.units_left

    def add(self, listing: Listing) -> tuple[FileChange, tuple[str, ...]]:
        """The change to the index, and a warning if it pushes lines out of what an agent loads."""
        line = self.line(listing)
        if not self._exists:
            return creation(INDEX_PATH, [line], "\n"), ()
        fits = self.fits([line])
        self._lines_left -= 1
        self.units_left -= units([line])
        at = self._place(listing) if fits else self._first
        edit = Edit.of(self._document, at, at, [line])
        full = "The index is full. This line goes at the top, and the last line that agents load now may drop out."
        return FileChange(INDEX_PATH, Patch((edit,))), () if fits else (full,)

    def _place(self, listing: Listing) -> int:
        """Under the heading that names its type or subject, or among notes of its type and folder."""
        document, folder = self._document, posixpath.dirname(listing.path)
        about = terms(f"{listing.path[:-3]} {listing.title} {listing.hook}")

        def fit(section: int) -> tuple[float, int]:
            title = terms(document.headings[section][1]) if section >= 0 else frozenset()
            members = self._sections.get(section, [])
            alike = sum((place == folder) + (kind == listing.type != "") for place, kind in members)
            return 3 * bool(title & terms(listing.type)) + len(title & about) + alike / max(1, len(members)), section

        if not self._open:
            return len(document.lines)
        best = max(self._open, key=fit)
        return self._section_ends.get(best, best + 1)
