"""Starts a dream, and runs one: snapshot, engine, checks, queue."""

from collections import Counter
from collections.abc import Iterable, Sequence

from django.db.models import QuerySet

from memoryreview import db
from memoryreview.audit.actors import Actor, ActorKind
from memoryreview.audit.chain import locked, record
from memoryreview.audit.models import by
from memoryreview.dreams.loading import Loaded, load
from memoryreview.dreams.models import Dream
from memoryreview.dreams.snapshot import Engine, Phase
from memoryreview.errors import Refusal
from memoryreview.jobs.broker import announce
from memoryreview.jobs.leases import Lease
from memoryreview.jobs.models import ACTIVE
from memoryreview.review.checks import checked
from memoryreview.review.drafts import Draft
from memoryreview.review.models import Proposal
from memoryreview.review.plan import ideas_of, out_of_date
from memoryreview.review.propose import earlier_twins, enqueue
from memoryreview.review.states import retire_out_of_date
from memoryreview.stores.access import Access, Right
from memoryreview.stores.models import Store

MAX_PROPOSALS = 50
# No right to write or decide: the commit refuses a dream as it would any other actor.
_DREAM_RIGHTS = frozenset({Right.READ, Right.TRANSCRIPTS, Right.PROPOSE})


def visible_dreams(access: Access) -> QuerySet[Dream]:
    dreams = Dream.objects.filter(store=access.store).order_by("-created_at")
    return dreams if access.allows(Right.READ) else dreams.none()


def start_dream(access: Access) -> Dream:
    """Returns the dream that is under way, if there is one."""
    access.require(Right.DECIDE)
    with locked(Store, access.store.id) as store:
        if active := store.dreams.filter(status__in=ACTIVE).first():
            return active
        dream = Dream.objects.create(
            id=db.new_id("drm"), kind=Dream.KIND, lane=f"dream {store.id}", store=store, **by(access.actor)
        )
        record(store, access.actor, "dream.started", dream=dream.id)
        announce(dream)
    return dream


def run_dream(lease: Lease, engine: Engine) -> None:
    dream = Dream.objects.select_related("store").get(pk=lease.job.pk)
    access = Access(Actor(ActorKind.DREAM, dream.id, "Dream"), dream.store, (("/", _DREAM_RIGHTS),))
    lease.report(Phase.ORIENT, 0, 0)
    retire_out_of_date(access)
    loaded = load(access)
    dropped: Counter[str] = Counter()
    candidates = _checked(access, engine(loaded.snapshot, lease.report), loaded, dropped)

    with lease.finishing(), locked(Store, dream.store_id) as store:
        twins = earlier_twins(access, candidates)
        stale = out_of_date(store, ideas_of([proposal for proposal in candidates if proposal.id not in twins]))
        dropped.update({"already proposed or turned down": len(twins), "the file changed meanwhile": len(stale)})
        made, held = _capped([proposal for proposal in candidates if proposal.id not in twins | stale])
        for proposal in made:
            proposal.dream_id = dream.id
        enqueue(access, made)
        dream.files_read, dream.proposed = len(loaded.heads), len(made)
        dream.sessions_read = _mark_read(loaded, [*held, *(p for p in candidates if p.id in stale)])
        dream.held_back, dream.dropped = Counter(proposal.kind for proposal in held), +dropped
        dream.save(update_fields=["files_read", "sessions_read", "proposed", "held_back", "dropped"])
        record(store, access.actor, "dream.completed", dream=dream.id, proposed=len(made), held_back=len(held))


def _checked(access: Access, drafts: Iterable[Draft], loaded: Loaded, dropped: Counter[str]) -> list[Proposal]:
    proposals = []
    for draft in drafts:
        try:
            proposals.append(checked(access, draft, loaded.heads))
        except Refusal:
            dropped["a quote or an edit did not check out"] += 1
    return proposals


def _capped(proposals: Sequence[Proposal]) -> tuple[Sequence[Proposal], Sequence[Proposal]]:
    """Rivals go in together or not at all."""
    split = {proposal.question for proposal in proposals[MAX_PROPOSALS:]} - {""}
    made = [proposal for proposal in proposals[:MAX_PROPOSALS] if proposal.question not in split]
    return made, [proposal for proposal in proposals if proposal not in made]


def _mark_read(loaded: Loaded, unfinished: Sequence[Proposal]) -> int:
    """A session stays unread from the first lesson that did not reach the queue."""
    resume_at: dict[str | None, int] = {}
    for found in (found for proposal in unfinished for found in proposal.evidence if found.position is not None):
        resume_at[found.session_id] = min(found.position or 0, resume_at.get(found.session_id, found.position or 0))
    read = [session for session in loaded.sessions if session.read_count < session.message_count]
    for session in read:
        session.read_count = resume_at.get(session.id, session.message_count)
    db.update(read, "read_count")
    return len(read)
