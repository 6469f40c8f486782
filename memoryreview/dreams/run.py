"""What every mode of dreaming shares: its rights, its way to a model, the checks, and one commit to the queue."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from django.conf import settings

from memoryreview.accounts.keys import actor_today
from memoryreview.audit.actors import Actor, ActorKind
from memoryreview.audit.chain import record
from memoryreview.dreams.ledger import StoredLedger
from memoryreview.dreams.models import STORE_UNAVAILABLE, Dream
from memoryreview.dreams.policy import lenders, policy_of
from memoryreview.errors import Invalid, Refusal
from memoryreview.jobs.leases import Lease
from memoryreview.review.checks import checked
from memoryreview.review.drafts import Draft
from memoryreview.review.models import Proposal, State
from memoryreview.review.plan import ideas_of, out_of_date
from memoryreview.review.propose import earlier_twins, enqueue
from memoryreview.review.states import move
from memoryreview.stores.access import Access, Right, open_store
from memoryreview.stores.models import Store, Version
from memoryreview.transcripts.cleaning import clean_text

if TYPE_CHECKING:
    from memoryreview.dreams.claude.client import Claude

MAX_PROPOSALS = 50
_MAX_LISTED = 200


class Run:
    def __init__(self, lease: Lease) -> None:
        self.lease = lease
        self.dream = Dream.objects.get(pk=lease.job.pk)
        self.access = _dream_access(self.dream)
        self.policy = policy_of(self.access.store)

    def claude(self, store_ids: Collection[str] = ()) -> "Claude | None":
        """None where no model may run. `store_ids` are the other stores whose text the requests may hold."""
        dream, policy = self.dream, self.policy
        if not (policy.model_allowed and settings.ANTHROPIC_API_KEY):
            why = "the worker has no ANTHROPIC_API_KEY" if policy.model_allowed else "the owner has not allowed it"
            if dream.revises:
                raise Invalid(f"Claude cannot revise it: {why}.")
            dream.left_out += [f"Claude did not run: {why}."] * policy.model_allowed
            return None
        from memoryreview.dreams.claude.client import Claude  # The SDK is slow to import.

        dream.model_used = policy.model
        with self.access.locked():
            dream.save(update_fields=["model_used"])
        ledger = StoredLedger(self.access, dream, self.lease, {dream.store_id, *store_ids})
        return Claude(settings.ANTHROPIC_API_KEY, settings.ANTHROPIC_BASE_URL, policy.model, ledger)

    def checked(self, drafts: Iterable[Draft], bases: Mapping[str, Version]) -> list[Proposal]:
        proposals = []
        for draft in drafts:
            try:
                proposals.append(checked(self.access, draft, bases))
            except Refusal as refusal:
                self.dream.dropped.append((draft.title, str(refusal)))
        return proposals

    @contextmanager
    def finishing(self) -> Iterator[Store]:
        """All that the dream leaves behind is written in here, and commits together with its status."""
        dream = self.dream
        with self.lease.finishing(), self.access.locked() as store:
            if store.archived_at:
                raise Invalid(STORE_UNAVAILABLE)
            yield store
            if dream.model_used:
                store.answers.all().delete()
            dream.dropped = [[clean_text(text)[:600] for text in item] for item in dream.dropped[:_MAX_LISTED]]
            dream.save(update_fields=Dream.RESULTS)
            details = {"dream": dream.id, "mode": dream.mode, "proposed": dream.proposed, "model": dream.model_used}
            record(store, self.access.actor, "dream.completed", (), **details)

    def queue(self, candidates: Sequence[Proposal]) -> tuple[Sequence[Proposal], dict[str, Proposal]]:
        """Call it while finishing. Returns those that went in, and for each repeat the proposal that it repeats."""
        dream = self.dream
        twins = earlier_twins(self.access, candidates)
        new = [proposal for proposal in candidates if proposal.id not in twins]
        stale = out_of_date(self.access.store, ideas_of(new))
        made, held = _capped([proposal for proposal in new if proposal.id not in stale])
        if dream.revises and made:
            _replace(dream, made[0])
        for proposal in made:
            proposal.dream_id = dream.id
        enqueue(self.access, made)
        dream.proposed, dream.repeats, dream.held_back = len(made), len(twins), Counter(p.kind for p in held)
        dream.dropped += [(proposal.title, stale[proposal.id]) for proposal in new if proposal.id in stale]
        return made, twins


def _dream_access(dream: Dream) -> Access:
    """Reaches no further than whoever started it, and can neither write nor decide."""
    starter = open_store(actor_today(dream), dream.store_id)
    grants = [(prefix, rights & {Right.READ, Right.PROPOSE}) for prefix, rights in starter.grants]
    grants.append(("/", frozenset({Right.TRANSCRIPTS})))
    return Access(Actor(ActorKind.DREAM, dream.id, "Dream"), starter.store, tuple(grants), lenders(starter.store))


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
