"""Reads Codex rollouts. They hold the conversation twice, so only the model's layer is read, and not the events."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from memoryreview.transcripts.conversation import Conversation
from memoryreview.transcripts.readers.dialogue import Dialogue
from memoryreview.transcripts.readers.fields import child, joined, output_of, string, texts
from memoryreview.transcripts.readers.records import Notice, Record, UnknownRecords

SOURCE = "Codex"
_ENVELOPES = {"session_meta", "turn_context", "response_item", "event_msg", "compacted", "world_state"}
_UNSPOKEN = {"reasoning", "ghost_snapshot", "compaction", "inter_agent_communication_metadata", *_ENVELOPES}
_INJECTED = re.compile(
    r"<(environment_context|user_instructions|permissions instructions|turn_context|skill)>"
    r"|# AGENTS\.md instructions|</?image\b[^>]*>$"
)
# Codex wraps its notices in tags of this shape, and adds new ones often.
_NOTICE = re.compile(r"<([a-z]+(?:_[a-z]+)+)[ >].*</\1>", re.DOTALL)
_REQUEST = "## My request for Codex:"


def recognises(record: Record) -> bool:
    if "payload" in record:
        return string(record, "type") in _ENVELOPES
    return "record_type" in record or _is_bare_header(record)


def read(records: Iterable[object], name: str, notice: Notice) -> Iterator[Conversation]:
    dialogue = Dialogue(SOURCE, PurePosixPath(name.removesuffix(".zst")).stem)
    unknown = UnknownRecords()
    is_named = has_begun = False
    for record in records:
        if not isinstance(record, dict):
            unknown.add("")
            continue
        # Files from mid-2025 have no envelope.
        item = child(record, "payload") if "payload" in record else record
        kind, when = string(record, "type"), record.get("timestamp")
        if kind == "session_meta" or _is_bare_header(record):
            if not has_begun:
                if not is_named and string(item, "id"):
                    is_named = True
                    dialogue = Dialogue(SOURCE, item["id"], is_subagent="subagent" in child(item, "source"))
                # A fork replays its ancestors' headers and turns. Those turns keep the keys that they had there.
                if not dialogue.is_subagent:
                    dialogue.scope = string(item, "forked_from_id") or string(item, "id") or dialogue.scope
            if kind != "session_meta":
                dialogue.started = when
        elif kind == "event_msg":
            dialogue.title = string(item, "thread_name") or dialogue.title
        elif kind == "compacted":
            dialogue.say("system", string(item, "message"), when)
        elif kind == "response_item" or (item is record and "record_type" not in record):
            has_begun = True
            _add(dialogue, item, when, unknown)
        elif kind not in _UNSPOKEN and "record_type" not in record:
            unknown.add(kind)
        yield from dialogue.full_stretch()
    unknown.report(notice)
    yield dialogue.stretch()


def _is_bare_header(record: Record) -> bool:
    return {"id", "timestamp", "instructions"} <= record.keys() and "messages" not in record


def _add(dialogue: Dialogue, item: Record, when: object, unknown: UnknownRecords) -> None:
    kind, call_id = string(item, "type"), string(item, "call_id")
    if kind == "message":
        if item.get("role") == "assistant":
            dialogue.say("assistant", joined(item.get("content")), when)
        elif item.get("role") == "user":
            _prompt(dialogue, item.get("content"), when)
    elif kind == "agent_message":
        dialogue.say("system", joined(item.get("content")), when)
    elif kind.endswith("_call"):
        name = string(item, "name") or string(child(item, "function"), "name") or kind.removesuffix("_call")
        dialogue.call(call_id, name, item.get("arguments") or item.get("input") or item.get("action"), when)
        if "action" in item and not call_id:  # A search runs on the server, and no result follows.
            dialogue.result(call_id, "", when)
    elif kind.endswith(("_output", "_result")):
        dialogue.result(call_id, output_of(item.get("output", item.get("result"))), when)
    elif kind not in _UNSPOKEN:
        unknown.add(kind)


def _prompt(dialogue: Dialogue, content: object, when: object) -> None:
    for text in map(str.strip, texts(content)):
        if _INJECTED.match(text):
            continue
        if _NOTICE.fullmatch(text):
            dialogue.say("system", text, when)
        else:
            # An IDE puts open files and the selection first.
            dialogue.say("user", text.rpartition(_REQUEST)[2].strip(), when)
