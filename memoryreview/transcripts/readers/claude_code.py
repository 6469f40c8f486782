"""Reads Claude Code transcripts, a stretch at a time."""

from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from memoryreview.transcripts.conversation import Conversation
from memoryreview.transcripts.readers.claude_code_thread import Thread
from memoryreview.transcripts.readers.dialogue import STRETCH_CHARACTERS, STRETCH_TURNS, size_of
from memoryreview.transcripts.readers.fields import OPENING_TITLE_CHARACTERS, digest, is_usable_id, string, title_from
from memoryreview.transcripts.readers.records import NothingSaid, Notice, Record, UnknownRecords

SOURCE = "Claude Code"

_SPOKEN = {"user", "assistant", "attachment", "queue-operation"}
_BOOKKEEPING = {
    *("system", "progress", "summary", "custom-title", "ai-title", "file-history-snapshot", "last-prompt"),
    *("agent-name", "permission-mode", "mode", "pr-link", "worktree-state", "relocated", "bridge-session"),
}


def recognises(record: Record) -> bool:
    kind = string(record, "type")
    if "sessionId" in record:
        return "parentUuid" in record or kind in _SPOKEN or kind in _BOOKKEEPING
    return (kind == "summary" and "leafUuid" in record) or kind == "file-history-snapshot"


def read(records: Iterable[object], name: str, notice: Notice) -> Iterator[Conversation]:
    threads: dict[str, Thread] = {}
    summaries: dict[str, str] = {}
    unknown = UnknownRecords()
    session = PurePosixPath(name).stem
    turns = characters = 0
    for record in records:
        if not isinstance(record, dict):
            unknown.add("")
            continue
        kind = string(record, "type")
        if kind == "summary":
            summaries[string(record, "leafUuid")] = string(record, "summary")
        elif kind in _SPOKEN or kind in _BOOKKEEPING:
            # Rows name their own session: a resumed file can begin with an earlier session's.
            session = string(record, "sessionId") or session
            agent = string(record, "agentId") if record.get("isSidechain") else ""
            external_id = f"{session}/agent-{agent}" if agent else session
            if external_id not in threads:
                usable_id = external_id if is_usable_id(external_id) else digest(external_id)
                threads[external_id] = Thread(usable_id, is_subagent=bool(agent))
            if kind in ("user", "assistant") and not isinstance(record.get("message"), dict):
                unknown.add(f"{kind} without a message")
                continue
            for turn in threads[external_id].add(record):
                turns += 1
                characters += size_of(turn)
        else:
            unknown.add(kind)
        if turns >= STRETCH_TURNS or characters >= STRETCH_CHARACTERS:
            yield from (_stretch(thread, {}) for thread in threads.values() if thread.turns and thread.is_conversation)
            turns = characters = 0

    unknown.report(notice)
    conversations = [thread for thread in threads.values() if thread.is_conversation]
    if not conversations:
        raise NothingSaid(_why_empty(threads.values(), summaries))
    # Also without new turns, because a title can come last.
    yield from (_stretch(thread, summaries) for thread in conversations)


def _stretch(thread: Thread, summaries: dict[str, str]) -> Conversation:
    # A file also holds summaries of other sessions.
    summary = next((text for leaf, text in reversed(summaries.items()) if thread.has_row(leaf)), "")
    title = title_from(thread.custom_title or thread.ai_title or summary)
    title = title or title_from(thread.opening, OPENING_TITLE_CHARACTERS)
    turns, thread.turns = thread.turns, []
    return Conversation(
        thread.external_id, title_from(f"Sub-agent: {title}") if thread.is_subagent else title, SOURCE, turns
    )


def _why_empty(threads: Iterable[Thread], summaries: dict[str, str]) -> str:
    if any(thread.is_subagent and thread.turns for thread in threads):
        return "It is a sub-agent's warm-up stub, which holds no conversation."
    if summaries and not threads:
        return "It holds only a summary, and no conversation."
    return "It holds only commands or bookkeeping, and no conversation."
