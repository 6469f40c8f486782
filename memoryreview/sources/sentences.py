"""A document as blocks and sentences, each a span of its text. Where a break is in doubt, there is none."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from memoryreview.text.document import Document
from memoryreview.text.words import is_unspaced, sentence_spans

Span = tuple[int, int]

CLAUSE_NUMBER = re.compile(
    r"(?:\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{1,5}|[IVX]{1,5})[.)]|\d{1,2}(?:\.\d{1,2})+\.?(?=\s+[*_\"“(]*[A-ZÀ-ÞА-Я])|§\s?\d+\.?)\s+"
    r"|[(（][\d一二三四五六七八九十]{1,3}[)）]|[\d一二三四五六七八九十]{1,3}[、．](?!\d)|\d{1,2}(?:\.\d{1,2})*\.?\s+(?=[一-鿿ぁ-ヺ])"
)
BULLET = re.compile(r"[-*+•·▪◦●–\uf0b7]\s+(?:\[[ xX]\]\s+)?")
_PLAIN_NUMBER = re.compile(r"(\d{1,3})([.)])\s")
_INDENT = re.compile(r"(?:\s|>(?=\s|$))*")
_RULE = re.compile(r"[-*_=~+: ]{3,}|`{3}.*|~{3}.*|<!--.*-->")
_FINISHED = re.compile(r"(?:[.!?:;。！？：；][\"'”’»)\]*_]*|[;,] (?:and|or|und|oder|et|ou|y|o))\Z")
FIELD = re.compile(r"[*_]*[^\W\d][\w /'’-]{0,30}[*_]*[:：][*_]*\s")
_ABBREVIATED = re.compile(
    r"\b(?:Inc|Ltd|Corp|Co|Pty|Bros|Jr|Ave|Rd|Blvd|Nos?|Art|Sec|Abs|Ziff|Mio|Mrd|Tsd|Rs|Fr|Sfr|zzgl|inkl|ggf|gem|vgl|"
    r"max|min|excl|resp|para|art|núm|руб|тыс|млн|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|O[ck]t|Nov|De[cz])\.\Z"
)
_ORDINAL_DAY = re.compile(r"\b(?:am|vom|zum|ab|bis|dem|den|des|der|im|und|jeden)\s+\d{1,2}\.\Z", re.IGNORECASE)
_FULL_LINE = 45
_LONGEST_HEADING = 80
_LONGEST_SENTENCE = 4000


class Form(Enum):
    HEADING = auto()
    PROSE = auto()
    ITEM = auto()
    ROW = auto()


@dataclass(slots=True)
class Block:
    form: Form
    start: int
    end: int
    level: int = 0
    """A heading's. It is 0 for one that only looks like a heading."""


def one_line(words: str) -> str:
    """Line breaks and the space around them become one space. That is all the change that a quote undergoes."""
    first, *rest = words.strip().splitlines() or [""]
    return " ".join(filter(None, [first.strip(), *(line[_indent(line) :].rstrip() for line in rest)]))


def is_finished(line: str) -> bool:
    return bool(_FINISHED.search(line[-12:]))


def _indent(line: str) -> int:
    found = _INDENT.match(line)
    return found.end() if found else 0


def blocks(text: str) -> list[Block]:
    document = Document.parse(text.replace("\xa0", " "))
    found: list[Block] = []
    offset, before, gap = 0, "", True
    for at, raw in enumerate(document.lines):
        start, offset = offset + _indent(raw), offset + len(raw)
        line = raw[_indent(raw) :].rstrip()
        if not line or _RULE.fullmatch(line):
            gap = True
            continue
        end, last = start + len(line), found[-1] if found else None
        if at in document.headings and at >= document.body_start:
            level, title = document.headings[at]
            found.append(Block(Form.HEADING, start + max(line.rfind(title), 0), end, level))
        elif line.startswith("|") or line.count("\t") + line.count(" | ") > 1:
            found.append(Block(Form.ROW, start, end))
        elif bullet := BULLET.match(line):
            found.append(Block(Form.ITEM, start + bullet.end(), end))
        elif last and last.form in (Form.PROSE, Form.ITEM) and _continues(text, last, before, line, gap):
            last.end = end
        else:
            found.append(Block(Form.ITEM if CLAUSE_NUMBER.match(line) else Form.PROSE, start, end))
        before, gap = line, False
    # What stands right under "Delivery:" is its value.
    values = {b.start for a, b in pairwise(found) if text[a.end - 1] in ":：" and text.count("\n", a.end, b.start) < 2}
    for block, following in pairwise(found):
        is_open = block.form is Form.ITEM or (block.form is Form.PROSE and block.start not in values)
        if is_open and _looks_like_heading(text, block, following):
            block.form = Form.HEADING
    return found


def _continues(text: str, last: Block, before: str, line: str, gap: bool) -> bool:
    is_closed = is_finished(before)
    is_full = len(before) >= _FULL_LINE // (1 + is_unspaced(before))
    if number := CLAUSE_NUMBER.match(line):
        # "(30) days" can begin a wrapped line.
        own = CLAUSE_NUMBER.match(text, last.start)
        return is_full and not (gap or is_closed or (own and _shape(own[0]) == _shape(number[0])))
    if line[0].islower():
        return not (gap and is_closed) and not (FIELD.match(line) and FIELD.match(before))
    return is_full and not gap and not (FIELD.match(line) and (is_closed or FIELD.match(before)))


def is_next_clause(text: str, clause: Block, block: Block) -> bool:
    """Clause 6 is no item of the list that clause 5 opened."""
    own, other = (_PLAIN_NUMBER.match(text, each.start) for each in (clause, block))
    outer, inner = (each.start - text.rfind("\n", 0, each.start) for each in (clause, block))
    return bool(own and other and int(other[1]) > int(own[1]) and own[2] == other[2] and inner <= outer)


def _shape(number: str) -> str:
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", number.strip()))


def _looks_like_heading(text: str, block: Block, following: Block) -> bool:
    if block.end - block.start > _LONGEST_HEADING:
        return False
    words = text[block.start : block.end]
    number = CLAUSE_NUMBER.match(words)
    name = words[number.end() if number else 0 :].strip("*_")
    if (block.form is Form.ITEM and not number) or not name or name[0].islower() or "\n" in words or FIELD.match(name):
        return False
    if name.endswith((".", "。")):
        return bool(number) and len(name.split()) <= 4 and not is_unspaced(name) and following.form is Form.PROSE
    is_sibling = block.form is following.form is Form.ITEM and following.end - following.start <= _LONGEST_HEADING
    return not name.endswith((",", ";", ":", "：", "!", "?")) and len(name.split()) <= 10 and not is_sibling


def sentences_of(text: str, block: Block) -> Iterator[Span]:
    words = text[block.start : block.end]
    number = CLAUSE_NUMBER.match(words)
    spans: list[list[int]] = []
    for start, end in sentence_spans(words):
        before = words[max(start - 24, 0) : start].rstrip()
        is_cut = words[start].islower() or before.endswith(("...", ". ."))
        if spans and (
            is_cut or _ABBREVIATED.search(before) or _ORDINAL_DAY.search(before) or (number and start <= number.end())
        ):
            spans[-1][1] = end
        else:
            spans.append([start, end])
    for start, end in spans:
        while end - start > _LONGEST_SENTENCE:
            limit = start + _LONGEST_SENTENCE
            cuts = (words.rfind(mark, limit - _LONGEST_SENTENCE // 2, limit) + 1 for mark in (";", ", ", " "))
            cut = next(filter(None, cuts), limit)
            yield block.start + start, block.start + cut
            start = cut
        yield block.start + start, block.start + end
