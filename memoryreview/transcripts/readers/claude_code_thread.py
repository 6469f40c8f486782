"""Builds one conversation's turns from Claude Code's rows.

Storage only appends, so a turn is given out only once it is final: a tool call waits for its result, and queued text
for its delivery. Reading the file again after it has grown brings them in.
"""

import re
from collections.abc import Iterable, Iterator

from memoryreview.transcripts.cleaning import clean_text
from memoryreview.transcripts.conversation import Role, Turn
from memoryreview.transcripts.readers.claude_code_speakers import (
    is_from_person,
    split_prompt,
    split_result,
    text_of,
    without_reminders,
)
from memoryreview.transcripts.readers.dialogue import MAX_WAITING
from memoryreview.transcripts.readers.fields import digest, moment, string
from memoryreview.transcripts.readers.records import Record

_UUID = re.compile(r"[0-9a-fA-F-]{36}")


class Thread:
    def __init__(self, external_id: str, is_subagent: bool) -> None:
        self.external_id = external_id
        self.is_subagent = is_subagent
        self.turns: list[Turn] = []
        self.custom_title = self.ai_title = ""
        self._first_words: dict[Role, str] = {}
        self._rows: set[int] = set()  # Hashes, which take half the memory of the ids.
        self._calls: dict[str, Turn] = {}
        self._queued: list[Record] = []
        self._delivered: list[Record] = []

    @property
    def is_conversation(self) -> bool:
        first = self._first_words
        if self.is_subagent:
            # Some versions record a warm-up's prompt, and some only the greeting that answers it.
            return first["system"] != "Warmup" if "system" in first else "tool" in first
        return bool(first.keys() - {"system"})

    @property
    def opening(self) -> str:
        first = self._first_words
        return first.get("user") or first.get("system") or first.get("assistant", "")

    def has_row(self, uuid: str) -> bool:
        return hash(uuid) in self._rows

    def add(self, row: Record) -> list[Turn]:
        """Returns the turns that this row completes."""
        if uuid := string(row, "uuid"):
            if self.has_row(uuid):
                return []
            self._rows.add(hash(uuid))
        turns: list[Turn] = []
        match row["type"]:
            case "assistant":
                turns = self._reply(row)
            case "user" if not row.get("isMeta"):
                turns = self._prompt(row)
            case "attachment":
                turns = self._attachment(row)
            case "queue-operation":
                self._queue(row)
            case "custom-title":
                self.custom_title = string(row, "customTitle")
            case "ai-title":
                self.ai_title = string(row, "aiTitle")
        for turn in turns:
            self._first_words.setdefault(turn.role, turn.content)
        self.turns += turns
        return turns

    def _reply(self, row: Record) -> list[Turn]:
        # Some versions record text that was typed mid-turn nowhere but in the queue.
        turns = [turn for queued in self._delivered for turn in self._typed(queued, queued.get("content"))]
        self._delivered.clear()
        is_notice = row.get("isApiErrorMessage") or row["message"].get("model") == "<synthetic>"
        for index, block in _blocks(row["message"].get("content")):
            if block.get("type") == "tool_use":
                call = self._turn(row, index, "tool", "")
                call.name = string(block, "name")
                call.input = given if isinstance(given := block.get("input"), str | dict) else None
                self._calls[string(block, "id")] = call
                if len(self._calls) > MAX_WAITING:
                    turns.append(self._calls.pop(next(iter(self._calls))))
            elif text := string(block, "text").strip():
                turns.append(self._turn(row, index, "system" if is_notice else "assistant", text))
        return turns

    def _prompt(self, row: Record) -> list[Turn]:
        content = row["message"].get("content")
        results = [
            turn
            for index, block in _blocks(content)
            if block.get("type") == "tool_result"
            for turn in self._result(row, index, block)
        ]
        typed = self._typed(row, content)
        if results or not any(turn.role == "user" for turn in typed):
            return results + typed
        # The person has moved on, so these calls will get no result.
        abandoned = list(self._calls.values())
        self._calls.clear()
        self._unqueue(content)
        return abandoned + typed

    def _result(self, row: Record, index: int, block: Record) -> Iterator[Turn]:
        turn = self._turn(row, index, "tool", without_reminders(text_of(block.get("content"))))
        turn.is_error = block.get("is_error") is True
        if call := self._calls.pop(string(block, "tool_use_id"), None):
            turn.name, turn.input = call.name, call.input
        words = ""
        if is_from_person(row):
            turn.content, words = split_result(turn.name, turn.content, turn.is_error, row.get("toolUseResult"))
        yield turn
        if words:
            yield self._turn(row, f"{index}.words", "user", words)

    def _attachment(self, row: Record) -> list[Turn]:
        attachment = row.get("attachment")
        if not isinstance(attachment, dict) or attachment.get("type") != "queued_command":
            return []
        self._unqueue(attachment.get("prompt"))
        was_typed = is_from_person(attachment) and attachment.get("commandMode") in (None, "prompt")
        return self._typed(row, attachment.get("prompt")) if was_typed else []

    def _queue(self, row: Record) -> None:
        operation = row.get("operation")
        if operation == "enqueue":
            self._queued = [*self._queued[-MAX_WAITING:], row]
        elif operation == "remove":
            text = text_of(row.get("content"))
            if queued := next((q for q in self._queued if not text or text_of(q.get("content")) == text), None):
                self._queued.remove(queued)
                self._delivered.append(queued)
        else:
            # A dequeued text gets a row of its own; the other operations take all of them back for editing.
            del self._queued[: 1 if operation == "dequeue" else None]

    def _unqueue(self, content: object) -> None:
        """Text that has a row of its own must not also be read from the queue."""
        text = text_of(content)
        for waiting in (self._delivered, self._queued):
            for queued in waiting:
                if text_of(queued.get("content")) == text:
                    # It stays in line, so that a later operation takes it and not the next.
                    queued["content"] = ""
                    return

    def _typed(self, row: Record, content: object) -> list[Turn]:
        turns = []
        for index, block in _blocks(content):
            if block.get("type") == "text":
                text = string(block, "text")
                parts: Iterable[tuple[Role, str]] = (
                    split_prompt(text) if is_from_person(row) else [("system", without_reminders(text))]
                )
                for part, (role, words) in enumerate(parts):
                    if words := words.strip():
                        turns.append(self._turn(row, f"{index}.{part}", role, words))
        return turns

    def _turn(self, row: Record, place: int | str, role: Role, content: str) -> Turn:
        key = string(row, "uuid")
        if not _UUID.fullmatch(key):
            # Only a real UUID is known to be unique beyond its session.
            key = digest(self.external_id, key or (string(row, "timestamp"), role, clean_text(content)))
        return Turn(role, content, moment(row.get("timestamp")), key=f"{key}:{place}")


def _blocks(content: object) -> list[tuple[int, Record]]:
    if isinstance(content, str):
        return [(0, {"type": "text", "text": content})]
    return [pair for pair in enumerate(content) if isinstance(pair[1], dict)] if isinstance(content, list) else []
