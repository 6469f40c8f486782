"""A file's standings as marks in its margin, each leading to its reason."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it.token import Token

from memoryreview.review.models import Proposal
from memoryreview.review.queue import visible_proposals
from memoryreview.stores.access import Access
from memoryreview.text.diff import Row
from memoryreview.trust.rating import Rated
from memoryreview.trust.results import Quoted, quoted
from memoryreview.trust.standings import WEAKNESS
from memoryreview.web.tags import diff_rows

Marks = Mapping[int, str]
"""HTML, by line."""


@dataclass
class Reason:
    """Why some passages, which share one history, stand as they do."""

    number: int
    rated: Rated
    quotes: list[Quoted]
    proposal: Proposal | None
    dispute: Proposal | None
    """These two are None where the reader may not see them."""
    passages: list[Rated] = field(default_factory=list)

    @property
    def lines(self) -> str:
        """Neighbouring passages as one range."""
        spans: list[list[int]] = []
        for unit in (rated.unit for rated in self.passages):
            if spans and not any(line.strip() for line in unit.document.bare_lines[spans[-1][1] : unit.start]):
                spans[-1][1] = unit.end
            else:
                spans.append([unit.start + 1, unit.end])
        shown = ", ".join(f"{first}–{last}" if first < last else str(first) for first, last in spans[:6])
        return f"Line{'s' * (not shown.isdigit())} {shown}{' and more' * (len(spans) > 6)}"


def reasons(access: Access, passages: Sequence[Rated]) -> list[Reason]:
    """The weakest first."""
    mentioned = {proposal.id for rated in passages for proposal in (rated.proposal, rated.disputed_by) if proposal}
    visible = visible_proposals(access).select_related("decision", "earlier_approval").in_bulk(mentioned)
    quotes = quoted(passages)
    found: dict[object, Reason] = {}
    for r in sorted(passages, key=lambda rated: -WEAKNESS[rated.standing]):
        spans = tuple(r.finding.spans) if r.finding else ()
        history = (r.standing, r.origin, r.proposal, r.evidence, spans, r.checked_at, r.disputed_by, r.due_at)
        if history not in found:
            landed, disputing = (visible.get(each.id) if each else None for each in (r.proposal, r.disputed_by))
            found[history] = Reason(len(found) + 1, r, [quotes[span] for span in spans], landed, disputing)
        found[history].passages.append(r)
    return list(found.values())


def marks_of(explained: Sequence[Reason]) -> dict[int, str]:
    link = '<a class="margin standing {0}" href="#why-{1}" title="{2}" aria-label="{2}" hx-boost="false"></a>'
    marks: dict[int, str] = {}
    for reason in explained:
        mark = format_html(link, reason.rated.standing.value, reason.number, reason.rated.standing.label)
        marks.update(dict.fromkeys((rated.unit.start for rated in reason.passages), mark))
    return marks


def marked_source(lines: Sequence[str], marks: Marks) -> SafeString:
    rows = [Row("same", at, at, [(False, line)]) for at, line in enumerate(lines, 1)]
    cuts = pairwise([*sorted({0, *marks}), len(rows)])
    return mark_safe("".join(marks.get(start, "") + diff_rows(rows[start:end]) for start, end in cuts))


def mark_tokens(tokens: Sequence[Token], marks: Marks, first_line: int) -> None:
    """Puts each mark where its line begins in the parsed note."""
    waiting = dict(marks)

    def mark(line: int) -> Iterator[Token]:
        if html := waiting.pop(first_line + line, ""):
            yield Token("html_inline", "", 0, content=html)

    for block in tokens:
        if block.map and block.type == "inline":
            line, in_link = block.map[0], 0
            children = list(mark(line))
            for child in block.children or ():
                children.append(child)
                in_link += (child.type == "link_open") - (child.type == "link_close")
                if child.type in ("softbreak", "hardbreak"):
                    line += 1
                    children += () if in_link else mark(line)
            block.children = children
        elif block.map and block.type in ("fence", "code_block"):
            marks_here = "".join(token.content for line in range(*block.map) for token in mark(line))
            block.type, block.content = (
                "html_block",
                marks_here + format_html("<pre><code>{}</code></pre>", block.content),
            )
