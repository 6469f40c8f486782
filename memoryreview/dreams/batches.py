"""Spreads a dream's requests over the workers.

It only gets answers early. Whatever a batch leaves undone, the dream asks for itself, and so meets any spent budget,
withdrawn permission or failing API as it would alone.
"""

import time
from collections.abc import Collection, Sequence
from dataclasses import asdict

from django.conf import settings

from memoryreview import db
from memoryreview.audit.actors import Actor, ActorKind
from memoryreview.audit.models import by
from memoryreview.dreams.claude.briefing import Question
from memoryreview.dreams.claude.sizes import MAX_OUTPUT_TOKENS
from memoryreview.dreams.ledger import StoredLedger
from memoryreview.dreams.models import Batch
from memoryreview.dreams.run import Run
from memoryreview.jobs.broker import announce
from memoryreview.jobs.leases import Lease, due, fail
from memoryreview.jobs.models import ACTIVE, Status
from memoryreview.stores.access import Access

_POLL_SECONDS = 0.1


class _SharedLedger(StoredLedger):
    # Other requests under way hold part of the budget, which is no reason to cut this answer short.
    least_output = MAX_OUTPUT_TOKENS


def spread(run: Run, store_ids: Collection[str], questions: Sequence[Question]) -> dict[str, str]:
    """The dream's own worker takes batches too, so it never waits for one that nobody is running."""
    keys = _post(run, store_ids, questions)
    # Also those that an earlier attempt left, so that none holds part of the budget once this returns.
    batches = run.dream.batches.all()
    while active := list(batches.filter(status__in=ACTIVE).values_list("id", flat=True)):
        run.lease.report_again()
        if batches.filter(status=Status.FAILED).exists():
            fail(due().filter(id__in=active), "Another batch of the dream failed.")
        # From the far end, because other workers hear of them in order.
        free = due().filter(id__in=active).reverse().values_list("id", flat=True).first()
        if free and (lease := Lease.claim(free)):
            lease.run(run_batch)
        else:
            time.sleep(_POLL_SECONDS)
    with run.access.locked():
        run.lease.confirm()
        declined = batches.filter(id__in=keys).exclude(unanswered="").values_list("id", "unanswered")
        unanswered = {keys[batch_id]: why for batch_id, why in declined}
        batches.delete()
    return unanswered


def _post(run: Run, store_ids: Collection[str], questions: Sequence[Question]) -> dict[str, str]:
    """Returns each batch's key by its id. The id comes of the request, so a retry joins a batch that is under way."""
    named = {f"{run.dream.id}_{question.key[:32]}": question for question in questions}
    with run.access.locked():
        run.lease.confirm()
        posted = set(run.dream.batches.values_list("id", flat=True))
        for batch_id, question in named.items():
            if batch_id not in posted:
                fields = {"part_of": run.dream, "store_ids": sorted(store_ids), "question": asdict(question)}
                job = {"id": batch_id, "kind": Batch.KIND, "lane": batch_id, **by(run.access.actor)}
                announce(Batch.objects.create(**job, **fields))
    return {batch_id: question.key for batch_id, question in named.items()}


def run_batch(lease: Lease) -> None:
    from memoryreview.dreams.claude import shapes  # These are slow to import.
    from memoryreview.dreams.claude.client import Claude, Unanswered

    if not (batch := Batch.objects.filter(id=lease.job.id).select_related("part_of__store").first()):
        return
    dream, question, why = batch.part_of, Question(**batch.question), ""
    lease.end_with(dream.id)
    if settings.ANTHROPIC_API_KEY:
        access = Access(Actor(ActorKind.DREAM, dream.id, "Dream"), dream.store, ())
        ledger = _SharedLedger(access, dream, lease, batch.store_ids)
        claude = Claude(settings.ANTHROPIC_API_KEY, settings.ANTHROPIC_BASE_URL, question.model, ledger)
        try:
            claude.ask(question.system, question.parts, getattr(shapes, question.shape), background=question.background)
        except Unanswered as cause:
            why = str(cause)
    with lease.finishing():
        Batch.objects.filter(id=batch.id).update(unanswered=why)


def discard_batches() -> None:
    """They hold text of sessions, so they stay no longer than their dream runs."""
    if (left := Batch.objects.exclude(part_of__status__in=ACTIVE)).exists():
        with db.writing():
            left.delete()
