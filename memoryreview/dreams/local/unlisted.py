"""Notes that an agent cannot find, because the index does not list them or lists them past what is loaded."""

from collections.abc import Iterable, Iterator, Sequence, Set

from memoryreview.dreams.local.editing import creation
from memoryreview.dreams.local.index_lines import LINE_LENGTH, IndexLines, Listing
from memoryreview.dreams.local.memory import Memory, Page
from memoryreview.dreams.local.memory_index import MemoryIndex
from memoryreview.dreams.local.overflow import overflow
from memoryreview.review.drafts import Draft, FileChange, Kind, Quote, Reliance
from memoryreview.text.patch import Patch
from memoryreview.text.words import shorten

_ONE_BY_ONE = 5
# So many lines stay under the size limit of a memory, in any script.
_PER_SUB_INDEX = 20_000 // LINE_LENGTH


def unlisted(memory: Memory, index: MemoryIndex, lines: IndexLines, offered: Sequence[Set[str]]) -> Iterator[Draft]:
    if not index.is_index:
        return
    missing = {page.path: page for page in index.unlisted()}
    is_crowded = len(missing) > _ONE_BY_ONE and not lines.fits(_lines_for(missing.values(), lines))
    # Notes that were offered together stay together, so that the queue knows their draft for a repeat.
    batches = [[missing.pop(path) for path in sorted(paths)] for paths in offered if paths and missing.keys() >= paths]
    rest = list(missing.values())
    size = _PER_SUB_INDEX if is_crowded else len(rest) if len(rest) > _ONE_BY_ONE else 1
    for batch in batches + [rest[start : start + size] for start in range(0, len(rest), size)]:
        yield _sub_index(memory, batch, lines) if is_crowded and len(batch) > 1 else _listed(batch, lines)
    yield from overflow(memory, index, lines)


def _lines_for(pages: Iterable[Page], lines: IndexLines) -> list[str]:
    return [lines.line(Listing.of(page)) for page in pages]


def _listed(pages: list[Page], lines: IndexLines) -> Draft:
    added = [lines.add(Listing.of(page)) for page in pages]
    patch = sum((change.patch for change, _ in added if change.patch), Patch())
    one = len(pages) == 1
    return Draft(
        Kind.INDEX,
        shorten(f"{pages[0].path[1:]} is" if one else f"{len(pages)} notes are", 75) + " missing from the index",
        f"Agents find notes through the index, and nothing in it leads to {'this one' if one else 'these'}.",
        (FileChange(added[0][0].path, patch),),
        _openings(pages),
        tuple(Reliance(page.path) for page in pages),
        added[-1][1],
    )


def _sub_index(memory: Memory, pages: list[Page], lines: IndexLines) -> Draft:
    path = memory.new_path("more-notes")
    topics = ", ".join(Listing.of(page).title for page in pages[:10])
    pointer, warnings = lines.add(Listing(path, "More notes", topics))
    return Draft(
        Kind.INDEX,
        f"{len(pages)} notes are missing from the index, which has no room for them",
        f"Their lines would lie past what an agent loads. This lists them in {path} and links to that.",
        (creation(path, _lines_for(pages, lines), pages[0].document.newline), pointer),
        _openings(pages),
        tuple(Reliance(page.path) for page in pages),
        warnings,
    )


def _openings(pages: list[Page]) -> tuple[Quote, ...]:
    return tuple(page.quote(page.passages[0].start, page.passages[0].start + 1) for page in pages[:3])
