"""A dream that someone's own agent does. Its proposals take the ordinary way in; this is the rest of what it needs."""

from collections.abc import Mapping
from typing import Any

from memoryreview.audit.chain import record
from memoryreview.dreams.history import history_rows
from memoryreview.dreams.marks import save_marks, unread
from memoryreview.dreams.models import Reader
from memoryreview.dreams.policy import guidelines_of, policy_of
from memoryreview.errors import Invalid
from memoryreview.stores.access import Access, Right
from memoryreview.text.content import check_text
from memoryreview.transcripts.sessions import oldest_first, visible_sessions

_SESSIONS_AT_ONCE = 25


def brief(access: Access) -> dict[str, Any]:
    access.require(Right.PROPOSE)
    policy = policy_of(access.store)
    waiting = unread(oldest_first(visible_sessions(access)), access.store, Reader.MODEL)
    listed = waiting.values_list("id", "title", "read_count", "message_count")[:_SESSIONS_AT_ONCE]
    return {
        "guidelines": guidelines_of(access),
        "rubric": policy.rubric,
        "earlier_proposals": history_rows(access),
        "may_read_sessions": access.allows(Right.TRANSCRIPTS),
        "unread_sessions": [
            dict(zip(("session_id", "title", "start", "message_count"), row, strict=True)) for row in listed
        ],
        "unread_sessions_in_all": waiting.count(),
    }


def finish(access: Access, read: Mapping[str, int]) -> None:
    """`read` is how many messages of each session the agent read. No model is given those again."""
    access.require(Right.PROPOSE)
    check_text("".join(read), "A session's id")
    with access.locked() as store:
        lengths = dict(visible_sessions(access).filter(id__in=list(read)).values_list("id", "message_count"))
        if unknown := sorted(read.keys() - lengths.keys()):
            access.require(Right.TRANSCRIPTS)
            raise Invalid(f"This store has no session {unknown[0][:100]!r}.")
        save_marks(store, Reader.MODEL, {key: min(read[key], length) for key, length in lengths.items()})
        record(store, access.actor, "dream.visited", sessions=sorted(lengths))
