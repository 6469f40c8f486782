"""Passages and whole notes that are saved twice."""

from collections import defaultdict
from collections.abc import Iterator

from memoryreview.dreams.local.editing import changes, cut, cut_section
from memoryreview.dreams.local.memory import Memory, Page, Sentence
from memoryreview.dreams.local.memory_index import MemoryIndex
from memoryreview.dreams.local.repeats import repeats
from memoryreview.dreams.local.vocabulary import figures, in_scopes, share, terms, wording
from memoryreview.review.drafts import Draft, FileChange, Kind, Reliance
from memoryreview.text.passages import Passage
from memoryreview.text.paths import INDEX_PATH
from memoryreview.text.words import shorten

Copies = dict[Passage, Sentence]
"""What goes, and the copy that stays."""


def duplicates(memory: Memory, index: MemoryIndex) -> Iterator[Draft]:
    pages = [page for page in memory.pages.values() if page.passages and not index.is_journal(page)]
    # The index is always loaded, so what it repeats from a note is there on purpose.
    pages = [page for page in pages if not (index.is_index and page.path == INDEX_PATH)]
    pages.sort(key=lambda page: (page.path != INDEX_PATH, not index.is_cited(page), not index.lists(page)))
    twins = _twins(pages, index)
    for page, original in twins.items():
        kept = (Sentence(original, passage, passage.text) for passage in original.passages)
        yield _deletion(page, dict(zip(page.passages, kept, strict=True)), index)

    by_page: defaultdict[Page, Copies] = defaultdict(dict)
    found = repeats([page for page in pages if page not in twins])
    if index.page and index.is_index:
        found |= repeats([index.page])
    for passage, (page, keeper) in found.items():
        by_page[page][passage] = keeper
    for page, copies in by_page.items():
        if len(copies) < len(page.passages):
            yield from _removals(page, copies)
        elif index.can_lose(page):
            yield _deletion(page, copies, index)


def _twins(pages: list[Page], index: MemoryIndex) -> dict[Page, Page]:
    """Notes that equal an earlier one passage for passage, code and tables included, and have its subject."""
    first: dict[int, Page] = {}
    twins = {}
    for page in pages:
        original = first.setdefault(hash(_body(page)), page)
        if original is not page and index.can_lose(page) and _same_topic(page, original):
            twins[page] = original
    return twins


def _body(page: Page) -> tuple[str, ...]:
    inner = [title for _, title in page.document.headings.values()][bool(page.heading) :]
    return (*(" ".join(passage.text.split()) for passage in page.passages), *inner)


def _same_topic(page: Page, other: Page) -> bool:
    differing = page.topic ^ other.topic
    is_same_folder = page.path.rpartition("/")[0] == other.path.rpartition("/")[0]
    if page.heading and wording(page.heading) == wording(other.heading):
        return is_same_folder and not in_scopes(differing - terms("old new"))
    titles = terms(page.title), terms(other.title)
    is_named_alike = 1 in (share(*titles), share(*titles[::-1]))
    return is_same_folder and is_named_alike and not in_scopes(differing) and not figures(titles[0] ^ titles[1])


def _removals(page: Page, copies: Copies) -> Iterator[Draft]:
    """Passages that leave nothing behind go together, so that no choice among the drafts leaves a bare heading."""
    for members in page.sections.values():
        if all(passage in copies for passage in members):
            yield _draft(page, {each: copies[each] for each in members}, changes([(page, cut_section(page, members))]))
            continue
        for passage in members:
            if passage in copies and not _ends_family(passage, members, copies):
                edit = cut(page, passage.start, passage.end)
                yield _draft(page, {passage: copies[passage]}, changes([(page, edit)]))


def _ends_family(passage: Passage, members: list[Passage], copies: Copies) -> bool:
    """Its lead-in would be left with nothing to lead into."""
    return passage.parent is not None and all(each in copies for each in members if each.parent is passage.parent)


def _deletion(page: Page, copies: Copies, index: MemoryIndex) -> Draft:
    keeper = next(iter(copies.values())).page
    edits = index.forget(page, keeper)
    return _draft(page, copies, (FileChange(page.path, None), *changes(edits)), whole=True)


def _draft(page: Page, copies: Copies, file_changes: tuple[FileChange, ...], whole: bool = False) -> Draft:
    passage, keeper = next(iter(copies.items()))
    kept = [(each.page, each.passage.start, each.passage.end) for each in copies.values()]
    place = "elsewhere in the same note" if keeper.page is page else f"in {keeper.page.path}"
    if whole:
        title = shorten(f"{page.path} only repeats {keeper.page.path}", 100)
        reason = f"All that {page.path} says is also {place}. This deletes the copy and leaves no link to it."
    else:
        title = shorten(f"Saved twice: {passage.text.replace('**', '').rstrip('.。')}", 100)
        says_more = len(wording(keeper.text)) > len(wording(passage.text)) or keeper.passage.has_children
        reason = f"{page.path} repeats what is {place}{', which says more' * says_more}. That copy stays."
    shown = [page.quote(each.start, each.end) for each in list(copies)[:3]]
    shown += [where.quote(start, end) for where, start, end in kept[:3]]
    relies_on = dict.fromkeys(Reliance(where.path, start, end) for where, start, end in kept)
    return Draft(Kind.DUPLICATE, title, reason, file_changes, tuple(dict.fromkeys(shown)), tuple(relies_on))
