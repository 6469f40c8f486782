"""Runs a dream: snapshot, the local engine, then Claude where it is allowed; checks; and one commit to the queue."""

from collections import Counter
from collections.abc import Iterable, Sequence

from django.conf import settings

from memoryreview.accounts.keys import actor_today
from memoryreview.audit.actors import Actor, ActorKind
from memoryreview.audit.chain import record
from memoryreview.dreams.claude.briefing import Outcome
from memoryreview.dreams.loading import Loaded, load
from memoryreview.dreams.marks import save_marks
from memoryreview.dreams.models import STORE_UNAVAILABLE, Dream, Reader
from memoryreview.dreams.output import output_store
from memoryreview.dreams.policy import lenders, policy_of
from memoryreview.dreams.snapshot import Engine, Phase
from memoryreview.errors import Invalid, Refusal
from memoryreview.jobs.leases import Lease
from memoryreview.review.checks import checked
from memoryreview.review.drafts import Draft
from memoryreview.review.models import Proposal, State
from memoryreview.review.plan import ideas_of, out_of_date
from memoryreview.review.propose import WAITING, earlier_twins, enqueue
from memoryreview.review.states import move, retire_out_of_date
from memoryreview.stores.access import Access, Right, open_store
from memoryreview.transcripts.cleaning import clean_text

MAX_PROPOSALS = 50
_MAX_LISTED = 200


def run_dream(lease: Lease, local_engine: Engine) -> None:
    dream = Dream.objects.get(pk=lease.job.pk)
    access = _dream_access(dream)
    lease.report(Phase.ORIENT, 0, 0)
    retire_out_of_date(access)
    loaded = load(access, dream.session_ids)
    local = [] if dream.revises else _checked(access, dream, local_engine(loaded.snapshot, lease.report), loaded)
    outcome = _ask_model(access, dream, lease, loaded, local)
    candidates = local + _checked(access, dream, outcome.drafts if outcome else (), loaded)

    with lease.finishing(), access.locked() as store:
        if store.archived_at:
            raise Invalid(STORE_UNAVAILABLE)
        unfinished = _queue(access, dream, loaded, candidates)
        # A dream that saw part of the store leaves its sessions for one that sees all of it.
        if access.allows(Right.PROPOSE) and not dream.revises:
            _mark_read(access, loaded, Reader.RULES, [proposal for proposal in unfinished if proposal in local])
            if outcome:
                _mark_read(access, loaded, Reader.MODEL, [p for p in unfinished if p not in local], outcome.unread)
        if outcome:
            dream.dropped += outcome.dropped
            dream.left_out += outcome.left_out
            store.answers.all().delete()
            if any(proposal not in local for proposal in unfinished):
                dream.model_read_to = 0
        dream.dropped = [[clean_text(text)[:600] for text in item] for item in dream.dropped[:_MAX_LISTED]]
        dream.files_read = len(loaded.heads)
        dream.sessions_read = len(loaded.unread(Reader.MODEL if outcome else Reader.RULES))
        dream.save(update_fields=Dream.RESULTS)
        record(store, access.actor, "dream.completed", dream=dream.id, proposed=dream.proposed, model=dream.model_used)


def _dream_access(dream: Dream) -> Access:
    """Reaches no further than whoever started it, and can neither write nor decide."""
    starter = open_store(actor_today(dream), dream.store_id)
    grants = [(prefix, rights & {Right.READ, Right.PROPOSE}) for prefix, rights in starter.grants]
    grants.append(("/", frozenset({Right.TRANSCRIPTS})))
    return Access(Actor(ActorKind.DREAM, dream.id, "Dream"), starter.store, tuple(grants), lenders(starter.store))


def _ask_model(access: Access, dream: Dream, lease: Lease, loaded: Loaded, local: Sequence[Proposal]) -> Outcome | None:
    policy = policy_of(access.store)
    if not (policy.model_allowed and settings.ANTHROPIC_API_KEY):
        why = "the worker has no ANTHROPIC_API_KEY" if policy.model_allowed else "the store's owner has not allowed it"
        if dream.revises:
            raise Invalid(f"Claude cannot revise it: {why}.")
        dream.left_out += [f"Claude did not run: {why}."] * policy.model_allowed
        return None
    from memoryreview.dreams.consulting import consult  # The SDK is slow to import.

    dream.model_used = policy.model
    with access.locked():
        dream.save(update_fields=["model_used"])
    return consult(access, dream, lease, loaded, policy, local)


def _checked(access: Access, dream: Dream, drafts: Iterable[Draft], loaded: Loaded) -> list[Proposal]:
    proposals = []
    for draft in drafts:
        try:
            proposals.append(checked(access, draft, loaded.heads))
        except Refusal as refusal:
            dream.dropped.append((draft.title, str(refusal)))
    return proposals


def _queue(access: Access, dream: Dream, loaded: Loaded, candidates: Sequence[Proposal]) -> list[Proposal]:
    """Returns those that a later dream should find again."""
    twins = earlier_twins(access, candidates)
    new = [proposal for proposal in candidates if proposal.id not in twins]
    stale = out_of_date(access.store, ideas_of(new))
    made, held = _capped([proposal for proposal in new if proposal.id not in stale])
    if dream.revises and made:
        _replace(dream, made[0])
    for proposal in made:
        proposal.dream_id = dream.id
    enqueue(access, made)
    if dream.wants_output:
        waiting = [p for p in candidates if p in made or (p.id in twins and twins[p.id].state in WAITING)]
        dream.output_store = output_store(access, dream, loaded.heads, waiting)
    dream.proposed, dream.repeats, dream.held_back = len(made), len(twins), Counter(p.kind for p in held)
    dream.dropped += [(proposal.title, stale[proposal.id]) for proposal in new if proposal.id in stale]
    return [proposal for proposal in new if proposal not in made]


def _capped(proposals: Sequence[Proposal]) -> tuple[Sequence[Proposal], Sequence[Proposal]]:
    """Rivals go in together or not at all."""
    split = {proposal.question for proposal in proposals[MAX_PROPOSALS:]} - {""}
    made = [proposal for proposal in proposals[:MAX_PROPOSALS] if proposal.question not in split]
    return made, [proposal for proposal in proposals if proposal not in made]


def _replace(dream: Dream, revised: Proposal) -> None:
    if not (original := Proposal.objects.filter(id=dream.revises_id, state=State.PENDING).first()):
        raise Invalid("The proposal was decided, or went stale, while it was being revised.")
    revised.replaces, revised.question = original, original.question
    original.state_reason = f"{dream.actor_name} sent it back, and it was revised."
    move([original], State.SUPERSEDED)


def _mark_read(
    access: Access, loaded: Loaded, reader: Reader, unfinished: Sequence[Proposal], skipped: Iterable[str] = ()
) -> None:
    """A session stays unread from the first lesson that did not reach the queue."""
    positions = {session.id: session.message_count for session in loaded.unread(reader)}
    for found in (found for proposal in unfinished for found in proposal.evidence):
        if found.session_id in positions:
            positions[found.session_id] = min(positions[found.session_id], found.position or 0)
    for session_id in skipped:
        positions.pop(session_id, None)
    save_marks(access.store, reader, positions)
