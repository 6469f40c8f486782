"""Starts and finds runs of the questions, and says what their scores mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from memoryreview.audit.chain import record
from memoryreview.dreams.control import start_in_mode
from memoryreview.dreams.ledger import usage_of
from memoryreview.dreams.models import Mode
from memoryreview.errors import Conflict, Invalid
from memoryreview.jobs.models import Status
from memoryreview.questions.library import questions_of, require_reader
from memoryreview.questions.models import DEFAULT_BUDGET, Scorecard, Scored, Way
from memoryreview.stores.access import Access, Right
from memoryreview.text.counting import counted

MIN_BUDGET, MAX_BUDGET = 100, 100_000
NO_QUESTIONS = "This store has no questions yet. Add some, or import a CSV or YAML file."


def start_run(access: Access, budget: int = DEFAULT_BUDGET, *, local: bool = False) -> Scorecard:
    """Returns the same run if it is under way already."""
    access.require(Right.DECIDE)
    if not MIN_BUDGET <= budget <= MAX_BUDGET:
        raise Invalid(f"The reading budget must be from {MIN_BUDGET:,} to {MAX_BUDGET:,} characters.")
    with access.locked():
        if not questions_of(access).exists():
            raise Invalid(NO_QUESTIONS)
        dream = start_in_mode(access, Mode.SCORE)
        card, _ = Scorecard.objects.get_or_create(dream=dream, defaults={"budget": budget, "local": local})
        if (card.budget, card.local) != (budget, local):
            raise Conflict("A run with other settings is under way. Wait for it, or cancel it.")
    return card


def runs_of(access: Access) -> QuerySet[Scorecard]:
    """Newest first."""
    require_reader(access)
    return Scorecard.objects.filter(dream__store=access.store).select_related("dream").order_by("-dream__created_at")


def comparable(card: Scorecard) -> QuerySet[Scorecard]:
    """The store's completed runs with the same budget and grader, newest first."""
    alike = {"dream__store": card.dream.store_id, "dream__model_used": card.dream.model_used, "budget": card.budget}
    return Scorecard.objects.filter(dream__status=Status.COMPLETED, **alike).order_by("-dream__created_at")


def mark_lost(results: Sequence[Scored], previous: Scorecard) -> None:
    """A loss is handed on from run to run until it is mended or settled, so that running again does not hide it."""
    earlier = {(scored.question, old.fact): (scored, old) for scored in previous.results for old in scored.facts}
    for scored in results:
        for graded in scored.facts:
            if pair := earlier.get((scored.question, graded.fact)):
                then, old = pair
                graded.expected = old.found(Way.MEMORY) or (old.expected and not previous.settled)
                # A model can answer the same reading differently, and that is no change in memory.
                by_chance = bool(scored.reading) and scored.reading == then.reading and not old.lost
                graded.lost = graded.expected and not graded.found(Way.MEMORY) and not by_chance


def settle(access: Access, card: Scorecard) -> None:
    access.require(Right.MANAGE)
    with access.locked() as store:
        if card != comparable(card).first():
            raise Conflict("Only the latest completed run of its kind can become the baseline.")
        card.settled = True
        card.save(update_fields=["settled"])
        record(store, access.actor, "questions.settled", dream=card.pk)


@dataclass(frozen=True)
class Finding:
    verdict: str
    detail: str
    look: str

    @property
    def sentence(self) -> str:
        return f"{self.verdict}. {self.detail}"


def regressions(card: Scorecard) -> list[dict[str, str]]:
    return [
        {"question": scored.question, "fact": graded.fact, "way": Way.MEMORY if graded.lost else Way.ACCEPTED}
        for scored in card.results
        for graded in scored.facts
        if graded.dropped or (graded.lost and not card.settled)
    ]


def findings(card: Scorecard) -> list[Finding]:
    sources, memory, accepted = (card.found[way] for way in Way)
    found = []
    if card.sizes[Way.SOURCES]:
        found.append(_compared("Memory finds", memory, "the sources alone", sources, card.facts))
    else:
        alone = f"Memory finds {memory:,} of {counted(card.facts, 'fact')}. The store has no sources or sessions."
        found.append(Finding("Nothing to compare", alone, "plain"))
    if card.proposals:
        found.append(_compared("With the accepted proposals it finds", accepted, "memory as it is", memory, card.facts))
    ways = [regression["way"] for regression in regressions(card)]
    if lost := ways.count(Way.MEMORY):
        found.append(
            Finding("Regression", f"Memory has lost {counted(lost, 'fact')} that an earlier run found.", "bad")
        )
    if dropped := ways.count(Way.ACCEPTED):
        found.append(Finding("Regression", f"The accepted proposals would lose {counted(dropped, 'fact')}.", "bad"))
    return found


def _compared(subject: str, number: int, other: str, base: int, total: int) -> Finding:
    start = f"{subject} {number:,} of {counted(total, 'fact')}"
    if number == base:
        return Finding("No gain", f"{start}, the same as {other}.", "warn")
    if number > base:
        return Finding("A gain", f"{start}, {number - base:,} more than {other}.", "good")
    return Finding("No gain", f"{start}, {base - number:,} fewer than {other}.", "warn")


def traces(card: Scorecard) -> list[dict[str, Any]]:
    """One for each question; empty after a redaction."""
    return card.answer_data or [{}] * len(card.results)


def run_json(card: Scorecard) -> dict[str, Any]:
    dream = card.dream
    completed = dream.status == Status.COMPLETED
    return {
        "id": dream.id,
        "store_id": dream.store_id,
        "status": dream.status,
        "model": dream.model_used or None,
        "usage": usage_of(dream.spends.all()),
        "budget": card.budget,
        "facts": card.facts,
        "found": card.found,
        "sizes": card.sizes,
        "accepted_proposals": card.proposals,
        "findings": [finding.sentence for finding in findings(card)] if completed else [],
        "regressions": regressions(card),
        "left_out": dream.left_out,
        "questions": [
            {"question": scored.question, "facts": [{"fact": g.fact, **g.marks} for g in scored.facts], "ways": trace}
            for scored, trace in zip(card.results, traces(card), strict=True)
        ],
    }
