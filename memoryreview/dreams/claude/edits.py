"""Turns what the model wrote into a draft with exact line edits. Nothing is matched loosely."""

from collections.abc import Mapping

from memoryreview.dreams.claude.material import Sources, as_shown
from memoryreview.dreams.claude.shapes import TextEdit, Written
from memoryreview.dreams.snapshot import Note
from memoryreview.errors import Invalid
from memoryreview.review.drafts import Draft, FileChange, Kind, Reliance
from memoryreview.text.document import Document
from memoryreview.text.patch import Patch
from memoryreview.text.paths import as_path
from memoryreview.text.replacing import replace_once
from memoryreview.text.secrets import MASK
from memoryreview.text.typed import as_edited


def as_draft(written: Written, notes: Mapping[str, Note], sources: Sources) -> Draft:
    if not written.evidence:
        raise Invalid("It quotes no evidence.")
    texts: dict[str, str | None] = {}
    for edit in written.edits:
        path = as_path(edit.path)
        texts[path] = _edited(texts.get(path, _shown(notes.get(path))), edit, path)
    quotes = tuple(sources.quote(cited.source, cited.quote) for cited in written.evidence)
    kept = [sources.quote(cited.source, cited.quote) for cited in written.keeps]
    is_conflict = written.kind == Kind.CONFLICT
    return Draft(
        written.kind,
        written.title,
        written.reason,
        tuple(_change(path, notes.get(path), text) for path, text in texts.items()),
        quotes,
        tuple(Reliance.on(quote.path or "", _shown(notes.get(quote.path or "")), quote.text) for quote in kept),
        question=(written.question or written.title) if is_conflict else "",
    )


def _shown(note: Note | None) -> str | None:
    return as_shown(note) if note else None


def _edited(text: str | None, edit: TextEdit, path: str) -> str | None:
    if MASK in edit.new_text:
        raise Invalid(f"It would write {MASK} into {path}. Edit around a secret, not through it.")
    if (text is None) != (edit.action == "create"):
        raise Invalid(f"There is no file at {path}." if text is None else f"{path} already exists.")
    if edit.action == "delete":
        return None
    if text is None or edit.action == "append":
        return (text or "") + edit.new_text.rstrip("\n") + "\n"
    takes_whole_lines = not edit.new_text and f"\n{edit.old_text}\n" in f"\n{text}"
    return replace_once(text, edit.old_text + "\n" * takes_whole_lines, edit.new_text, path)[0]


def _change(path: str, note: Note | None, text: str | None) -> FileChange:
    if text is None:
        return FileChange(path, None)
    before = note.document if note else Document(())
    edits = Patch.between(before.text, as_edited(before.text, text)).edits
    return FileChange(path, Patch(edits))
