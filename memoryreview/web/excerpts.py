"""Sets quotes in the source documents that they came from. Quotes that stand close together share one excerpt."""

from dataclasses import dataclass, field

from memoryreview.review.records import Evidence
from memoryreview.sources.library import visible_sources
from memoryreview.stores.access import Access, Right

_AROUND = 160


@dataclass
class Excerpt:
    evidence: Evidence
    """Its first quote."""
    pieces: list[tuple[str, bool]] = field(default_factory=list)
    """Text, and whether it is quoted."""
    offset: int | None = None
    """Where the first quote stands now, for whoever may read the document."""
    is_gone: bool = False

    @property
    def length(self) -> int:
        return len(self.evidence.quote)


def excerpts(access: Access, evidence: list[Evidence]) -> list[Excerpt]:
    """Whoever may not read sources gets the quotes alone."""
    if not evidence:
        return []
    texts = dict(
        visible_sources(access).filter(id__in={found.source_id for found in evidence}).values_list("id", "text")
    )
    runs: list[list[tuple[int, Evidence]]] = []
    for found in evidence:
        text = texts.get(found.source_id or "", "")
        at = found.offset if text.startswith(found.quote, found.offset) else text.find(found.quote)
        last_at, last = runs[-1][-1] if runs else (-1, found)
        if last_at >= 0 and last.source_id == found.source_id and 0 <= at - last_at - len(last.quote) <= 2 * _AROUND:
            runs[-1].append((at, found))
        else:
            runs.append([(at, found)])
    return [_excerpt(run, texts.get(run[0][1].source_id or "", ""), access.allows(Right.TRANSCRIPTS)) for run in runs]


def _excerpt(run: list[tuple[int, Evidence]], text: str, may_read: bool) -> Excerpt:
    start, first = run[0]
    if start < 0:
        return Excerpt(first, [(first.quote, True)], is_gone=may_read)
    lead = text[max(start - _AROUND, 0) : start]
    pieces, end = [("…" + lead.split(" ", 1)[-1] if start > _AROUND else lead, False)], start
    for at, found in run:
        pieces += [(text[end:at], False), (found.quote, True)]
        end = at + len(found.quote)
    tail = text[end : end + _AROUND]
    pieces.append((tail.rsplit(" ", 1)[0] + "…" if end + _AROUND < len(text) else tail.rstrip(), False))
    return Excerpt(first, [(words.replace("\n\n", "\n"), is_quoted) for words, is_quoted in pieces], start)
