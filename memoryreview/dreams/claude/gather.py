"""Reads the new sessions batch by batch, and keeps the observations whose quotes are really there."""

from collections.abc import Iterator, Sequence
from operator import attrgetter

from memoryreview.dreams.claude.briefing import Briefing, Observation, Outcome
from memoryreview.dreams.claude.client import Claude
from memoryreview.dreams.claude.material import Sources, outline, packed, tagged
from memoryreview.dreams.claude.passages import Stretch, stretches
from memoryreview.dreams.claude.prompting import prompt
from memoryreview.dreams.claude.shapes import Gathered
from memoryreview.dreams.claude.sizes import BATCH_CHARACTERS
from memoryreview.dreams.claude.splitting import in_parts
from memoryreview.dreams.snapshot import Phase, Report, Snapshot


def gather(
    snapshot: Snapshot, briefing: Briefing, claude: Claude, outcome: Outcome, report: Report
) -> list[Observation]:
    store = tagged("store", outline(snapshot))

    def unread() -> Iterator[Stretch]:
        for done, transcript in enumerate(snapshot.transcripts()):
            report(Phase.GATHER, done, snapshot.session_count)
            yield from stretches(transcript)

    def ask(batch: Sequence[Stretch]) -> list[Observation]:
        sources = Sources()
        conversations = tagged("conversations", (row for stretch in batch for row in stretch.rows(sources)))
        parts = [tagged("guidance", [briefing.guidance]), conversations]
        found = []
        for noted in claude.ask(prompt("ground", "gather"), parts, Gathered, background=store).observations:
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

    batches = packed(unread(), attrgetter("size"), BATCH_CHARACTERS)
    return [observation for batch in batches for found in in_parts(batch, ask, give_up) for observation in found]
