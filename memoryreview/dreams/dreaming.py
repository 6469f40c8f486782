"""Runs a dream: snapshot, engine, checks, queue."""

from collections import Counter
from collections.abc import Iterable, Sequence

from memoryreview import db
from memoryreview.accounts.keys import actor_today
from memoryreview.audit.actors import Actor, ActorKind
from memoryreview.audit.chain import record
from memoryreview.dreams.loading import Loaded, load
from memoryreview.dreams.models import STORE_UNAVAILABLE, Dream
from memoryreview.dreams.output import output_store
from memoryreview.dreams.snapshot import Engine, Phase
from memoryreview.errors import Invalid, Refusal
from memoryreview.jobs.leases import Lease
from memoryreview.review.checks import checked
from memoryreview.review.drafts import Draft
from memoryreview.review.models import Proposal
from memoryreview.review.plan import ideas_of, out_of_date
from memoryreview.review.propose import WAITING, earlier_twins, enqueue
from memoryreview.review.states import retire_out_of_date
from memoryreview.stores.access import Access, Right, open_store
from memoryreview.transcripts.models import Session

MAX_PROPOSALS = 50


def run_dream(lease: Lease, engine: Engine) -> None:
    dream = Dream.objects.get(pk=lease.job.pk)
    access = _dream_access(dream)
    lease.report(Phase.ORIENT, 0, 0)
    retire_out_of_date(access)
    loaded = load(access, dream.session_ids)
    dropped: Counter[str] = Counter()
    candidates = _checked(access, engine(loaded.snapshot, lease.report), loaded, dropped)

    with lease.finishing(), access.locked() as store:
        if store.archived_at:
            raise Invalid(STORE_UNAVAILABLE)
        twins = earlier_twins(access, candidates)
        stale = out_of_date(store, ideas_of([proposal for proposal in candidates if proposal.id not in twins]))
        dropped.update({"already proposed or turned down": len(twins), "the file changed meanwhile": len(stale)})
        made, held = _capped([proposal for proposal in candidates if proposal.id not in twins | stale])
        for proposal in made:
            proposal.dream_id = dream.id
        enqueue(access, made)
        if dream.wants_output:
            waiting = [p for p in candidates if p in made or (p.id in twins and twins[p.id].state in WAITING)]
            dream.output_store = output_store(access, dream, loaded.heads, waiting)
        dream.files_read, dream.proposed = len(loaded.heads), len(made)
        read = [session for session in loaded.sessions if session.read_count < session.message_count]
        # A dream that saw part of the store leaves its sessions for one that sees all of it.
        if access.allows(Right.PROPOSE):
            _mark_read(read, [*held, *(proposal for proposal in candidates if proposal.id in stale)])
        dream.sessions_read, dream.held_back, dream.dropped = len(read), Counter(p.kind for p in held), +dropped
        dream.save(update_fields=["output_store", "files_read", "sessions_read", "proposed", "held_back", "dropped"])
        record(store, access.actor, "dream.completed", dream=dream.id, proposed=len(made), held_back=len(held))


def _dream_access(dream: Dream) -> Access:
    """Reaches no further than whoever started it, and can neither write nor decide."""
    starter = open_store(actor_today(dream), dream.store_id)
    grants = [(prefix, rights & {Right.READ, Right.PROPOSE}) for prefix, rights in starter.grants]
    return Access(
        Actor(ActorKind.DREAM, dream.id, "Dream"), starter.store, (*grants, ("/", frozenset({Right.TRANSCRIPTS})))
    )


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


def _mark_read(read: Sequence[Session], unfinished: Sequence[Proposal]) -> None:
    """A session stays unread from the first lesson that did not reach the queue."""
    resume_at: dict[str | None, int] = {}
    for found in (found for proposal in unfinished for found in proposal.evidence if found.position is not None):
        resume_at[found.session_id] = min(found.position or 0, resume_at.get(found.session_id, found.position or 0))
    for session in read:
        session.read_count = resume_at.get(session.id, session.message_count)
    db.update(read, "read_count")
