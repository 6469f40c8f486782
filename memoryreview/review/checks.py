"""The checks that every draft passes on its way to becoming a proposal, whoever wrote it."""

from collections.abc import Mapping
from dataclasses import replace

import msgspec

from memoryreview import db
from memoryreview.audit.models import by, digest
from memoryreview.errors import Invalid
from memoryreview.review import evidence
from memoryreview.review.drafts import Draft, FileChange, Reliance
from memoryreview.review.models import Proposal
from memoryreview.review.records import ChangeRecord, RelianceRecord
from memoryreview.review.risk import warnings_for
from memoryreview.stores.access import Access, Right
from memoryreview.stores.models import Version
from memoryreview.text.content import check_content, check_label
from memoryreview.text.document import Document, is_one_line
from memoryreview.text.merge import Change
from memoryreview.text.paths import PathSet, check_path
from memoryreview.text.secrets import mask
from memoryreview.transcripts.cleaning import clean_text

MAX_TITLE = 300
MAX_REASON = 10_000
MAX_FILES = 100
MAX_QUOTES = 50


def checked(access: Access, draft: Draft, bases: Mapping[str, Version]) -> Proposal:
    """An unsaved proposal. `bases` are the versions that the draft's author saw, by path."""
    check_label(draft.title, "The title", MAX_TITLE)
    check_label(draft.reason, "The reason", MAX_REASON)
    if not draft.title.strip():
        raise Invalid("A proposal needs a title.")
    if len(draft.changes) > MAX_FILES or len(draft.quotes) > MAX_QUOTES:
        raise Invalid(f"A proposal can change {MAX_FILES} files and give {MAX_QUOTES} quotes at most.")
    changes = [_change(access, change, bases.get(change.path)) for change in draft.changes]
    _check_apart(changes)
    if not (changes := [change for change in changes if change.new_path or change.after != change.base]):
        raise Invalid("The proposal changes nothing.")
    found = [evidence.find(access, quote, bases) for quote in draft.quotes]
    warnings = [*map(mask, draft.warnings), *warnings_for(changes, found)]
    records = [ChangeRecord(c.path, None if c.base is None else bases[c.path].id, c.patch, c.new_path) for c in changes]
    return Proposal(
        id=db.new_id("prop"),
        store=access.store,
        kind=draft.kind.value,
        title=" ".join(mask(draft.title).split()),
        reason=mask(draft.reason),
        grade=clean_text(draft.grade)[:MAX_REASON],
        # Rivals are by one author, so that no one can tie a proposal to someone else's.
        question=draft.question and digest(access.actor.id, draft.question),
        gist=gist_of(changes),
        warnings=warnings,
        change_data=msgspec.to_builtins(records),
        evidence_data=msgspec.to_builtins(found),
        reliance_data=msgspec.to_builtins([_reliance(access, kept, bases) for kept in draft.relies_on]),
        **by(access.actor),
    )


def _change(access: Access, drafted: FileChange, base: Version | None) -> Change:
    if drafted.new_path == drafted.path:
        drafted = replace(drafted, new_path=None)
    for path in filter(None, {drafted.path or " ", drafted.new_path}):
        check_path(path)
        access.require(Right.PROPOSE, path)
    change = Change(drafted.path, base.content if base else None, drafted.patch, drafted.new_path)
    if change.base is None and (change.patch is None or change.new_path):
        raise Invalid(f"There is no file at {change.path} to delete or move.")
    if change.patch is None and change.new_path:
        raise Invalid(f"{change.path} cannot be both moved and deleted.")
    if change.patch:
        if not change.patch.fits(change.document) or not all(map(is_one_line, change.added)):
            raise Invalid(f"The edits do not fit {change.path}.")
        check_content(change.after or "", change.path)
    return change


def _check_apart(changes: list[Change]) -> None:
    named = PathSet()
    for path in (path for change in changes for path in (change.path, change.new_path) if path):
        if other := named.clash(path):
            raise Invalid(f"The proposal names {path} twice." if other == path else f"{path} clashes with {other}.")
        named.add(path)


def _reliance(access: Access, kept: Reliance, bases: Mapping[str, Version]) -> RelianceRecord:
    access.require(Right.READ, kept.path)
    base = bases.get(kept.path)
    if base is None or not 0 <= kept.start <= kept.end <= len(Document.parse(base.content).lines):
        raise Invalid(f"The passage that it relies on is not in {kept.path}.")
    return RelianceRecord(kept.path, base.id, kept.start, kept.end)


def gist_of(changes: list[Change]) -> str:
    def essence(change: Change) -> list[object]:
        trails = ((), *change.document.trails)
        edits = change.patch.ordered() if change.patch else []
        places = [trails[edit.start + (edit.end > edit.start)] for edit in edits]
        # A front matter's time stamp differs between two drafts of the same note.
        removed, added = (
            [line.rstrip("\r\n") for line in lines if not line.lstrip().startswith("modified:")]
            for lines in (change.removed, change.added)
        )
        return [change.path, change.new_path, change.patch is None, places, removed, added]

    return digest(sorted(map(essence, changes), key=lambda parts: str(parts[0])))
