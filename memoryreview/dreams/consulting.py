"""Runs the Claude engine for a dream, with a briefing from the database."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial

import msgspec
from django.conf import settings
from django.db.models import Max

from memoryreview.dreams.batches import spread
from memoryreview.dreams.claude import engine
from memoryreview.dreams.claude.briefing import Briefing, Observation, Outcome
from memoryreview.dreams.claude.client import Claude
from memoryreview.dreams.history import history_rows
from memoryreview.dreams.loading import Loaded
from memoryreview.dreams.models import Dream, Policy, Reader
from memoryreview.dreams.policy import guidelines_of
from memoryreview.dreams.run import Run
from memoryreview.errors import Conflict, Invalid
from memoryreview.jobs.models import Status
from memoryreview.review import evidence
from memoryreview.review.checks import checked
from memoryreview.review.drafts import Draft, Quote
from memoryreview.review.models import Proposal
from memoryreview.review.plan import ideas_of
from memoryreview.review.propose import earlier_twins
from memoryreview.review.records import Evidence
from memoryreview.stores.access import Access, Right
from memoryreview.stores.models import Cause
from memoryreview.stores.search import search
from memoryreview.transcripts.models import Session

_PATTERNS_LAST = timedelta(days=90)
_MAX_PATTERNS = 100


def consult(run: Run, claude: Claude, loaded: Loaded, local: Sequence[Proposal], allowing: set[str]) -> Outcome:
    """`local` is what the local engine is about to propose; `allowing` are the stores whose sessions may be sent."""
    access, dream = run.access, run.dream
    unread = loaded.unread(Reader.MODEL)
    snapshot = loaded.of_sessions([session for session in unread if session.store_id in allowing], Reader.MODEL)
    sendable = {session.id for session in loaded.sessions if session.store_id in allowing}
    briefing = _briefing(access, dream, loaded, run.policy, local, sendable)
    if old := dream.revises:
        about = {"kind": old.kind, "title": old.title, "reason": old.reason, "comment": dream.instructions}
        quoted = [found for found in old.evidence if found.session_id in {None, *sendable}]
        return engine.revise(snapshot, briefing, claude, about, ideas_of([old])[0].changes, quoted)

    if settings.REDIS_URL:
        briefing = replace(briefing, spread=partial(spread, run, allowing))
    outcome = engine.dream(snapshot, briefing, claude, run.lease.report)
    outcome.unread |= {session.id for session in unread} - sendable
    if _is_general(access, dream):
        numbers = [loaded.heads[path].number - 1 for path in outcome.unread_paths]
        dream.model_read_to = min(numbers, default=max((head.number for head in loaded.heads.values()), default=0))
        dream.patterns = msgspec.to_builtins(outcome.patterns[:_MAX_PATTERNS])
    return outcome


def _is_general(access: Access, dream: Dream) -> bool:
    return dream.session_ids is None and access.allows(Right.PROPOSE)


def _briefing(
    access: Access, dream: Dream, loaded: Loaded, policy: Policy, local: Sequence[Proposal], sendable: set[str]
) -> Briefing:
    def find(quote: Quote) -> Evidence | None:
        for attempt in (quote, replace(quote, position=None)):
            with suppress(Invalid):
                return evidence.find(access, attempt, loaded.heads)
        return None

    def check(draft: Draft) -> Sequence[Evidence]:
        proposal = checked(access, draft, loaded.heads)
        # For an output store a twin is of use: it is applied there.
        if not dream.wants_output and proposal.id in earlier_twins(access, [*local, proposal]):
            raise Conflict("The same change is waiting already, or was turned down.")
        return proposal.evidence

    finished = access.store.dreams.filter(status=Status.COMPLETED)
    general = _is_general(access, dream)
    read_to = finished.aggregate(number=Max("model_read_to", default=0))["number"] if general else 0
    fresh = access.memories().filter(head__number__gt=read_to).exclude(head__changeset__cause=Cause.APPLY)
    recent = finished.filter(created_at__gt=dream.created_at - _PATTERNS_LAST).order_by("-created_at")
    patterns = [pattern for found in recent.values_list("patterns", flat=True) for pattern in found] if general else []
    earlier = [
        replace(observation, earlier=True)
        for observation in msgspec.convert(patterns[:_MAX_PATTERNS], list[Observation])
        if all(found.session_id in sendable for found in observation.evidence)
    ]
    lent = Session.objects.filter(store__in=access.lenders).values_list("id", flat=True)
    history = history_rows(access, local, withheld=set(lent) - sendable)
    return Briefing(
        guidance={"guidelines": guidelines_of(access), "for_this_dream": "" if dream.revises else dream.instructions},
        rubric=policy.rubric,
        rounds=policy.rounds,
        history=[{**row, "id": None} for row in history if row["id"] != dream.revises_id],
        fresh_paths=[
            path for path in fresh.order_by("head__number").values_list("path", flat=True) if path in loaded.heads
        ],
        earlier=earlier,
        search=lambda words: [hit.path for hit in search(access, words, limit=5)],
        find=find,
        check=check,
    )
