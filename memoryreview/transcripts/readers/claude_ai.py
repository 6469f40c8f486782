"""Reads the conversations of a claude.ai export."""

from collections.abc import Iterable, Iterator

from memoryreview.transcripts.conversation import Conversation, Role
from memoryreview.transcripts.readers.dialogue import Dialogue
from memoryreview.transcripts.readers.fields import branch, digest, joined, objects, output_of, string
from memoryreview.transcripts.readers.records import Notice, Record, UnknownRecords

SOURCE = "claude.ai"
_ROLES: dict[str, Role] = {"human": "user", "assistant": "assistant"}
_PLACEHOLDER = "This block is not supported on your current device yet."


def recognises(record: Record) -> bool:
    return "chat_messages" in record


def read(records: Iterable[object], name: str, notice: Notice) -> Iterator[Conversation]:
    unknown = UnknownRecords()
    for record in records:
        if isinstance(record, dict) and recognises(record):
            title = string(record, "name")
            dialogue = Dialogue(SOURCE, string(record, "uuid") or digest(title, record.get("created_at")), title)
            for message in _standing(record):
                _add(dialogue, message)
            yield dialogue.stretch()
        else:
            unknown.add("conversation without messages")
    unknown.report(notice)


def _standing(record: Record) -> list[Record]:
    """Where messages name their parents, the list also holds those that a retry or an edit replaced."""
    messages = objects(record["chat_messages"])
    if not all(string(message, "parent_message_uuid") for message in messages[1:]):
        return messages
    by_id = {string(message, "uuid"): message for message in messages}
    parents = {id: string(message, "parent_message_uuid") for id, message in by_id.items()}
    return [by_id[id] for id in branch(parents, string(record, "current_leaf_message_uuid"))]


def _add(dialogue: Dialogue, message: Record) -> None:
    role = _ROLES.get(string(message, "sender"), "system")
    uuid, when = string(message, "uuid"), message.get("created_at")
    # The flat text has reasoning mixed in, so it is only for exports that have no blocks.
    blocks = objects(message.get("content")) or [{"text": string(message, "text").replace(_PLACEHOLDER, "")}]
    for index, block in enumerate(blocks):
        id = uuid and f"{uuid}:{index}"
        if block.get("type") == "tool_use":
            dialogue.call(string(block, "name"), string(block, "name"), block.get("input"), when, id)
        elif block.get("type") == "tool_result":
            failed = block.get("is_error") is True
            dialogue.result(string(block, "name"), output_of(block.get("content")), when, id, failed)
        else:
            dialogue.say(role, joined(block).strip(), when, id)
