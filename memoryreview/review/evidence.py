"""Finds each quote verbatim in its source, and says who really spoke."""

from collections.abc import Iterator, Mapping

from django.db.models import Value
from django.db.models.functions import StrIndex, Substr

from memoryreview.errors import Invalid
from memoryreview.review.drafts import Quote
from memoryreview.review.records import Evidence, Speaker
from memoryreview.sources.library import visible_sources
from memoryreview.stores.access import Access, Right
from memoryreview.stores.models import Version
from memoryreview.text.content import check_label, check_text
from memoryreview.text.secrets import MASK, find_secrets, mask
from memoryreview.transcripts.sessions import quotable_sessions

MAX_QUOTE = 10_000

# Injected and system text is data, like a tool's output, whatever it claims.
_SPEAKERS = {"user": Speaker.PERSON, "assistant": Speaker.AGENT, "tool": Speaker.TOOL, "system": Speaker.TOOL}


def find(access: Access, quote: Quote, bases: Mapping[str, Version]) -> Evidence:
    check_label(quote.text, "A quote", MAX_QUOTE)
    if not quote.text.strip():
        raise Invalid("A quote cannot be empty.")
    found = _in_session(access, quote) if quote.session_id else _in_memory(access, quote, bases)
    if found is None and not quote.session_id:
        found = _in_document(access, quote)
    if found is None:
        source = quote.source_id or quote.session_id or quote.path
        raise Invalid(f"The quote {mask(quote.text)[:80]!r} was not found word for word in {source}.")
    return found


def _in_memory(access: Access, quote: Quote, bases: Mapping[str, Version]) -> Evidence | None:
    version = bases.get(quote.path or "")
    if version is None or not access.allows(Right.READ, version.path) or quote.text not in version.content:
        return None
    # A quote could hold too little of a secret's surroundings for it to be recognised there alone.
    start = version.content.index(quote.text)
    end = start + len(quote.text)
    text = quote.text
    for secret in reversed(find_secrets(version.content)):
        if secret.start < end and start < secret.end:
            text = text[: max(secret.start - start, 0)] + MASK + text[secret.end - start :]
    return Evidence(
        text, Speaker.MEMORY, version.actor_name, version.written_at, path=version.path, version_id=version.id
    )


def _in_document(access: Access, quote: Quote) -> Evidence | None:
    """A proposal's JSON gives a document's name as its path, so a path may name one."""
    check_text(name := quote.source_id or (quote.path or "").removeprefix("/"), "A quote's source")
    rows = visible_sources(access).filter(**{"id" if quote.source_id else "name": name}).defer("text")
    # The database searches, so that a long document is not fetched once for each of its quotes.
    for start in dict.fromkeys([quote.offset, 0]):
        source = rows.annotate(at=StrIndex(Substr("text", start + 1), Value(quote.text))).first()
        if source and source.at:
            return Evidence(
                quote.text,
                Speaker.DOCUMENT,
                source.actor_name,
                source.changed_at,
                source_id=source.id,
                source_name=source.name,
                offset=start + source.at - 1,
            )
    return None


def _in_session(access: Access, quote: Quote) -> Evidence | None:
    check_text(quote.session_id or "", "A session's id")
    session = quotable_sessions(access).filter(id=quote.session_id).first()
    if session is None:
        return None
    messages = session.messages.all()
    if quote.position is not None:
        messages = messages.filter(position=quote.position)
    # Sessions are stored masked, so a quote with a secret in it can only match masked too.
    spellings = {quote.text, mask(quote.text)}
    matches = [
        (message, text)
        for message in messages.order_by("position").iterator()
        for text in spellings
        if any(text in part for part in (message.content, *_strings(message.input)))
    ]
    if not matches:
        return None
    message, text = min(matches, key=lambda match: match[0].role != "user")
    return Evidence(
        text,
        _SPEAKERS[message.role],
        session.actor_name,
        message.timestamp,
        session_id=message.session_id,
        position=message.position,
        tool=message.name[:100] if message.role == "tool" else "",
    )


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
