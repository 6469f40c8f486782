"""Reads OpenAI-style messages, one a line or as an array. Under `messages` they come by way of `session_json`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from memoryreview.transcripts.conversation import Conversation, Role, Turn
from memoryreview.transcripts.readers.dialogue import Dialogue
from memoryreview.transcripts.readers.fields import chain, child, digest, joined, objects, output_of, string
from memoryreview.transcripts.readers.records import Notice, Record, UnknownRecords

SOURCE = "OpenAI messages"
_SPEAKERS: dict[str, Role] = {"system": "system", "developer": "system", "user": "user", "assistant": "assistant"}


def recognises(record: Record) -> bool:
    return "role" in record and ("content" in record or "tool_calls" in record) and "messages" not in record


def read(records: Iterable[object], name: str, notice: Notice) -> Iterator[Conversation]:
    last: list[Turn] = []
    external_id = ""
    for stretch in _stretches(records, notice):
        if stretch.turns:
            chain(stretch.turns, last[0].key if last else "")
            external_id = external_id or digest(name, stretch.turns[0].key)
            yield replace(stretch, external_id=external_id, turns=last + stretch.turns, is_unnamed=True)
            last = stretch.turns[-1:]


def _stretches(records: Iterable[object], notice: Notice) -> Iterator[Conversation]:
    dialogue, unknown = Dialogue(SOURCE, ""), UnknownRecords()
    for record in records:
        if not (isinstance(record, dict) and _add(dialogue, record)):
            unknown.add("")
        yield from dialogue.full_stretch()
    unknown.report(notice)
    yield dialogue.stretch()


def is_style_of(messages: object) -> bool:
    """Without any of these signs, the messages are Session JSON too."""
    return any(
        message.get("role") in ("developer", "function")
        or isinstance(message.get("content"), list)
        or not message.keys().isdisjoint(("tool_calls", "tool_call_id", "function_call"))
        for message in objects(messages)
    )


def turns_of(messages: object, notice: Notice) -> list[Turn]:
    dialogue, unknown = Dialogue(SOURCE, ""), UnknownRecords()
    for message in objects(messages):
        if not _add(dialogue, message):
            unknown.add(string(message, "role"))
    unknown.report(notice)
    return dialogue.stretch().turns


def _add(dialogue: Dialogue, message: Record) -> bool:
    role, content, when = string(message, "role").lower(), message.get("content"), message.get("timestamp")
    if role in ("tool", "function"):
        dialogue.result(string(message, "tool_call_id") or string(message, "name"), output_of(content), when)
        return True
    if role not in _SPEAKERS:
        return False
    dialogue.say(_SPEAKERS[role], joined(content), when)
    for call in objects(message.get("tool_calls") or message.get("function_call")):
        function = child(call, "function") or call
        name = string(function, "name")
        dialogue.call(string(call, "id") or name, name, function.get("arguments"), when)
    return True
