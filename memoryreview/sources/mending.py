"""A PDF holds lines and pages, not paragraphs. This joins the sentences that their ends have cut."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from memoryreview.sources.sentences import BULLET, CLAUSE_NUMBER, FIELD, is_finished
from memoryreview.text.words import is_unspaced

# PDFium puts one of these where a hyphen ended a line.
_BROKEN_WORD = re.compile(r"\b(\w*)[\x02\ufffe]\s*(\w*)")
_DANGLING = re.compile(r"(?:[,(/$€£]|\b(?:the|an?|of|to|and|or|in|on|at|by|is|are|be|for|with|within|than|from))\Z")
_PAGE_NUMBER = re.compile(
    r"\b(?:page|seite|p[áa]gina|стр\.?|p\.) (\d{1,4})\b|第 ?(\d{1,4}) ?页"
    r"|(?:^|[|•·–-] )(\d{1,4})(?: ?(?:/|of) ?\d{1,4})?[ –-]*$",
    re.IGNORECASE,
)
_EDGE = 3
# Capitals and long words end a full line early.
_FULL = 0.62
_USUAL_WIDTH = 90


def mended(pages: Sequence[str]) -> str:
    words = set(re.findall(r"\w+", " ".join(pages).lower()))

    def rejoined(broken: re.Match[str]) -> str:
        """The hyphen stays, as in "thirty-six", unless the document also has the word without it."""
        return broken[1] + "-" * ((broken[1] + broken[2]).lower() not in words) + broken[2]

    split = ([" ".join(line.split()) for line in _BROKEN_WORD.sub(rejoined, page).splitlines()] for page in pages)
    lines, running = _without_furniture([list(filter(None, page)) for page in split])
    lengths = sorted(map(len, lines))
    width = lengths[len(lengths) * 9 // 10] if len(lengths) > 2 else _USUAL_WIDTH
    pieces = []
    for before, line in zip(["", *lines], lines, strict=False):
        pieces += [_glue(before, line) if _continues(before, line, width) else "\n\n", line]
    return "\n\n".join(["".join(pieces), *running]).strip() + "\n"


def _without_furniture(pages: Sequence[list[str]]) -> tuple[list[str], list[str]]:
    """Takes out page numbers and running headers. The headers are returned, since one may hold a contract's number."""

    def is_edge(at: int, lines: list[str]) -> bool:
        return (at < _EDGE or at >= len(lines) - _EDGE) and len(lines[at]) < 150 and not is_finished(lines[at])

    edges = [[line for at, line in enumerate(lines) if is_edge(at, lines)] for lines in pages]
    counts = Counter(form for n, lines in enumerate(edges) for form in {f for line in lines for f in _forms(line, n)})
    often = max(2, len(pages) * 2 // 5)
    kept, running = [], dict[str, None]()
    for number, lines in enumerate(pages):
        for at, line in enumerate(lines):
            if not is_edge(at, lines) or all(counts[form] < often for form in _forms(line, number)):
                kept.append(line)
            elif counts[line] >= often and not kept:
                kept.append(line)  # It is the title too.
            elif counts[line] >= often:
                running[line] = None
    return kept, [line for line in running if line not in kept[:1]]


def _forms(line: str, page: int) -> Iterator[str]:
    """The line, and what it would be on every page if it held the page's number."""
    yield line
    for number in _PAGE_NUMBER.finditer(line):
        yield f"{line[: number.start()]}\0{int(number[number.lastindex or 0]) - page}\0{line[number.end() :]}"


def _continues(before: str, line: str, width: int) -> bool:
    is_full, is_open = len(before) >= _FULL * width, not is_finished(before)
    if not before or BULLET.match(line) or (FIELD.match(line) and (FIELD.match(before) or not is_open)):
        return False
    if is_open and _DANGLING.search(before[-8:]):
        return True
    if number := CLAUSE_NUMBER.match(line):
        return is_full and is_open and line[number.end() :][:1].islower() and not CLAUSE_NUMBER.match(before)
    if not is_open:
        return is_full and len(line) >= _FULL * width
    return is_full or line[0].islower()


def _glue(before: str, after: str) -> str:
    return "" if re.fullmatch(r"\w-", before[-2:]) or is_unspaced(before[-1] + after[0]) else " "
