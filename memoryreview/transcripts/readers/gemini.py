"""Reads Gemini CLI chats: one JSON object, or a log in which later lines replace and take back earlier ones."""

from collections import deque
from collections.abc import Iterable, Iterator

from memoryreview.transcripts.conversation import Conversation
from memoryreview.transcripts.readers.dialogue import Dialogue
from memoryreview.transcripts.readers.fields import child, joined, objects, output_of, string
from memoryreview.transcripts.readers.records import Notice, Record, UnknownRecords

SOURCE = "Gemini CLI"
_REFERENCED_FILES = "--- Content from referenced files ---"


def recognises(record: Record) -> bool:
    return "projectHash" in record or "$set" in record or record.get("type") == "gemini"


def read(records: Iterable[object], name: str, notice: Notice) -> Iterator[Conversation]:
    """Goes through the log twice, so that only places are held in memory, and not messages."""
    header, places = _replayed(records)
    session_id, title = string(header, "sessionId") or name, string(header, "summary")
    dialogue = Dialogue(SOURCE, session_id, title, is_subagent=header.get("kind") == "subagent")
    unknown = UnknownRecords()
    order, standing = deque(places), set(places)
    arrived: dict[int, Record] = {}
    for place, entry in enumerate(_entries(records)):
        if place in standing:
            arrived[place] = entry
        while order and order[0] in arrived:
            _add(dialogue, arrived.pop(order.popleft()), unknown)
            yield from dialogue.full_stretch()
    unknown.report(notice)
    yield dialogue.stretch()


def _entries(records: Iterable[object]) -> Iterator[Record]:
    for record in (record for item in records for record in objects(item)):
        entry = child(record, "$set") or record
        yield entry
        yield from objects(entry.get("messages"))


def _replayed(records: Iterable[object]) -> tuple[Record, list[int]]:
    """The session's own fields, and where the last form of each message that still stands is."""
    header: Record = {}
    places: dict[str | int, int] = {}
    for place, entry in enumerate(_entries(records)):
        if "$rewindTo" in entry:
            while string(entry, "$rewindTo") in places:
                places.popitem()
        elif "type" in entry:
            places[string(entry, "id") or place] = place
        else:
            header |= {field: entry[field] for field in ("sessionId", "kind", "summary") if field in entry}
            if "messages" in entry:
                places.clear()
    return header, list(places.values())


def _add(dialogue: Dialogue, message: Record, unknown: UnknownRecords) -> None:
    kind, id, when = string(message, "type"), string(message, "id"), message.get("timestamp")
    text = joined(message.get("content") or message.get("parts"))
    if kind == "user":
        if not text.lstrip().startswith("<session_context>"):
            typed = joined(message.get("displayContent")) or text.partition(_REFERENCED_FILES)[0]
            dialogue.say("user", typed.strip(), when, id)
    elif kind in ("gemini", "model"):
        dialogue.say("assistant", text, when, id)
        for index, call in enumerate(objects(message.get("toolCalls"))):
            _tool(dialogue, call, call.get("timestamp") or when, id and f"{id}:{index}")
    elif kind in ("info", "warning", "error"):
        dialogue.say("system", text, when, id)
    else:
        unknown.add(kind)


def _tool(dialogue: Dialogue, call: Record, when: object, id: str) -> None:
    dialogue.call(id, string(call, "name"), call.get("args"), when, id)
    status, result = string(call, "status"), call.get("result")
    if result or status in ("success", "error", "cancelled"):
        responses = [child(child(part, "functionResponse"), "response") for part in objects(result)]
        text = "\n".join(output_of(each.get("output", each.get("error", each))) for each in responses if each)
        dialogue.result(id, text or joined(result), when, is_error=status in ("error", "cancelled"))
