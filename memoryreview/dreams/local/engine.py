"""The local engine: rules and cue words, with no model and no network."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from memoryreview.dreams.local.claims import claims
from memoryreview.dreams.local.corrections import Corrections
from memoryreview.dreams.local.dead_links import dead_links
from memoryreview.dreams.local.duplicates import duplicates
from memoryreview.dreams.local.index_lines import IndexLines
from memoryreview.dreams.local.memory import Memory
from memoryreview.dreams.local.memory_index import MemoryIndex
from memoryreview.dreams.local.new_facts import NewFacts
from memoryreview.dreams.local.overlaps import without_overlaps
from memoryreview.dreams.local.statements import Statement, statements
from memoryreview.dreams.local.unlisted import unlisted
from memoryreview.dreams.snapshot import Phase, Report, Snapshot
from memoryreview.review.drafts import Draft

T = TypeVar("T")


def dream(snapshot: Snapshot, report: Report) -> list[Draft]:
    """The most valuable drafts come first: what is wrong, what is missing, then what is untidy."""

    def reporting(phase: Phase, steps: Iterable[T], total: int) -> Iterator[T]:
        for done, step in enumerate(steps):
            if done % (total // 100 + 1) == 0:
                report(phase, done, total)
            yield step
        report(phase, total, total)

    memory = Memory()
    for note in reporting(Phase.ORIENT, snapshot.notes.values(), len(snapshot.notes)):
        memory.add(note)
    index = MemoryIndex(memory)

    sessions = reporting(Phase.GATHER, snapshot.transcripts(), snapshot.session_count)
    said = _in_order([statement for transcript in sessions for statement in statements(transcript)])

    corrections, new_facts = Corrections(memory, index), NewFacts(memory, index)
    for statement in reporting(Phase.CONSOLIDATE, said, len(said)):
        claimed = list(claims(statement))
        new_facts.hear(statement, claimed, is_about_memory=corrections.hear(claimed))

    # In this order, so that nothing is added to a note that goes, and a renamed note is not listed anew.
    lines = IndexLines(memory, index)
    analysers = (
        duplicates(memory, index),
        dead_links(memory, index),
        new_facts.drafts(lines),
        unlisted(memory, index, lines),
    )
    repeated, dead, learned, missing = map(list, reporting(Phase.PRUNE, analysers, len(analysers)))
    return without_overlaps([*corrections.drafts(), *learned, *dead, *missing, *repeated])


def _in_order(said: list[Statement]) -> list[Statement]:
    """Sessions overlap, so statements go by their own time. One without a time stays behind the one before it."""
    times, latest = {}, float("-inf")
    for statement in said:
        latest = times[statement] = statement.at.timestamp() if statement.at else latest
    return sorted(said, key=times.__getitem__)
