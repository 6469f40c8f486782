"""The unread parts of sessions, as the rows that a model reads."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from memoryreview.dreams.claude.material import WHO, Sources, clipped, packed
from memoryreview.dreams.claude.sizes import BATCH_CHARACTERS, TURN_CHARACTERS
from memoryreview.dreams.snapshot import Transcript
from memoryreview.transcripts.conversation import Turn

_TURNS_OF_CONTEXT = 3
_Row = dict[str, object]


@dataclass(frozen=True)
class Stretch:
    """Consecutive turns of one session."""

    session_id: str
    title: str
    agent: str
    turns: list[tuple[int, _Row]]
    size: int

    def rows(self, sources: Sources) -> Iterator[_Row]:
        yield {"session": sources.session(self.session_id), "title": self.title, "agent": self.agent}
        yield from ({"at": sources.turn(self.session_id, position), **row} for position, row in self.turns)


def stretches(transcript: Transcript) -> Iterator[Stretch]:
    """Each is small enough that a batch can be halved a few times."""
    start = transcript.unread_from
    unread = ((position, turn_row(turn)) for position, turn in enumerate(transcript.turns[start:], start))
    for run in packed(unread, _size, BATCH_CHARACTERS // 4):
        before = range(max(run[0][0] - _TURNS_OF_CONTEXT, 0), run[0][0])
        turns = [*((position, {"seen": True, **turn_row(transcript.turns[position])}) for position in before), *run]
        yield Stretch(transcript.id, transcript.title, transcript.agent, turns, sum(map(_size, turns)))


def _size(turn: tuple[int, _Row]) -> int:
    return sum(len(str(value)) + 12 for value in turn[1].values() if value)


def turn_row(turn: Turn) -> _Row:
    given = turn.input
    if isinstance(given, dict):
        # Its strings are left as they are, so that a command can be quoted word for word.
        given = "\n".join(f"{k}: {v if isinstance(v, str) else json.dumps(v)}" for k, v in given.items())
    return {
        "time": turn.timestamp and f"{turn.timestamp:%a %Y-%m-%d %H:%M:%S} UTC",
        "who": WHO[turn.role],
        "tool": turn.name,
        "input": clipped(given or "", TURN_CHARACTERS["tool"]),
        "failed": turn.is_error or None,
        "text": clipped(turn.content, TURN_CHARACTERS[turn.role]),
    }
