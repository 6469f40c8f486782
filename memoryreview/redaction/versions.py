from collections.abc import Iterable

from django.db.models import Q

from memoryreview.audit.chain import record
from memoryreview.errors import Invalid, NotFound
from memoryreview.redaction.erasing import clear_traces, erase_dream_notes, erase_proposals, erase_versions
from memoryreview.review.models import Mention, Proposal
from memoryreview.stores.access import Access, Right
from memoryreview.stores.models import Version
from memoryreview.text.content import check_text


def redact_version(access: Access, version_id: str) -> Version:
    """Erases a past version's text, path and hash, and every proposal that edits, quotes, relies on or produced it."""
    check_text(version_id, "The version's id")
    with access.locked() as store:
        if not (version := access.versions().select_related("memory").filter(id=version_id).first()):
            raise NotFound("There is no such version.")
        access.require(Right.MANAGE, version.path or "/")
        if version.redacted_at:
            return version
        if version.memory.path is not None and version.memory.head_id == version.id:
            raise Invalid("This is the file's current version. Write a new one, or delete the file, then redact it.")
        produced = Q(proposal__changeset=version.changeset_id, path=version.path)
        mentions = Mention.objects.filter(Q(version_id=version.id) | produced)
        proposal_ids = _with_originals(mentions.values_list("proposal"))
        erased = erase_proposals(Proposal.objects.filter(id__in=proposal_ids))
        Mention.objects.filter(proposal__in=proposal_ids, path=version.path).delete()
        erase_dream_notes(store, "A version was redacted while the dream was under way.")
        store.dreams.filter(revises__in=proposal_ids).update(instructions="")
        erase_versions(access.actor, [version])
        record(store, access.actor, "version.redacted", [version, *erased], version=version.id)
        clear_traces()
    return version


def _with_originals(rows: Iterable[tuple[str]]) -> set[str]:
    """A proposal that a reviewer edited holds much the same text as the one that it replaced."""
    ids, found = set(), {proposal_id for (proposal_id,) in rows}
    while found:
        ids |= found
        found = set(Proposal.objects.filter(replacements__in=found).values_list("id", flat=True)) - ids
    return ids
