"""Reads the new sessions batch by batch, and keeps the observations whose quotes are really there."""

from collections.abc import Sequence
from itertools import chain
from operator import attrgetter

from memoryreview.dreams.claude.briefing import Briefing, Observation, Outcome
from memoryreview.dreams.claude.client import Claude
from memoryreview.dreams.claude.material import Sources, outline, packed, tagged
from memoryreview.dreams.claude.passages import Stretch, stretches
from memoryreview.dreams.claude.prompting import prompt
from memoryreview.dreams.claude.shapes import Gathered
from memoryreview.dreams.claude.sizes import BATCH_CHARACTERS, WAVE
from memoryreview.dreams.claude.splitting import in_parts
from memoryreview.dreams.snapshot import Phase, Report, Snapshot


def gather(
    snapshot: Snapshot, briefing: Briefing, claude: Claude, outcome: Outcome, report: Report
) -> list[Observation]:
    system, store = prompt("ground", "gather"), tagged("store", outline(snapshot))

    def parts_of(batch: Sequence[Stretch], sources: Sources) -> list[str]:
        conversations = tagged("conversations", (row for stretch in batch for row in stretch.rows(sources)))
        return [tagged("guidance", [briefing.guidance]), conversations]

    def ask(batch: Sequence[Stretch]) -> list[Observation]:
        sources, found = Sources(), []
        for noted in claude.ask(system, parts_of(batch, sources), Gathered, background=store).observations:
            quotes = [sources.quote(cited.source, cited.quote) for cited in noted.quotes]
            if evidence := [real for quote in quotes if quote.session_id and (real := briefing.find(quote))]:
                found.append(Observation(noted.topic, noted.what, noted.keywords, noted.stands_alone, evidence))
            else:
                outcome.dropped.append((noted.topic, "None of its quotes is in the conversation."))
        return found

    def give_up(batch: Sequence[Stretch], why: str) -> None:
        outcome.unread |= {stretch.session_id for stretch in batch}
        titles = ", ".join(f"“{title}”" for title in list(dict.fromkeys(stretch.title for stretch in batch))[:5])
        outcome.left_out.append(f"Claude did not read all of {titles}, because {why}. It stays unread.")

    unread = (stretch for transcript in snapshot.transcripts() for stretch in stretches(transcript))
    observations: list[Observation] = []
    read: set[str] = set()
    report(Phase.GATHER, 0, snapshot.session_count)
    for wave in packed(packed(unread, attrgetter("size"), BATCH_CHARACTERS), lambda _: 1, WAVE):
        if briefing.spread and len(wave) > 1:
            each = [parts_of(batch, Sources()) for batch in wave]
            claude.ask_ahead(briefing.spread, system, each, Gathered, background=store)
        for batch in wave:
            observations += chain.from_iterable(in_parts(batch, ask, give_up))
            read |= {stretch.session_id for stretch in batch}
            report(Phase.GATHER, len(read), snapshot.session_count)
    return observations
