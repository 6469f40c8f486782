"""Collects one conversation's turns for a reader: pairs calls with results, gives keys, and cuts stretches."""

from collections.abc import Iterable, Iterator

from memoryreview.transcripts.cleaning import clean_text
from memoryreview.transcripts.conversation import Conversation, Role, Turn
from memoryreview.transcripts.readers.fields import (
    OPENING_TITLE_CHARACTERS,
    digest,
    input_of,
    is_usable_id,
    moment,
    title_from,
)
from memoryreview.transcripts.readers.records import NothingSaid

STRETCH_TURNS = 1_000
STRETCH_CHARACTERS = 8_000_000
MAX_WAITING = 200
"""The most tool calls, and queued texts, that wait at one time."""


class Dialogue:
    """Storage only appends, so a call becomes a turn only once it has its result, or the person has moved on.

    A turn's key comes from its `id`. Without one it comes from all that led up to it, so it stays as the file grows.
    """

    def __init__(self, source: str, external_id: str, title: str = "", is_subagent: bool = False) -> None:
        self.source, self.title, self.is_subagent = source, title, is_subagent
        self.external_id = external_id if is_usable_id(external_id) else digest(external_id)
        self.scope = self.external_id
        """Conversations with the same scope share the turns that they have in common."""
        self.started: object = None
        """Dates the first turn if that has no time of its own."""
        self._turns: list[Turn] = []
        self._calls: dict[str, Turn] = {}
        self._openings: dict[Role, str] = {}
        self._last_key = ""
        self._characters = 0

    def say(self, role: Role, text: str, when: object, id: str = "") -> None:
        if not text.strip():
            return
        if role == "user":
            while self._calls:
                self._give_up_oldest_call()
        # A sub-agent's prompts are written by its parent.
        role = "system" if role == "user" and self.is_subagent else role
        self._openings.setdefault(role, text)
        # Of masked text, or a stored key would let someone test guesses at a password.
        self._add(Turn(role, text, moment(when)), id, "" if id else clean_text(text))

    def call(self, call_id: str, name: str, arguments: object, when: object, id: str = "") -> None:
        if call_id in self._calls:
            self._give_up(call_id)
        self._calls[call_id] = Turn("tool", "", moment(when), name, input_of(arguments), key=id)
        if len(self._calls) > MAX_WAITING:
            self._give_up_oldest_call()

    def result(self, call_id: str, text: str, when: object, id: str = "", is_error: bool = False) -> None:
        turn = self._calls.pop(call_id, None) or Turn("tool", "")
        turn.content, turn.is_error, turn.timestamp = text, is_error, moment(when) or turn.timestamp
        self._add(turn, id or turn.key, call_id)

    def full_stretch(self) -> Iterator[Conversation]:
        if len(self._turns) >= STRETCH_TURNS or self._characters >= STRETCH_CHARACTERS:
            yield self.stretch()

    def stretch(self) -> Conversation:
        opening = self._openings.get("user") or self._openings.get("system") or self._openings.get("assistant", "")
        title = title_from(self.title) or title_from(opening, OPENING_TITLE_CHARACTERS)
        turns, self._turns, self._characters = self._turns, [], 0
        return Conversation(self.external_id, f"Sub-agent: {title}" if self.is_subagent else title, self.source, turns)

    def _give_up_oldest_call(self) -> None:
        self._give_up(next(iter(self._calls)))

    def _give_up(self, call_id: str) -> None:
        self.result(call_id, "", None)

    def _add(self, turn: Turn, id: str, mark: str) -> None:
        if not self._last_key:
            turn.timestamp = turn.timestamp or moment(self.started)
        turn.key = self._last_key = digest(self.scope, id or (self._last_key, turn.role, mark))
        self._turns.append(turn)
        self._characters += size_of(turn)


def not_empty(conversations: Iterable[Conversation]) -> Iterator[Conversation]:
    is_empty = True
    for conversation in conversations:
        is_empty = is_empty and not conversation.turns
        if not is_empty:
            yield conversation
    if is_empty:
        raise NothingSaid("It holds no conversation.")


def size_of(turn: Turn) -> int:
    """Roughly, and without recursion: it only decides when a stretch or a batch is full."""
    size = len(turn.content)
    values: list[object] = [turn.input]
    for item in values:
        if isinstance(item, str):
            size += len(item)
        elif isinstance(item, dict | list):
            values += item.values() if isinstance(item, dict) else item
    return size + len(values)
