"""Takes in the transcripts of the hosted sessions that had the store attached."""

from contextlib import suppress

import anthropic
from anthropic.types.beta import BetaManagedAgentsSession

from memoryreview.mirrors.links import link_access, save_link
from memoryreview.mirrors.models import Link
from memoryreview.stores.access import Access
from memoryreview.text.content import sha256
from memoryreview.transcripts.readers.hosted_events import conversation_of
from memoryreview.transcripts.sessions import add_conversations


def copy_sessions(client: anthropic.Anthropic, link: Link) -> None:
    """An old session can wake, so all are listed. Events are asked for only where one runs or has changed."""
    try:
        listed = client.beta.sessions.list(memory_store_id=link.location, include_archived=True, order="asc", limit=100)
    except anthropic.NotFoundError:
        return  # A host of memory alone, such as another memoryreview.
    access, seen = link_access(link), dict(link.cursors.get("sessions", {}))
    try:
        for session in listed:
            mark = sha256(repr((session.updated_at, session.status, session.usage)))[:16]
            last_mark, since = seen.get(session.id, ("", ""))
            if mark != last_mark or session.status == "running":
                with suppress(anthropic.NotFoundError):
                    seen[session.id] = [mark, _copy_events(client, access, session, since)]
    finally:
        if seen != link.cursors.get("sessions", {}):
            save_link(link, cursors=link.cursors | {"sessions": seen})


def _copy_events(client: anthropic.Anthropic, access: Access, session: BetaManagedAgentsSession, since: str) -> str:
    """Returns where to go on from: the person's last message, since a call after it may still await its result."""
    listed = client.beta.sessions.events.list(session.id, created_at_gte=since or anthropic.omit, limit=100)
    events = [event.to_dict(mode="json", warnings=False) for event in listed]
    if session.status == "running":
        events = [event for event in events if event.get("processed_at")]  # The rest are still queued.
    conversation = conversation_of(session.id, session.title or "", events)
    if since and not session.title:
        conversation.title = ""  # It has one from its opening words.
    if conversation.turns:
        add_conversations(access, [conversation])
    said = (event.get("processed_at") for event in reversed(events) if event.get("type") == "user.message")
    return str(next(filter(None, said), since))
