"""Index lines that lie past what an agent loads."""

from collections.abc import Iterator

from memoryreview.dreams.local.editing import changes
from memoryreview.dreams.local.index_lines import LINE_LENGTH, IndexLines
from memoryreview.dreams.local.memory import Memory, Page
from memoryreview.dreams.local.memory_index import MemoryIndex
from memoryreview.review.drafts import Draft, Kind
from memoryreview.text.content import MAX_CONTENT_BYTES
from memoryreview.text.index import Budget, Entry, loaded_end, units
from memoryreview.text.links import resolve
from memoryreview.text.patch import Edit
from memoryreview.text.secrets import find_secrets
from memoryreview.text.words import shorten


def overflow(memory: Memory, index: MemoryIndex, lines: IndexLines) -> Iterator[Draft]:
    """At most one draft, and none where letting one link in would only push another out."""
    if not (page := index.page):
        return
    end = loaded_end(page.document, budget := index.budget)
    live = {
        entry: note for entry in index.entries if (note := memory.pages.get(resolve(page.path, entry.target) or ""))
    }
    lost = [entry for entry in live if entry.line >= end]
    if lost and (
        draft := _shortened(page, live, lost, -lines.units_left, budget)
        or _moved_up(page, list(live), lost, end, budget)
    ):
        yield draft


def _shortened(page: Page, live: dict[Entry, Page], lost: list[Entry], excess: int, budget: Budget) -> Draft | None:
    """Cuts the longest hooks until all fits. Each goes into its note in full, as it may say what the note does not."""
    document = page.document
    if len(document.lines) - document.body_start > budget.lines:
        return None
    edits, count = [], 0
    for entry, note in sorted(live.items(), key=lambda pair: -len(pair[0].hook)):
        line = document.bare_lines[entry.line]
        is_movable = (
            len((note.document.text + line).encode()) < MAX_CONTENT_BYTES
            and "](" not in entry.hook
            and not find_secrets(line)
        )
        if excess <= 0 or len(entry.hook) <= LINE_LENGTH or not is_movable or entry.lead.strip() == "|":
            continue
        short = line.removesuffix(entry.hook) + shorten(entry.hook, LINE_LENGTH)
        edits.append((page, Edit.of(document, entry.line, entry.line + 1, [short])))
        if entry.hook not in note.document.text:
            end = len(note.document.lines)
            edits.append((note, Edit.of(note.document, end, end, ["", entry.hook])))
        excess -= units([line]) - units([short])
        count += 1
    if excess > 0:
        return None
    return Draft(
        Kind.INDEX,
        f"Agents never load the last {len(lost)} index lines; shorten the {count} longest to make room",
        f"An agent loads only the first {budget.units:,} characters of the index. "
        "Each shortened line's full text moves to the end of its note, so nothing is lost.",
        changes(edits),
        (page.quote(lost[0].line, lost[0].line + 1),),
    )


def _moved_up(page: Page, live: list[Entry], lost: list[Entry], end: int, budget: Budget) -> Draft | None:
    document = page.document
    loaded = [entry for entry in live if entry.line < end]
    at = loaded[-1].line + 1 if loaded else page.passages[0].start
    moved = [document.bare_lines[entry.line] for entry in lost]
    above = [*document.bare_lines[document.body_start : at], *moved]
    if len(above) > budget.lines or units(above) > budget.units:
        return None
    edits = [Edit.of(document, at, at, moved), *(Edit(entry.line, entry.line + 1) for entry in lost)]
    subject = f"The link to {shorten(lost[0].target, 40)} lies" if len(lost) == 1 else f"{len(lost)} links lie"
    return Draft(
        Kind.INDEX,
        f"{subject} past the part of the index that agents load",
        f"An agent loads only the first {budget.lines} lines or {budget.units:,} characters of the index. "
        "This moves what lies beyond up to the other links.",
        changes((page, edit) for edit in edits),
        (page.quote(lost[0].line, lost[0].line + 1),),
        warnings=("The index stays too long, and as much of its other text drops out of what is loaded.",),
    )
