"""On a compiled page, a quote is backed by standing word for word in its document, and by nothing less."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from memoryreview import db
from memoryreview.review.records import Evidence, Speaker
from memoryreview.sources.sentences import one_line
from memoryreview.stores.models import Store
from memoryreview.text.compiled import page_key, quotes_on, sources_of
from memoryreview.text.document import Document
from memoryreview.trust.standings import Standing

if TYPE_CHECKING:
    from memoryreview.trust.rating import Rated


def back_quotes(store: Store, files: Iterable[Sequence["Rated"]]) -> None:
    """A proposal keeps only its first quotes as evidence, so the rest are looked up in the documents."""
    unproven: dict[str, list[tuple[Rated, list[str], Evidence]]] = defaultdict(list)
    for passages in files:
        if not passages or not page_key(page := passages[0].unit.document):
            continue
        names, kept = sources_of(page), dict[str, dict[str, Evidence]]()
        for rated in passages:
            if not (proposal := rated.proposal):
                continue
            if proposal.id not in kept:
                kept[proposal.id] = {one_line(f.quote): f for f in proposal.evidence if f.speaker == Speaker.DOCUMENT}
            if not (first := next(iter(kept[proposal.id].values()), None)):
                continue
            quotes = [quote for quote in quotes_on(rated.unit.text) if quote.strip("|-: ")]
            if quotes and all(quote in kept[proposal.id] for quote in quotes):
                _back(rated, kept[proposal.id][quotes[-1]])
            elif quotes:
                rated.standing, rated.evidence = Standing.REVIEWED, None
                for name in names:
                    unproven[name].append((rated, quotes, first))
            elif cited := sources_of(Document.parse(rated.unit.text)):
                # The line that names the document is as firm as the quotes from it.
                _back(rated, replace(first, quote=cited[0]))
    for chunk in db.chunks(list(unproven)):
        for name, text in store.sources.filter(name__in=chunk).values_list("name", "text").iterator(20):
            whole = one_line(text) + " "
            for rated, quotes, first in unproven[name]:
                # "$90" does not stand in "$900".
                if all(quote + " " * quote[-1].isdigit() in whole for quote in quotes):
                    _back(rated, replace(first, quote=quotes[-1]))


def _back(rated: "Rated", evidence: Evidence) -> None:
    rated.standing, rated.evidence = Standing.BACKED, evidence
