from collections.abc import Iterable

from django.db.models import Q

from memoryreview.audit.chain import record
from memoryreview.errors import Invalid, NotFound
from memoryreview.redaction.erasing import clear_traces, erase_dream_notes, erase_proposals, erase_versions
from memoryreview.review.models import Mention, Proposal
from memoryreview.stores.access import Access, Right
from memoryreview.stores.commit import commit
from memoryreview.stores.models import Cause, Version
from memoryreview.stores.writes import Write
from memoryreview.text.content import check_text


def redact_version(access: Access, version_id: str) -> Version:
    """Erases a past version's text, path and hash, and what proposals and dreams copied from it."""
    check_text(version_id, "The version's id")
    with access.locked():
        if not (version := access.versions().select_related("memory").filter(id=version_id).first()):
            raise NotFound("There is no such version.")
        access.require(Right.MANAGE, version.path or "/")
        if version.redacted_at:
            return version
        if version.memory.path is not None and version.memory.head_id == version.id:
            raise Invalid("This is the file's current version. Write a new one, or delete the file, then redact it.")
        _erase(access, version)
        clear_traces()
    return version


def _erase(access: Access, version: Version) -> None:
    with access.locked() as store:
        _erase_copies(access, version)
        produced = Q(proposal__changeset=version.changeset_id, path=version.path)
        proposal_ids = _with_originals(
            Mention.objects.filter(Q(version_id=version.id) | produced).values_list("proposal")
        )
        erased = erase_proposals(Proposal.objects.filter(id__in=proposal_ids))
        Mention.objects.filter(proposal__in=proposal_ids, path=version.path).delete()
        erase_dream_notes(store, "A version was redacted while the dream was under way.")
        store.dreams.filter(revises__in=proposal_ids).update(instructions="")
        erase_versions(access.actor, [version])
        record(store, access.actor, "version.redacted", [version, *erased], version=version.id)


def _erase_copies(access: Access, version: Version) -> None:
    """In the output of each dream that ran while this was the file's text. A copy still in use is deleted first."""
    replaced = version.memory.versions.filter(number__gt=version.number).order_by("number").first()
    if not replaced:
        return
    dreams = access.store.dreams.filter(started_at__lt=replaced.created_at, ended_at__gt=version.created_at)
    copies = Version.objects.filter(
        store__in=dreams.values("output_store"), changeset__cause=Cause.COPY, path=version.path
    )
    for copy in copies.select_related("store", "memory"):
        # Whoever may redact the original may erase its copy, whatever guards that store has.
        copy.store.guards = {}
        there = Access(access.actor, copy.store, (("/", frozenset({Right.WRITE})),))
        if copy.memory.head_id == copy.id:
            _erase(there, commit(there, [Write(copy.path, copy.sha256, None)], Cause.EDIT).versions[0])
        _erase(there, copy)


def _with_originals(rows: Iterable[tuple[str]]) -> set[str]:
    """A proposal that a reviewer edited holds much the same text as the one that it replaced."""
    ids, found = set(), {proposal_id for (proposal_id,) in rows}
    while found:
        ids |= found
        found = set(Proposal.objects.filter(replacements__in=found).values_list("id", flat=True)) - ids
    return ids
