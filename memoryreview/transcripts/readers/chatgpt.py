"""Reads the conversations of a ChatGPT export."""

from collections.abc import Iterable, Iterator

from memoryreview.transcripts.conversation import Conversation
from memoryreview.transcripts.readers.dialogue import Dialogue
from memoryreview.transcripts.readers.fields import branch, child, digest, joined, string
from memoryreview.transcripts.readers.records import NothingSaid, Notice, Record, UnknownRecords

SOURCE = "ChatGPT"


def recognises(record: Record) -> bool:
    return isinstance(record.get("mapping"), dict) and "messages" not in record


def read(records: Iterable[object], name: str, notice: Notice) -> Iterator[Conversation]:
    unknown = UnknownRecords()
    private = others = 0
    for record in records:
        if not isinstance(record, dict) or not recognises(record):
            unknown.add("conversation without messages")
        elif record.get("is_do_not_remember"):
            private += 1
        else:
            others += 1
            yield _conversation(record)
    unknown.report(notice)
    if private:
        remark = f"Conversations marked as not to be remembered were left out ({private:,})."
        if not others:
            raise NothingSaid(remark)
        notice(remark)


def _conversation(record: Record) -> Conversation:
    nodes, title, created = record["mapping"], string(record, "title"), record.get("create_time")
    external_id = string(record, "conversation_id") or string(record, "id") or digest(created or title, [*nodes][:1])
    dialogue = Dialogue(SOURCE, external_id, title)
    dialogue.started = created
    for id in branch({id: string(child(nodes, id), "parent") for id in nodes}, string(record, "current_node")):
        message = child(child(nodes, id), "message")
        role, content = child(message, "author").get("role"), child(message, "content")
        is_shown = not child(message, "metadata").get("is_visually_hidden_from_conversation")
        is_for_tool = message.get("recipient") not in (None, "all")
        is_words = content.get("content_type") in ("text", "multimodal_text", "code")
        if role in ("user", "assistant") and is_shown and is_words and not is_for_tool:
            text = joined(content.get("parts") or content.get("text"))
            dialogue.say("user" if role == "user" else "assistant", text, message.get("create_time"), id)
    return dialogue.stretch()
