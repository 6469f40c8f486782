"""Stores conversations with their secrets masked, and reads them back."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from operator import attrgetter
from typing import Any, cast

from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from memoryreview import db
from memoryreview.audit.actors import Actor
from memoryreview.audit.chain import record
from memoryreview.audit.models import by
from memoryreview.errors import Conflict, Forbidden, Invalid, NotFound
from memoryreview.stores.access import Access, Right, accesses
from memoryreview.stores.models import Store
from memoryreview.text.content import check_text
from memoryreview.text.redacting import is_marked
from memoryreview.transcripts.cleaning import clean_text, cleaned
from memoryreview.transcripts.conversation import Conversation, Turn
from memoryreview.transcripts.models import Message, Session
from memoryreview.transcripts.readers.session_json import conversation_from

MAX_TITLE = 300
# One report is one transaction, and other writers wait for it.
MAX_REPORTED_MESSAGES = 10_000
_turn_fields = attrgetter(*Message.TURN_FIELDS)


def visible_sessions(access: Access) -> QuerySet[Session]:
    sessions = Session.objects.filter(store=access.store, deleted_at=None)
    return sessions if access.allows(Right.TRANSCRIPTS) else sessions.none()


def quotable_sessions(access: Access) -> QuerySet[Session]:
    """Whoever may not read transcripts can still quote, and dream on, those that they reported."""
    sessions = Session.objects.filter(store__in=[access.store.id, *access.lenders], deleted_at=None)
    return sessions if access.allows(Right.TRANSCRIPTS) else sessions.filter(actor_id=access.actor.id)


def open_session(actor: Actor, session_id: str) -> tuple[Access, Session]:
    check_text(session_id, "The session's id")
    for access in accesses(actor, Store.objects.filter(sessions__id=session_id)):
        if session := quotable_sessions(access).filter(id=session_id).first():
            return access, session
    raise NotFound("There is no such session.")


def oldest_first(sessions: QuerySet[Session]) -> QuerySet[Session]:
    return sessions.order_by(F("started_at").asc(nulls_first=True), "id")


def report_session(access: Access, title: str, messages: object, external_id: str | None = None) -> Session:
    """Makes a new session, unless this reporter has used the `external_id` before: that one gains what it lacks."""
    name = _key(access.actor.id, external_id or db.new_id("unnamed"))
    add_conversations(access, [_reported(name, title, messages)])
    if not (session := access.store.sessions.filter(external_key=_key(access.store.id, name)).first()):
        raise Conflict("The store has all of these messages already, by their keys.")
    return session


def append_to_session(access: Access, session: Session, messages: object) -> Session:
    if session.actor_id != access.actor.id:
        raise Forbidden("Only whoever reported a session can add to it.")
    stretch = _reported(db.new_id("stretch"), "", messages)
    return next(iter(_add(access, [Conversation("", turns=stretch.turns)], [session.external_key])), session)


def _reported(name: str, title: str, messages: object) -> Conversation:
    """What a file's import would only remark on is refused here, where the sender can mend it."""

    def refuse(remark: str) -> None:
        raise Invalid(remark)

    if isinstance(messages, list) and len(messages) > MAX_REPORTED_MESSAGES:
        raise Invalid(f"One call takes {MAX_REPORTED_MESSAGES:,} messages at most. Append the rest to the session.")
    conversation = conversation_from({"id": name, "title": title, "messages": messages}, refuse)
    for turn, message in zip(conversation.turns, cast(list[dict[str, object]], messages), strict=True):
        turn.key = str(message.get("key") or turn.key)
    return conversation


def add_conversations(access: Access, conversations: Sequence[Conversation]) -> list[Session]:
    """Adds the turns that the store does not have yet, in one transaction. Returns the sessions that gained any."""
    placed = list(_placed(access.store.id, conversations))
    return _add(access, [conversation for conversation, _ in placed], [external_key for _, external_key in placed])


def _placed(store_id: str, conversations: Sequence[Conversation]) -> Iterator[tuple[Conversation, str]]:
    """Each with its session's key. An unnamed one goes on from the session that it begins with the whole of, if any."""
    chains = [[_key(store_id, turn.key) for turn in each.turns] if each.is_unnamed else [] for each in conversations]
    known = _known([key for chain in chains for key in chain])
    ends = _sessions_ending_in([key for chain in chains for key in [*takewhile(known.__contains__, chain)][-1:]])
    for conversation, chain in zip(conversations, chains, strict=True):
        if not conversation.is_unnamed:
            yield conversation, _key(store_id, conversation.external_id)
        elif (shared := len([*takewhile(known.__contains__, chain)])) < len(chain):
            turns = conversation.turns
            if not (session := shared and ends.pop(chain[shared - 1], "")):
                # It only opens like another, as agents that share a prompt do, and gets its own copy of that opening.
                session = chain[shared]
                turns = [replace(turn, key=session + turn.key) for turn in turns[:shared]] + turns[shared:]
            known.update(chain)
            ends[chain[-1]] = session
            yield replace(conversation, turns=turns), session


def _sessions_ending_in(keys: Sequence[str]) -> dict[str, str]:
    later = Message.objects.filter(session=OuterRef("session"), position__gt=OuterRef("position"))
    last = Message.objects.filter(~Exists(later)).values_list("key", "session__external_key")
    return dict(row for chunk in db.chunks(keys) for row in last.filter(key__in=chunk))


def _add(access: Access, conversations: Sequence[Conversation], external_keys: Sequence[str]) -> list[Session]:
    if not (access.prefixes(Right.PROPOSE) or access.prefixes(Right.WRITE)):
        raise Forbidden("You may not report sessions to this store.")
    store_id = access.store.id
    keyed = [{_key(store_id, turn.key): turn for turn in conversation.turns} for conversation in conversations]
    # Masking is the slow part, so it is done before the lock is taken, and only for turns that look new.
    known = _known([key for turns in keyed for key in turns])
    fresh = [{key: cleaned(turn) for key, turn in turns.items() if key not in known} for turns in keyed]

    with access.locked() as store:
        known = _known([key for turns in fresh for key in turns])
        if store.archived_at:
            raise Invalid("This store is archived, so it takes no new sessions.")
        stored = {session.external_key: session for session in store.sessions.filter(external_key__in=external_keys)}
        sessions, grown, messages, now = dict(stored), {}, [], timezone.now()
        for conversation, external_key, turns in zip(conversations, external_keys, fresh, strict=True):
            session = sessions.get(external_key) or Session(
                id=db.new_id("sesn"), store=store, external_key=external_key, **by(access.actor)
            )
            sessions[external_key] = session
            if session.deleted_at:
                continue
            if not is_marked(session.title):  # A linked transcript must not bring back a redacted title.
                session.title = clean_text(conversation.title)[:MAX_TITLE] or session.title
            session.source = conversation.source or session.source
            for key, turn in turns.items():
                if key not in known:
                    known.add(key)
                    messages.append([session.id, session.message_count, key, *_turn_fields(turn)])
                    session.message_count += 1
                    session.started_at = session.started_at or turn.timestamp
                    session.grown_at, grown[external_key] = now, session
        db.update(list(stored.values()), "title", "started_at", "message_count", "grown_at")
        db.insert([session for key, session in grown.items() if key not in stored])
        db.insert_values(Message, ("session_id", "position", "key", *Message.TURN_FIELDS), messages)
        if grown:
            record(store, access.actor, "sessions.reported", messages={s.id: s.message_count for s in grown.values()})
    return list(grown.values())


def _key(scope: str, name: str) -> str:
    return hashlib.blake2b(f"{scope} {name}".encode(errors="replace"), digest_size=16).hexdigest()


def _known(keys: Sequence[str]) -> set[str]:
    stored = f'SELECT "key" FROM {Message._meta.db_table} WHERE "key" IN'
    return {key for chunk in db.chunks(keys) for (key,) in db.fetch(f"{stored} ({db.marks(chunk)})", chunk)}


def turns_of(session: Session, start: int, end: int) -> list[Turn]:
    return [Turn(*_turn_fields(message)) for message in _messages(session.id, start, end)]


@db.prepared
def _messages(session_id: str, start: int, end: int) -> QuerySet[Message]:
    messages = Message.objects.filter(session=session_id, position__gte=start, position__lt=end)
    return messages.only(*Message.TURN_FIELDS).order_by("position")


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
