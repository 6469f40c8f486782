"""Stores conversations with their secrets masked, and reads them back."""

import hashlib
from collections.abc import Sequence
from typing import Any

from django.db.models import F, QuerySet

from memoryreview import db
from memoryreview.audit.chain import locked, record
from memoryreview.audit.models import by
from memoryreview.errors import Forbidden
from memoryreview.stores.access import Access, Right
from memoryreview.stores.models import Store
from memoryreview.transcripts.cleaning import clean_text, cleaned
from memoryreview.transcripts.conversation import Conversation
from memoryreview.transcripts.models import Message, Session

MAX_TITLE = 300


def visible_sessions(access: Access) -> QuerySet[Session]:
    sessions = Session.objects.filter(store=access.store)
    return sessions if access.allows(Right.TRANSCRIPTS) else sessions.none()


def oldest_first(sessions: QuerySet[Session]) -> QuerySet[Session]:
    return sessions.order_by(F("started_at").asc(nulls_first=True), "id")


def add_conversations(access: Access, conversations: Sequence[Conversation]) -> list[Session]:
    """Adds the turns that the store does not have yet, in one transaction. Returns the sessions that gained any."""
    if not (access.prefixes(Right.PROPOSE) or access.prefixes(Right.WRITE)):
        raise Forbidden("You may not report sessions to this store.")
    store_id = access.store.id
    keyed = [{_key(store_id, turn.key): turn for turn in conversation.turns} for conversation in conversations]
    # Masking is the slow part, so it is done before the lock is taken, and only for turns that look new.
    known = _known([key for turns in keyed for key in turns])
    fresh = [{key: cleaned(turn) for key, turn in turns.items() if key not in known} for turns in keyed]

    with locked(Store, store_id) as store:
        known = _known([key for turns in fresh for key in turns])
        external_keys = [_key(store_id, conversation.external_id) for conversation in conversations]
        stored = {session.external_key: session for session in store.sessions.filter(external_key__in=external_keys)}
        sessions, grown, messages = dict(stored), {}, []
        for conversation, external_key, turns in zip(conversations, external_keys, fresh, strict=True):
            session = sessions.get(external_key) or Session(
                id=db.new_id("sesn"), store=store, external_key=external_key, **by(access.actor)
            )
            sessions[external_key] = session
            session.title = clean_text(conversation.title)[:MAX_TITLE] or session.title
            session.source = conversation.source or session.source
            for key, turn in turns.items():
                if key not in known:
                    known.add(key)
                    fields = {name: getattr(turn, name) for name in Message.TURN_FIELDS}
                    messages.append(Message(session_id=session.id, position=session.message_count, key=key, **fields))
                    session.message_count += 1
                    session.started_at = session.started_at or turn.timestamp
                    grown[external_key] = session
        db.update(list(stored.values()), "title", "started_at", "message_count")
        db.insert([session for key, session in grown.items() if key not in stored])
        db.insert(messages)
        if grown:
            record(store, access.actor, "sessions.reported", messages={s.id: s.message_count for s in grown.values()})
    return list(grown.values())


def _key(store_id: str, name: str) -> str:
    return hashlib.blake2b(f"{store_id} {name}".encode(errors="replace"), digest_size=16).hexdigest()


def _known(keys: Sequence[str]) -> set[str]:
    stored = Message.objects.values_list("key", flat=True)
    return {key for chunk in db.chunks(keys) for key in stored.filter(key__in=chunk)}


def session_json(session: Session) -> dict[str, Any]:
    messages = []
    for message in session.messages.order_by("position"):
        optional = {
            "timestamp": message.timestamp and message.timestamp.isoformat().replace("+00:00", "Z"),
            "name": message.name or None,
            "input": message.input,
            "is_error": message.is_error if message.role == "tool" else None,
        }
        present = {name: value for name, value in optional.items() if value is not None}
        messages.append({"role": message.role, "content": message.content, **present})
    return {"id": session.id, "title": session.title, "messages": messages}
