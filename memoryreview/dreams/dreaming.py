"""The usual dream, which learns and tidies: a snapshot, the local engine, then Claude where it is allowed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

from memoryreview.dreams.loading import Loaded, load
from memoryreview.dreams.local import engine
from memoryreview.dreams.marks import save_marks
from memoryreview.dreams.models import Policy, Reader
from memoryreview.dreams.output import output_store
from memoryreview.dreams.quoted import sparing_compiled_pages
from memoryreview.dreams.run import MAX_PROPOSALS, Run
from memoryreview.dreams.snapshot import Engine, Phase
from memoryreview.review.drafts import Draft
from memoryreview.review.models import WAITING, Proposal
from memoryreview.review.propose import earlier_twins
from memoryreview.review.states import retire_out_of_date
from memoryreview.stores.access import Access, Right

if TYPE_CHECKING:
    from memoryreview.dreams.claude.client import Claude


class Work(Protocol):
    """More for the same dream to propose, in the room that is left in its queue."""

    proposals: list[Proposal]

    def settle(self, made: Sequence[Proposal], twins: Mapping[str, Proposal]) -> None: ...


def learn(
    run: Run, local_engine: Engine = engine.dream, also: Callable[[Run, "Claude | None", int], Work] | None = None
) -> None:
    dream, access = run.dream, run.access
    run.lease.report(Phase.ORIENT, 0, 0)
    retire_out_of_date(access)
    loaded = load(access, dream.session_ids)

    def checked(drafts: Iterable[Draft]) -> list[Proposal]:
        return run.checked(
            drafts if dream.revises else sparing_compiled_pages(drafts, loaded.snapshot.notes), loaded.heads
        )

    local = [] if dream.revises else checked(local_engine(loaded.snapshot, run.lease.report))
    # A store that lends its sessions must allow a model too.
    allowing = set(Policy.objects.filter(store__in=access.lenders, model_allowed=True).values_list("store", flat=True))
    outcome = None
    if claude := run.claude(allowing):
        from memoryreview.dreams.consulting import consult  # The SDK is slow to import.

        outcome = consult(run, claude, loaded, local, {dream.store_id, *allowing})
    candidates = local + checked(outcome.drafts if outcome else ())
    more = also and also(run, claude, max(MAX_PROPOSALS - len(candidates) + len(earlier_twins(access, candidates)), 0))

    with run.finishing():
        made, twins = run.queue(candidates + (more.proposals if more else []))
        if more:
            more.settle(made, twins)
        if dream.wants_output:
            waiting = [p for p in candidates if p in made or (p.id in twins and twins[p.id].state in WAITING)]
            dream.output_store = output_store(access, dream, loaded.heads, waiting)
        # These did not reach the queue, so a later dream should find them again.
        unfinished = {proposal for proposal in candidates if proposal.id not in twins}.difference(made)
        of_model = unfinished.difference(local)
        # A dream that saw part of the store leaves its sessions for one that sees all of it.
        if access.allows(Right.PROPOSE) and not dream.revises:
            _mark_read(access, loaded, Reader.RULES, unfinished - of_model)
            if outcome:
                _mark_read(access, loaded, Reader.MODEL, of_model, outcome.unread)
        if outcome:
            dream.dropped += outcome.dropped
            dream.left_out += outcome.left_out
            if of_model:
                dream.model_read_to = 0
        dream.files_read = len(loaded.heads)
        dream.sessions_read = len(loaded.unread(Reader.MODEL if outcome else Reader.RULES))


def _mark_read(
    access: Access, loaded: Loaded, reader: Reader, unfinished: Iterable[Proposal], skipped: Iterable[str] = ()
) -> None:
    """A session stays unread from the first lesson that did not reach the queue."""
    positions = {session.id: session.message_count for session in loaded.unread(reader)}
    for found in (found for proposal in unfinished for found in proposal.evidence):
        if found.session_id in positions:
            positions[found.session_id] = min(positions[found.session_id], found.position or 0)
    for session_id in skipped:
        positions.pop(session_id, None)
    save_marks(access.store, reader, positions)
