"""Turns a freshly compiled page into a draft: the changes to its files, its index line, and the evidence."""

import posixpath
from collections.abc import Iterator, Mapping
from itertools import count

from memoryreview.dreams.local.index_lines import IndexLines, Listing
from memoryreview.dreams.local.memory import Memory
from memoryreview.dreams.local.memory_index import MemoryIndex
from memoryreview.dreams.snapshot import Note
from memoryreview.review.checks import MAX_QUOTES
from memoryreview.review.drafts import Draft, FileChange, Kind, Quote
from memoryreview.sources.sentences import one_line
from memoryreview.stores.current import paths_near
from memoryreview.stores.models import Store
from memoryreview.text.compiled import QUOTED_FROM, quotes_on
from memoryreview.text.counting import counted
from memoryreview.text.document import Document
from memoryreview.text.index import Budget
from memoryreview.text.links import resolve
from memoryreview.text.patch import Edit, Patch
from memoryreview.text.paths import INDEX_PATH, PathSet
from memoryreview.text.words import shorten
from memoryreview.wiki.merging import digests, merged
from memoryreview.wiki.pages import FOLDER, Page, Subject, slug
from memoryreview.wiki.shelf import Filed, Shelf

Texts = dict[str, str | None]
"""By path; None where the file goes."""
_COMPILED_LINES = ("#", ">", "- [", QUOTED_FROM)


class Drafter:
    def __init__(self, store: Store, shelf: Shelf, budget: Budget) -> None:
        self._shelf = shelf
        near = paths_near(store, [FOLDER[:-1]])
        self._folder = "/" if FOLDER[:-1] in near else FOLDER
        # In one letter case, for the disks that know no other.
        taken = (*near, *(page.path for parts in shelf.ahead.values() for page in parts.values()))
        self._taken = PathSet(path.lower() for path in taken)
        memory = Memory()
        if head := shelf.heads.get(INDEX_PATH):
            memory.add(Note(INDEX_PATH, Document.parse(head.content), ()))
        index = MemoryIndex(memory, budget)
        self._entries = [(resolve(INDEX_PATH, entry.target), entry.line) for entry in index.entries]
        self._lines = IndexLines(memory, index)

    def path_for(self, subject: str, key: str, name: str) -> str:
        """Where that page is or is proposed to be; otherwise a free path."""
        if page := self._shelf.pages.get(subject, {}).get(key) or self._shelf.ahead.get(subject, {}).get(key):
            return page.path
        paths = (f"{self._folder}{slug(name)}{f'-{number}' * (number > 1)}.md" for number in count(1))
        path = next(path for path in paths if not self._taken.clash(path))
        self._taken.add(path)
        return path

    def texts(self, subject: Subject, parts: Mapping[str, str]) -> Texts:
        """The files that would change. With no parts, the compiler's lines go."""
        existing, texts = self._shelf.pages.get(subject.key, {}), Texts()
        stem = posixpath.basename(subject.path).removesuffix(".md")
        for key in dict.fromkeys([*parts, *existing]):
            if page := existing.get(key):
                if (text := self._updated(subject.key, key, page, parts.get(key))) != page.document.text:
                    texts[page.path] = text
            else:
                part = key.partition(".")[2]
                texts[self.path_for(subject.key, key, f"{stem} part {part}") if part else subject.path] = parts[key]
        return texts

    def _updated(self, subject: str, key: str, page: Filed, compiled: str | None) -> str | None:
        document, offer = page.document, self._shelf.base(subject)
        opening = "".join(document.lines[: document.body_start + (document.body_start in document.headings)])
        if offer and key in offer.pages:
            base, salt = offer.pages[key], offer.proposal.salt
        else:
            # It came from elsewhere, as by an import. What looks compiled is taken to be.
            lines = (line for line in document.lines[document.body_start :] if line.startswith(_COMPILED_LINES))
            base, salt = digests("".join([*document.lines[: document.body_start], *lines]), ""), ""
        text = merged(base, salt, document.text, compiled or opening)
        return None if compiled is None and text.split() == opening.split() else text

    def draft(self, subject: Subject, page: Page, texts: Texts, gone: list[str]) -> Draft:
        """`gone` are the names of its sources that were deleted."""
        heads = self._shelf.heads
        before = {path: heads[path].content if path in heads else "" for path in texts}
        changes = [FileChange(p, None if t is None else Patch.between(before[p], t)) for p, t in texts.items()]
        if edits := tuple(self._index_edits(page, texts)):
            changes.append(FileChange(INDEX_PATH, Patch(edits)))
        old, new = ({quote for text in side.values() for quote in quotes_on(text or "")} for side in (before, texts))
        terms = [term for term in page.terms if (words := one_line(term.words)) in new and words not in old]
        quotes = [Quote(t.words, source_id=t.source.id, offset=t.start) for t in terms if t.words.strip("|-: ")]
        kind, title, reason = _told(subject, page, any(before.values()), len(new - old), len(old - new), gone)
        if len(quotes) > MAX_QUOTES:
            reason += f" The first {MAX_QUOTES} are shown below in their context."
        warnings = tuple(_warnings(subject, texts, new & old))
        return Draft(kind, shorten(title, 140), reason, tuple(changes), tuple(quotes[:MAX_QUOTES]), (), warnings)

    def _index_edits(self, page: Page, texts: Texts) -> Iterator[Edit]:
        """A full index gets no line: the usual dream lists such pages in a second index."""
        listed = {path for path, _ in self._entries}
        yield from (Edit(line, line + 1) for path, line in self._entries if path in texts and texts[path or ""] is None)
        for path, text in texts.items():
            if text and path not in self._shelf.heads and path not in listed:
                listing = Listing(path, Filed(path, Document.parse(text)).title, page.hook)
                if self._lines.fits([self._lines.line(listing)]) and (patch := self._lines.add(listing)[0].patch):
                    yield from patch.edits


def _told(
    subject: Subject, page: Page, exists: bool, added: int, removed: int, gone: list[str]
) -> tuple[Kind, str, str]:
    if subject.key.startswith("name-"):
        if not page.links:
            return Kind.STALE, f"{page.title} no longer connects documents", "Fewer than two pages name it now."
        title = f"{page.title} is named in {len(page.links):,} documents"
        return Kind.INSIGHT, title, "This page leads from the name to each of theirs."
    names = shorten(", ".join(source.name for source in subject.sources), 1000)
    deleted = f"{shorten(', '.join(gone), 1000)} {'was' if len(gone) == 1 else 'were'} deleted from the sources. "
    kept = "What people wrote on the page stays."
    if not subject.sources:
        return Kind.STALE, f"The source of {page.title} is gone", f"{deleted}Its quotes go. {kept}"
    if not exists:
        return Kind.NEW_FACT, f"Compile {page.title}", f"{counted(added, 'passage')} of {names}, quoted word for word."
    change = f"{counted(added, 'passage')} to add and {removed:,} to remove, to match {names} as it now stands."
    return Kind.CORRECTION, f"Update {page.title}", f"{deleted * bool(gone)}{change} {kept}"


def _warnings(subject: Subject, texts: Texts, kept: set[str]) -> Iterator[str]:
    whole = [one_line(source.text) for source in subject.sources] if kept else []
    if loose := sorted(quote for quote in kept if not any(quote in text for text in whole)):
        yield f"A quote that someone added or edited stays, but is in no source of the page: “{shorten(loose[0], 200)}”"
    size = sum(len(text.encode()) for text in texts.values() if text)
    if subject.sources and size > (sources := sum(len(source.text.encode()) for source in subject.sources)):
        yield f"The page outgrows its source: {size:,} bytes against {sources:,}. The source is the shorter read."
