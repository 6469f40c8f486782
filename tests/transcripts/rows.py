"""Builds transcript files for the readers' tests."""

import io
import json
import uuid

from memoryreview.transcripts.readers.formats import read_conversations

SESSION = "11111111-1111-4111-8111-111111111111"


def row(kind, content=None, **fields):
    envelope = {"parentUuid": None, "sessionId": SESSION, "type": kind, "uuid": str(uuid.uuid4())}
    message = {} if content is None else {"message": {"role": kind, "content": content}}
    return {**envelope, **message, "timestamp": "2026-03-01T10:00:00.250Z", **fields}


def call(name, call_id="call-1", **given):
    return row("assistant", [{"type": "tool_use", "id": call_id, "name": name, "input": given}])


def result(content, call_id="call-1", is_error=False, **fields):
    block = {"type": "tool_result", "tool_use_id": call_id, "content": content, "is_error": is_error}
    return row("user", [block], **fields)


def lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def read(data, name="a.jsonl", notices=None):
    stream = io.BytesIO(data.encode() if isinstance(data, str) else data)
    return list(read_conversations(stream, name, ([] if notices is None else notices).append))


def turns(data, **options):
    return [turn for conversation in read(data, **options) for turn in conversation.turns]


def said(*records):
    return [(turn.role, turn.content) for turn in turns(lines(*records))]
