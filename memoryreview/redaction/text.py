"""Redacts a piece of text everywhere in a store, and in the stores that its dreams made."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from django.db.models import Model
from django.utils import timezone

from memoryreview import db
from memoryreview.audit.actors import Actor
from memoryreview.dreams.models import Answer
from memoryreview.errors import Conflict, Invalid
from memoryreview.jobs.models import ACTIVE, Status
from memoryreview.mirrors.models import Agreed, HostedVersion, Link
from memoryreview.redaction import links
from memoryreview.redaction.columns import rewritten, text_columns
from memoryreview.redaction.erasing import Eraser, change_invitations, erasing, in_batches, stop_dreams, stop_jobs
from memoryreview.redaction.finding import Found, every_path, find_current, find_everywhere, find_in, names_that_stay
from memoryreview.redaction.proposals import erased_changes, reconsider
from memoryreview.redaction.traces import TRACES, clear_traces, has_traces
from memoryreview.review.models import Mention, Proposal
from memoryreview.sources.models import Source
from memoryreview.stores.access import Access, Right, accesses, visible_stores
from memoryreview.stores.commit import commit
from memoryreview.stores.models import Cause, Grant, Memory, Store, Version
from memoryreview.stores.writes import Dated, Write
from memoryreview.text.content import check_label, sha256
from memoryreview.text.redacting import Needle
from memoryreview.text.secrets import mask

MAX_REASON = 1000


@dataclass(frozen=True)
class InStore:
    store: Store
    found: list[Found]
    staying: list[str]
    """Names that hold the text and cannot be erased."""
    upload_count: int
    """Uploads that wait are discarded unread."""


@dataclass
class Outcome:
    row_count: int = 0
    unreached: list[str] = field(default_factory=list)
    unlinked: list[str] = field(default_factory=list)
    has_traces: bool = False

    @property
    def warnings(self) -> list[str]:
        return [
            *(f"{place} was unlinked: a file there still has the text in its name." for place in self.unlinked),
            *(f"{place} could not be brought in step, so it may still hold the text." for place in self.unreached),
            *[TRACES] * self.has_traces,
        ]


def owned_stores(actor: Actor) -> list[Access]:
    return [access for access in accesses(actor, visible_stores(actor).order_by("id")) if access.allows(Right.MANAGE)]


def checked_reason(reason: str) -> str:
    check_label(reason, "The reason", MAX_REASON)
    if not reason.strip():
        raise Invalid("A redaction needs a reason. It is kept, with your name.")
    return mask(reason.strip())


def preview_text(stores: Sequence[Access], needle: Needle) -> list[InStore]:
    """Leaves out the stores in which nothing would happen."""
    result = []
    with db.reading():
        for access in _reach(stores):
            store, found = access.store, find_everywhere(access.store, needle)
            if not any(own.allows(Right.MANAGE) for own in accesses(access.actor, [store])):
                found = [replace(table, examples={}) for table in found]
            uploads = store.uploads.filter(status__in=ACTIVE).count()
            result.append(InStore(store, found, names_that_stay(store, needle), uploads))
    return [each for each in result if each.found or each.staying or each.upload_count]


def redact_text(stores: Sequence[Access], needle: Needle, reason: str) -> Outcome:
    """Each store is one transaction. If it is cut short, doing it again finishes it."""
    reason, outcome = checked_reason(reason), Outcome()
    reached = [access.store for access in _reach(stores)]
    for store in reached:
        _refuse_during_import(store)
    needle.keep_apart(every_path(reached))
    try:
        for access in _reach(stores):
            if is_linked := access.store.links.exists():
                # While the old text is still known, a sync can merge the other side's edits with its removal.
                with access.locked() as store:
                    _rewrite_files(access, needle, find_current(store, needle).ids)
                links.bring_in_step(access, needle)
            _redact_in(access, needle, needle.erase(reason), outcome)
            outcome.unreached += links.bring_in_step(access, needle) if is_linked else []
    finally:
        clear_traces()
    outcome.has_traces = has_traces()
    return outcome


def _reach(stores: Sequence[Access]) -> Iterator[Access]:
    """Whoever may redact the original may erase its copies. They are looked up late: a dream may just have ended."""
    for access in stores:
        access.require(Right.MANAGE)
    queue = [access.store for access in stores]
    seen = {store.id for store in queue}
    for store in queue:
        if not store.deleted_at:
            yield Access(stores[0].actor, store, (("/", frozenset({Right.MANAGE})),))
        queue += (copies := [copy for copy in store.copies.order_by("id") if copy.id not in seen])
        seen.update(copy.id for copy in copies)


def _refuse_during_import(store: Store) -> None:
    if store.uploads.filter(status=Status.RUNNING, lease_until__gt=timezone.now()).exists():
        raise Conflict(f"An import into {store.name!r} is under way, and could bring the text in. Let it end first.")


def _redact_in(access: Access, needle: Needle, reason: str, outcome: Outcome) -> None:
    with erasing(access) as eraser:
        store = eraser.store
        _refuse_during_import(store)
        why = "Text was redacted meanwhile, and this might have brought it back. Start it again."
        stop_jobs(store, why, upload__isnull=False)
        if not (ids := {found.model: found.ids for found in find_everywhere(store, needle)}):
            return
        stop_dreams(store, why)
        _rewrite_files(access, needle, ids.pop(Memory, []))
        outcome.unlinked += links.forget_agreements(access, needle, ids.pop(Agreed, []), ids.get(Version, []))
        # An answer is JSON that may not survive an edit, and can be asked for again.
        for chunk in db.chunks(ids.pop(Answer, [])):
            eraser.row_count += Answer.objects.filter(id__in=chunk).delete()[0]
        for model in sorted(ids.keys() & text_columns(), key=lambda model: model is not Proposal):
            for rows in in_batches(model, ids[model]):
                _erase_from(eraser, rows, needle)
        versions, touched = set(ids.get(Version, ())), set(ids.get(Proposal, ()))
        mentions = Mention.objects.filter(proposal__store=store).values_list("proposal", "version_id")
        touched.update(proposal_id for proposal_id, version_id in mentions.iterator() if version_id in versions)
        for proposals in in_batches(Proposal, touched):
            reconsider(access, proposals)
        eraser.conclude("text.redacted", reason)
        outcome.row_count += eraser.row_count


def _rewrite_files(access: Access, needle: Needle, head_ids: Sequence[object]) -> None:
    """Through the one write path, so that search, links and agents' hashes all notice."""
    with access.locked() as store:
        for heads in in_batches(Version, head_ids):
            writes = [
                Write(
                    head.path,
                    head.sha256,
                    needle.erase(head.content),
                    needle.erase(head.path) if needle.is_in(head.path) else None,
                    Dated(head.written_at, head.written_exactly),
                )
                for head in heads
            ]
            commit(access, writes, Cause.REDACT)
        # Guards, grants and invitations move with their files.
        store.guards = {needle.erase(path): writer for path, writer in store.guards.items()}
        for grant in Grant.objects.filter(id__in=find_in(Grant, store, needle).ids):
            store.grants.filter(id=grant.id).update(prefix=needle.erase(grant.prefix))
        change_invitations(store, needle.erase)


def _erase_from(eraser: Eraser, rows: Sequence[Any], needle: Needle) -> None:
    columns = text_columns()[type(rows[0])]
    drafts = [{column.name: getattr(row, column.name) for column in columns} for row in rows]
    if isinstance(rows[0], Proposal) and needle.spans_words:
        drafts = [
            draft | {"change_data": data} for draft, data in zip(drafts, erased_changes(rows, needle), strict=True)
        ]
    changes = []
    for row, draft in zip(rows, drafts, strict=True):
        erased = {column.name: rewritten(column, draft[column.name], needle.erase) for column in columns}
        if values := {name: value for name, value in erased.items() if value != getattr(row, name)}:
            changes.append((row, values | _following(row, values)))
    eraser.overwrite(changes)


def _following(row: Model, values: dict[str, Any]) -> dict[str, object]:
    """What must change with a new text: its hash and size, or how far a link has read."""
    if isinstance(row, Link) and "cursors" in values:
        return {"cursors": {}}
    if isinstance(row, Version | HostedVersion) and (text := values.get("content")):
        return {"sha256": sha256(text), **({"size": len(text.encode())} if isinstance(row, Version) else {})}
    return {"size": len(values["text"].encode())} if isinstance(row, Source) and "text" in values else {}
