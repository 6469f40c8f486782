from django.utils import timezone

from memoryreview import db
from memoryreview.accounts.people import require_admin
from memoryreview.audit.chain import record
from memoryreview.dreams.models import STORE_UNAVAILABLE, Policy
from memoryreview.jobs.leases import fail
from memoryreview.jobs.models import Job
from memoryreview.redaction.erasing import clear_traces, erase_dream_notes, erase_proposals, erase_versions
from memoryreview.review.models import Mention
from memoryreview.stores import search_index
from memoryreview.stores.access import Access
from memoryreview.transcripts.models import Message


def delete_store(access: Access) -> None:
    """Erases every text in it. What stays is who did what and when, and that still verifies."""
    require_admin(access.actor)
    with access.locked() as store:
        fail(Job.objects.filter(dream__store=store) | Job.objects.filter(upload__store=store), STORE_UNAVAILABLE)
        erase_dream_notes(store, STORE_UNAVAILABLE)
        store.dreams.update(instructions="")
        for rows in (Policy.objects.filter(store=store), store.feeds_in.all(), store.feeds_out.all()):
            rows.delete()
        store.uploads.update(files=[], summary=None)
        Message.objects.filter(session__store=store).delete()
        store.sessions.all().delete()
        Mention.objects.filter(proposal__store=store).delete()
        record(store, access.actor, "proposals.redacted", erase_proposals(store.proposals.all()))
        for ids in db.chunks(list(store.versions.filter(redacted_at=None).values_list("id", flat=True))):
            versions = list(store.versions.filter(id__in=ids).defer("content"))
            record(store, access.actor, "versions.redacted", erase_versions(access.actor, versions))
        for related in (store.unimported, store.links, store.agreements, store.hosted_versions, store.references):
            related.all().delete()
        store.memories.update(path=None)
        search_index.remove_store(store)
        store.grants.all().delete()
        vars(store).update(name="", description="", metadata={}, guards={}, memory_count=0, deleted_at=timezone.now())
        record(store, access.actor, "store.deleted")
        clear_traces()
