"""Keeps learning and tidying off the compiled pages: two contracts neither repeat nor contradict each other."""

from collections.abc import Iterable, Iterator, Mapping

from memoryreview.dreams.snapshot import Note
from memoryreview.review.drafts import Draft, FileChange, Kind
from memoryreview.text.compiled import QUOTED_FROM, page_key


def sparing_compiled_pages(drafts: Iterable[Draft], notes: Mapping[str, Note]) -> Iterator[Draft]:
    """What was said in a session may still be noted beside the quotes, and a secret always goes."""

    def is_compiled(path: str | None) -> bool:
        return path in notes and bool(page_key(notes[path or ""].document))

    def takes_quotes(change: FileChange) -> bool:
        document = notes[change.path].document
        return change.patch is None or any(
            edit.start < document.body_start
            or any(line.startswith((">", QUOTED_FROM)) for line in document.lines[edit.start : edit.end])
            for edit in change.patch.edits
        )

    def intrudes(draft: Draft) -> bool:
        changes = [change for change in draft.changes if is_compiled(change.path)]
        if any(quote.session_id for quote in draft.quotes):
            return any(map(takes_quotes, changes))
        return bool(changes) or (draft.kind is not Kind.INDEX and any(is_compiled(q.path) for q in draft.quotes))

    return (draft for draft in drafts if draft.kind is Kind.SECRET or not intrudes(draft))
