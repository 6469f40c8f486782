"""The local engine: rules and cue words, with no model and no network."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from memoryreview.dreams.local.calls import calls
from memoryreview.dreams.local.claims import claims
from memoryreview.dreams.local.corrections import Corrections
from memoryreview.dreams.local.dead_links import dead_links
from memoryreview.dreams.local.duplicates import duplicates
from memoryreview.dreams.local.filing import Filing
from memoryreview.dreams.local.index_lines import IndexLines
from memoryreview.dreams.local.memory import Memory
from memoryreview.dreams.local.memory_index import MemoryIndex
from memoryreview.dreams.local.mistakes import Mistakes
from memoryreview.dreams.local.new_facts import NewFacts
from memoryreview.dreams.local.overlaps import without_overlaps
from memoryreview.dreams.local.statements import Statement, statements
from memoryreview.dreams.local.tidying.analysers import tidy
from memoryreview.dreams.local.unlisted import unlisted
from memoryreview.dreams.local.workflows import Workflows
from memoryreview.dreams.snapshot import Phase, Report, Snapshot
from memoryreview.review.drafts import Draft, Kind

T = TypeVar("T")


def dream(snapshot: Snapshot, report: Report) -> list[Draft]:
    """The most valuable drafts come first: secrets, what is wrong, what is missing, then what is untidy."""

    def reporting(phase: Phase, steps: Iterable[T], total: int) -> Iterator[T]:
        for done, step in enumerate(steps):
            if done % (total // 100 + 1) == 0:
                report(phase, done, total)
            yield step
        report(phase, total, total)

    memory = Memory(snapshot.unseen)
    for note in reporting(Phase.ORIENT, snapshot.notes.values(), len(snapshot.notes)):
        memory.add(note)
    index = MemoryIndex(memory, snapshot.index_budget)

    said: list[Statement] = []
    mistakes, workflows = Mistakes(), Workflows()
    for transcript in reporting(Phase.GATHER, snapshot.transcripts(), snapshot.session_count):
        said += statements(transcript)
        called = calls(transcript)
        mistakes.hear(transcript, called)
        workflows.hear(called)

    corrections, new_facts = Corrections(memory, index), NewFacts(memory, index)
    for statement in reporting(Phase.CONSOLIDATE, _in_order(said), len(said)):
        claimed = list(claims(statement))
        new_facts.hear(statement, claimed, is_about_memory=corrections.hear(statement, claimed))

    # In this order, so that nothing is added to a note that goes, and a renamed note is not listed anew.
    lines = IndexLines(memory, index)
    analysers: tuple[Callable[[], Iterable[Draft]], ...] = (
        lambda: duplicates(memory, index),
        lambda: dead_links(memory, index),
        lambda: tidy(memory, index, lines, snapshot),
        lambda: _learned(Filing(memory, index, lines), new_facts, mistakes, workflows),
        lambda: unlisted(memory, index, lines, snapshot.offered),
    )
    repeated, dead, untidy, learned, missing = [
        list(run()) for run in reporting(Phase.PRUNE, analysers, len(analysers))
    ]
    drafts = [*corrections.drafts(), *learned, *untidy, *dead, *missing, *repeated]
    return without_overlaps(sorted(drafts, key=lambda draft: draft.kind is not Kind.SECRET))


def _learned(filing: Filing, *learners: NewFacts | Mistakes | Workflows) -> Iterator[Draft]:
    return (draft for learner in learners for draft in learner.drafts(filing))


def _in_order(said: list[Statement]) -> list[Statement]:
    """Sessions overlap, so statements go by their own time. One without a time stays behind the one before it."""
    times, latest = {}, float("-inf")
    for statement in said:
        latest = times[statement] = statement.at.timestamp() if statement.at else latest
    return sorted(said, key=times.__getitem__)
