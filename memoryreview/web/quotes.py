"""Sets each quote in the conversation that it came from."""

from dataclasses import dataclass, field
from functools import reduce
from operator import or_

from django.db.models import Q

from memoryreview.review.records import Evidence
from memoryreview.stores.access import Access, Right
from memoryreview.transcripts.models import Message
from memoryreview.web.excerpts import Excerpt, excerpts

_AROUND = 280


@dataclass
class Quoted:
    evidence: Evidence
    lead: str = ""
    tail: str = ""
    """The rest of the same message."""
    message: Message | None = None
    before: list[Message] = field(default_factory=list)
    after: list[Message] = field(default_factory=list)


def in_context(access: Access, evidence: list[Evidence]) -> list[Quoted | Excerpt]:
    spoken = _in_conversation(access, [found for found in evidence if not found.source_id])
    return [*spoken, *excerpts(access, [found for found in evidence if found.source_id])]


def _in_conversation(access: Access, evidence: list[Evidence]) -> list[Quoted]:
    """Whoever may not read transcripts gets the quotes alone."""
    quotes = [Quoted(found) for found in evidence]
    spoken = [(quote, quote.evidence.position) for quote in quotes if quote.evidence.position is not None]
    if not spoken or not access.allows(Right.TRANSCRIPTS):
        return quotes
    near = reduce(or_, (Q(session=q.evidence.session_id, position__range=(at - 1, at + 1)) for q, at in spoken))
    messages = {
        (m.session_id, m.position): m
        for m in Message.objects.filter(near, session__store=access.store, session__deleted_at=None).select_related(
            "session"
        )
    }
    for quote, at in spoken:
        before, quote.message, after = (messages.get((quote.evidence.session_id or "", at + n)) for n in (-1, 0, 1))
        quote.before, quote.after = ([m] if m and m.role != "system" else [] for m in (before, after))
        if quote.message and quote.evidence.quote in quote.message.content:
            lead, _, tail = quote.message.content.partition(quote.evidence.quote)
            quote.lead = "…" * (len(lead) > _AROUND) + lead[-_AROUND:]
            quote.tail = tail[:_AROUND] + "…" * (len(tail) > _AROUND)
    return quotes
