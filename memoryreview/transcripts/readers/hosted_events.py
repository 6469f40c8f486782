"""Reads the events of a Claude Managed Agents session, from its API or from a file of them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from memoryreview.transcripts.conversation import Conversation, Role
from memoryreview.transcripts.readers.dialogue import Dialogue
from memoryreview.transcripts.readers.fields import digest, joined, objects, string
from memoryreview.transcripts.readers.records import Notice, Record

SOURCE = "Managed Agents"
_SPEAKERS: dict[str, Role] = {
    "user.message": "user",
    "agent.message": "assistant",
    "system.message": "system",
    "agent.thread_message_received": "system",
}
_CALLS = {"agent.tool_use", "agent.mcp_tool_use", "agent.custom_tool_use"}
_RESULTS = {
    "agent.tool_result": "tool_use_id",
    "user.tool_result": "tool_use_id",
    "agent.mcp_tool_result": "mcp_tool_use_id",
    "user.custom_tool_result": "custom_tool_use_id",
}


def conversation_of(session_id: str, title: str, events: Iterable[Mapping[str, Any]]) -> Conversation:
    """Takes the events oldest first. A call that still awaits its result comes in when the session is read again."""
    dialogue = Dialogue(SOURCE, session_id, title)
    for event in events:
        _add(dialogue, dict(event))
    return dialogue.stretch()


def recognises(record: Record) -> bool:
    return any(string(event, "type") in _SPEAKERS for event in _events(record))


def read(records: Iterable[object], name: str, notice: Notice) -> Iterator[Conversation]:
    dialogue = None
    for event in (event for item in records for record in objects(item) for event in _events(record)):
        # Events do not name their session.
        dialogue = dialogue or Dialogue(SOURCE, digest(string(event, "id") or name))
        _add(dialogue, event)
        yield from dialogue.full_stretch()
    if dialogue:
        yield dialogue.stretch()


def _events(record: Record) -> list[Record]:
    """A saved page of the API's list has them under `data`."""
    return [record] if "type" in record else objects(record.get("data"))


def _add(dialogue: Dialogue, event: Record) -> None:
    kind, id, when = string(event, "type"), string(event, "id"), event.get("processed_at")
    when = when and str(when)  # The SDK gives datetimes.
    if kind in _SPEAKERS:
        dialogue.say(_SPEAKERS[kind], joined(event.get("content")), when, id)
    elif kind in _CALLS:
        dialogue.call(id, string(event, "name"), event.get("input"), when, id)
    elif kind in _RESULTS:
        call_id = string(event, _RESULTS[kind])
        dialogue.result(call_id, joined(event.get("content")), when, id, event.get("is_error") is True)
    elif kind == "user.tool_confirmation":
        dialogue.say("user", string(event, "deny_message"), when, id)
