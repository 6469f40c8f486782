"""What people said in a store's sessions. Agents, tools and injected memory may only be repeating a note."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate

from memoryreview.dreams.local.statements import Statement, statements
from memoryreview.dreams.snapshot import Transcript
from memoryreview.review.drafts import Quote
from memoryreview.trust.models import Span

_QUESTION_LENGTH = 600


@dataclass(frozen=True, slots=True, eq=False)
class Said:
    """One message from a person."""

    session_id: str
    position: int
    at: datetime | None
    text: str
    reply_to: str


class Heard:
    def __init__(self) -> None:
        self.messages: dict[tuple[str | None, int | None], Said] = {}
        self.by_session: defaultdict[str, list[Said]] = defaultdict(list)
        self.saved_in: defaultdict[str, set[str]] = defaultdict(set)
        """By a note's name, the sessions in which an agent is seen to write it."""
        self._statements: list[Statement] = []

    def add(self, transcript: Transcript) -> None:
        asked = ""
        for position, turn in enumerate(transcript.turns):
            if turn.role == "assistant":
                asked = turn.content[-_QUESTION_LENGTH:]
            elif turn.role == "user":
                said, asked = Said(transcript.id, position, turn.timestamp, turn.content, asked), ""
                self.messages[transcript.id, position] = said
                self.by_session[transcript.id].append(said)
        for statement in statements(transcript):
            self._statements.append(statement)
            for name in statement.saved_to:
                self.saved_in[name].add(transcript.id)

    def statements(self) -> list[Statement]:
        """From the oldest. One without a time stays behind the one before it."""
        times = accumulate(self._statements, lambda last, s: s.at.timestamp() if s.at else last, initial=0.0)
        return sorted(self._statements, key=dict(zip(self._statements, list(times)[1:], strict=True)).__getitem__)

    def span(self, quote: Quote) -> Span | None:
        """None unless a person's message holds the quote word for word."""
        said = self.messages.get((quote.session_id, quote.position))
        if not said or not quote.text.strip() or (start := said.text.find(quote.text)) < 0:
            return None
        return Span(said.session_id, said.position, start, start + len(quote.text), len(said.text), said.at)
