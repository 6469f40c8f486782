"""Reads our own Session JSON: one session, a list of them, `{"sessions": [...]}`, or one a line."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, get_args

from memoryreview.errors import Invalid
from memoryreview.transcripts.cleaning import clean_text
from memoryreview.transcripts.conversation import Conversation, Role, Turn
from memoryreview.transcripts.readers import openai_messages
from memoryreview.transcripts.readers.fields import (
    MAX_ID_CHARACTERS,
    OPENING_TITLE_CHARACTERS,
    chain,
    digest,
    is_usable_id,
    moment,
    title_from,
)
from memoryreview.transcripts.readers.records import Notice, Record

SOURCE = "Session JSON"
MAX_NOTICES = 20
_ROLES: dict[str, Role] = {role: role for role in get_args(Role)}


def recognises(record: Record) -> bool:
    return "messages" in record or isinstance(record.get("sessions"), list)


def read(records: Iterable[object], name: str, notice: Notice) -> Iterator[Conversation]:
    met: Counter[str] = Counter()
    problems: list[str] = []
    number = skipped = 0
    for number, data in enumerate(_sessions(records), 1):
        remarks: list[str] = []
        try:
            conversation = _validated(data, remarks.append, may_be_openai=True)
        except Invalid as error:
            skipped += 1
            remarks = [str(error)]
        else:
            yield _completed(conversation, name, met)
        problems += [f"Session {number:,}: {remark}" for remark in remarks]
    if skipped == number:
        raise Invalid(problems[0] if problems else "Its list of sessions is empty.")
    for problem in problems[:MAX_NOTICES]:
        notice(problem)
    if len(problems) > MAX_NOTICES:
        notice(f"{len(problems) - MAX_NOTICES:,} more sessions had problems; {skipped:,} were skipped in all.")


def conversation_from(data: object, notice: Notice = lambda _: None) -> Conversation:
    """Reads one session. Its keys hang on its `id`, so give it a fresh one where every call must make a new session."""
    return _completed(_validated(data, notice), "", Counter())


def _sessions(records: Iterable[object]) -> Iterator[object]:
    for record in records:
        if isinstance(record, dict) and "messages" not in record and isinstance(record.get("sessions"), list):
            yield from record["sessions"]
        else:
            yield record


def _validated(data: object, notice: Notice, may_be_openai: bool = False) -> Conversation:
    if not isinstance(data, dict):
        raise Invalid("A session must be an object with `messages`.")
    messages = data.get("messages")
    if not isinstance(messages, list) or not messages:
        raise Invalid("`messages` must be a list of at least one message.")
    given_id = _field(data, "id", str | int, "text", "The session")
    external_id = "" if given_id is None else str(given_id).strip()
    if external_id and not is_usable_id(external_id):
        raise Invalid(f"`id` must be at most {MAX_ID_CHARACTERS} printable characters.")
    title = _field(data, "title", str, "text", "The session") or ""
    if may_be_openai and openai_messages.is_style_of(messages):
        if turns := openai_messages.turns_of(messages, notice):
            return Conversation(external_id, title_from(title), openai_messages.SOURCE, turns)
        raise Invalid("Its messages hold no text.")
    turns = [_turn(message, f"Message {number:,}") for number, message in enumerate(messages, 1)]
    undated = [
        number
        for number, (message, turn) in enumerate(zip(messages, turns, strict=True), 1)
        if turn.timestamp is None and message.get("timestamp") not in (None, "")
    ]
    if undated:
        notice(
            f"An unreadable or ambiguous `timestamp` left {len(undated):,} of its messages without a date "
            f"(first: message {undated[0]:,}). Write it like 2026-01-31T09:30:00Z."
        )
    return Conversation(external_id, title_from(title), SOURCE, turns)


def _turn(message: object, where: str) -> Turn:
    if not isinstance(message, dict):
        raise Invalid(f"{where} must be an object with `role` and `content`.")
    role = _ROLES.get((_field(message, "role", str, "text", where) or "").strip().lower())
    if role is None:
        raise Invalid(f"{where}: `role` must be user, assistant, tool or system.")
    if "content" not in message:
        raise Invalid(f"{where}: `content` is missing.")
    return Turn(
        role=role,
        content=_field(message, "content", str, "text", where) or "",
        timestamp=moment(message.get("timestamp")),
        name=_field(message, "name", str, "text", where) or "",
        input=_field(message, "input", str | dict, "text or an object", where),
        is_error=_field(message, "is_error", bool, "true or false", where) or False,
    )


def _field(record: Record, name: str, kind: Any, expected: str, where: str) -> Any:
    value = record.get(name)
    if value is not None and not isinstance(value, kind):
        raise Invalid(f"{where}: `{name}` must be {expected}.")
    return value


def _completed(conversation: Conversation, file_name: str, met: Counter[str]) -> Conversation:
    """`met` counts the file's sessions without an id, by their opening and by their whole, so that twins stay apart."""
    if conversation.external_id:
        seen: Counter[str] = Counter()
        for turn in conversation.turns:
            fingerprint = _fingerprint(turn, conversation.external_id)
            seen[fingerprint] += 1
            turn.key = f"{fingerprint}:{seen[fingerprint]}"
    else:
        first = next((turn for turn in conversation.turns if turn.role != "system"), conversation.turns[0])
        opening = _fingerprint(first, conversation.title)
        chain(conversation.turns, opening)
        met.update([opening, whole := conversation.turns[-1].key])
        if met[whole] > 1:
            chain(conversation.turns, digest(opening, met[whole]))
        conversation.external_id, conversation.is_unnamed = digest(file_name, opening, met[opening]), True
    typed = next((turn.content for turn in conversation.turns if turn.role == "user"), "")
    conversation.title = conversation.title or title_from(typed, OPENING_TITLE_CHARACTERS)
    return conversation


def _fingerprint(turn: Turn, scope: str) -> str:
    # Of masked text, or a stored key would let someone test guesses at a password.
    return digest(scope, turn.role, turn.timestamp, turn.name, clean_text(turn.content))
