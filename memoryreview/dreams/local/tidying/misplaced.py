"""Whole pages inside the index, which every session loads whether it needs them or not."""

from collections.abc import Collection, Iterator

from memoryreview.dreams.local.editing import changes, creation, cut
from memoryreview.dreams.local.index_lines import IndexLines, Listing
from memoryreview.dreams.local.memory import Memory, Page
from memoryreview.dreams.local.memory_index import MemoryIndex
from memoryreview.dreams.local.tidying.calendar import is_relative
from memoryreview.dreams.local.tidying.rewriting import lexicon_in, titled
from memoryreview.review.drafts import Draft, Kind
from memoryreview.text.content import MAX_CONTENT_BYTES
from memoryreview.text.index import loaded_end
from memoryreview.text.links import mentions, unlinked
from memoryreview.text.passages import Form, Passage
from memoryreview.text.patch import Edit
from memoryreview.text.secrets import find_secrets
from memoryreview.text.words import WORD, sentences

# A page has this many lines and characters, or twice the characters in any number of lines.
_PAGE_LINES, _PAGE_CHARACTERS = 8, 400
# So many numbered steps are a runbook, however tersely it is written.
_PAGE_STEPS = 6


def misplaced(memory: Memory, index: MemoryIndex, lines: IndexLines, besides: Collection[Passage]) -> Iterator[Draft]:
    if not (page := index.page) or not index.entries:
        return
    blocks = list(_blocks(page, {entry.line for entry in index.entries}))
    if len(blocks) > len(index.entries):
        return  # It is the memory itself, with a link or two.
    for title, start, members in blocks:
        if _is_a_page(page, title, members) and not any(each in besides for each in members):
            stem = "-".join(word for word in WORD.findall(title.lower()) if word.isalnum())[:60].strip("-") or "note"
            listing = Listing(memory.new_path(stem), title, _hook(members, title))
            yield _moved(page, index, lines, listing, start, members)


def _blocks(page: Page, entry_lines: set[int]) -> Iterator[tuple[str, int, list[Passage]]]:
    """Title, first line and passages of each part that has no index line: a section with those under it, or a list."""
    headings, covered = page.document.headings, 0
    for at, (level, title) in headings.items():
        end = next(
            (later for later in range(at + 1, len(page.written)) if headings.get(later, (9,))[0] <= level),
            len(page.written),
        )
        if at >= covered and entry_lines.isdisjoint(range(at, end)):
            covered = end
            if members := [each for section in range(at, end) for each in page.sections.get(section, ())]:
                yield title.strip("*# "), at, members
    for members in page.sections.values():
        last = max((at for at, each in enumerate(members) if each.start in entry_lines), default=len(members))
        if (rest := members[last + 1 :]) and rest[0].form is Form.PROSE and rest[0].end - rest[0].start == 1:
            yield rest[0].text.strip("*:：. "), rest[0].start, rest


def _is_a_page(page: Page, title: str, members: list[Passage]) -> bool:
    text = "\n".join(each.text for each in members)
    size, lexicon = len(text.encode()), lexicon_in(page, members[0])
    is_long = size >= _PAGE_CHARACTERS * (1 if text.count("\n") + 1 >= _PAGE_LINES else 2)
    is_long |= sum(each.form is Form.STEP for each in members) >= _PAGE_STEPS
    pointers = sum("](" in each.text or bool(mentions(each.text)) for each in members)
    if (
        not is_long
        or size > MAX_CONTENT_BYTES // 2
        or 2 * pointers > len(members)
        or lexicon.has("always_loaded", title)
    ):
        return False
    # In a new note "yesterday" would date from the move, and a secret would have one more copy.
    return not find_secrets(text) and not any(is_relative(each.text, lexicon) for each in members)


def _hook(members: list[Passage], title: str) -> str:
    openings = (each.text for each in members if each.form not in (Form.VERBATIM, Form.ROW) and title not in each.text)
    return unlinked("".join(sentences(next(openings, ""))[:1])).rstrip(":：")


def _moved(
    page: Page, index: MemoryIndex, lines: IndexLines, listing: Listing, start: int, members: list[Passage]
) -> Draft:
    document, end = page.document, members[-1].end
    body = list(document.bare_lines[start:end])
    if body[0].startswith("#"):
        body[0] = "# " + body[0].lstrip("# ")
    line = lines.line(listing)
    level = document.headings.get(start, (0,))[0]
    loaded = {entry.line for entry in index.entries if entry.line < loaded_end(document, index.budget)}
    last = next((each for each in reversed(page.passages) if each.start in loaded and not each.has_children), None)
    is_grouped = last and document.headings.get(last.section, (0,))[0] == level > 0
    if last is None or (is_grouped and start < loaded_end(document, index.budget) and not line.startswith("|")):
        # Where the other links stand under headings too, its own heading stays.
        below = members[0].start if members[0].section == start or not level else start + 1
        edits = [Edit.of(document, below, end, [line])]
    else:
        edits = [Edit.of(document, last.end, last.end, [line]), cut(page, start, end)]
    return Draft(
        Kind.MISPLACED,
        titled("Move “{}” out of the index into a note", listing.title),
        f"Every session loads the index, and these {end - start} lines of it are content rather than links. "
        f"They move word for word to {listing.path}, and one index line leads there.",
        (creation(listing.path, body, document.newline), *changes((page, edit) for edit in edits)),
        (page.quote(start, start + 1), page.quote(members[0].start, members[0].start + 1))[
            : 1 + (start < members[0].start)
        ],
    )
