"""Picks a document's exact terms, with the little around each that it cannot be read without."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import regex

from memoryreview.sources.sentences import (
    CLAUSE_NUMBER,
    Block,
    Form,
    Span,
    blocks,
    is_finished,
    is_next_clause,
    one_line,
    sentences_of,
)
from memoryreview.text.links import unlinked
from memoryreview.text.words import is_unspaced, shorten
from memoryreview.wiki.organisations import organisations
from memoryreview.wiki.terms import Language, is_exact, language_of

_TABLE_RULE = re.compile(r"[|: -]*-[|: -]*")
_ROW_NUMBER = re.compile(r"^\|\s*\d{1,2}(?:\.\d{1,2})*\.?\s*(?=\|[^|]*[^\W\d][^|]*(?:\||$))")
_SHORT_VALUE = re.compile(r"[^|\s]\s*\|\s*\w[\w/ ]{0,20}\|\Z")
_CELL = re.compile(r"[^|\s](?:[^|]*[^|\s])?")
_POINTS_BACK = re.compile(r"(?:It|They|(?:This|That|These) (?:is|are|must|shall|will|may))\b")
_RUN_IN = re.compile(r"\*\*[^*]{1,60}(?:[.:]\*\*|\*\*[.:])|[^\s\d]+(?: [^\s\d]+){0,3}\.")
_PERSON = r"\p{Lu}[\p{L}'’.-]*(?: (?:\p{Ll}{2,3} )?\p{Lu}[\p{L}'’.-]*){1,4}"
# "Tenant: Ana Silva", among the particulars at the top.
_NAMED_FIELD = regex.compile(rf"\p{{L}}[\p{{L}} ]{{1,30}}: {_PERSON}")
_BETWEEN = regex.compile(rf"\b(?i:between|zwischen|entre|tussen|tra|между):? {_PERSON}")
_OPENING = 2000
_LONGEST_ROW = 1200


@dataclass(frozen=True)
class Text:
    """A source document, as a writer sees it."""

    id: str
    name: str
    text: str


@dataclass(frozen=True)
class Term:
    source: Text
    start: int
    end: int
    heading: str
    follows: bool = False
    """It is a table's row, and belongs right under the one before."""

    @property
    def words(self) -> str:
        return self.source.text[self.start : self.end]


class Extract:
    def __init__(self, source: Text, everything: bool = False) -> None:
        """With `everything`, each sentence and row counts as a term, for a model to choose from."""
        self._source, self._text, self._everything = source, source.text, everything
        self._blocks = blocks(source.text)
        self._language = language_of(source.text)
        self._named: set[str] = set()
        self._chosen: dict[Span, Term] = {}
        self._trail: list[tuple[int, str]] = []
        self._title = self._find_title()
        self.title = self._plain(self._title) if self._title else source.name
        self._read()
        if not self._chosen and (first := next((b for b in self._blocks if b.form is not Form.HEADING), None)):
            self._trail = []
            self._keep(self._term(next(sentences_of(self._text, first))))  # It at least says what the document is.
        self.terms = [self._chosen[span] for span in sorted(self._chosen)]

    def _find_title(self) -> Block | None:
        """The only heading of the top level, or else a first line that reads like one."""
        if len(top := [block for block in self._blocks if block.level == 1]) == 1 and top[0] in self._blocks[:8]:
            return top[0]
        first = next(iter(self._blocks), None)
        words = self._text[first.start : first.end] if first and first.form in (Form.HEADING, Form.PROSE) else ""
        is_prose = is_finished(words) or words.endswith(",") or CLAUSE_NUMBER.match(words)
        return first if 0 < len(words) <= 100 and not is_prose else None

    def _plain(self, block: Block) -> str:
        return shorten(unlinked(self._text[block.start : block.end]).replace("**", "").strip("#_ "), 120)

    def _read(self) -> None:
        table: list[Block] = []
        lead_in: Term | None = None
        clause: Block | None = None
        for block in self._blocks:
            if table and (block.form is not Form.ROW or self._text.count("\n", table[-1].end, block.start) > 1):
                self._table(table, lead_in)
                table, lead_in = [], None
            if block.form is Form.ROW:
                table.append(block)
            elif block.form is Form.HEADING:
                self._heading(block)
                lead_in = None
            else:
                if not (lead_in and clause and self._is_item(block) and not is_next_clause(self._text, clause, block)):
                    lead_in, clause = None, block
                lead_in = self._paragraph(block, lead_in)
        self._table(table, lead_in)

    def _is_item(self, block: Block) -> bool:
        """A numbered clause is an item in form only: it does not finish a sentence that an earlier one began."""
        is_clause = re.match(r"\d+\.\d", self._text[block.start : block.start + 5])
        return (block.form is Form.ITEM and not is_clause) or self._text[block.start : block.start + 1].islower()

    def _heading(self, block: Block) -> None:
        words = self._text[block.start : block.end]
        is_term = self._is_term(words, block.start)
        if block is not self._title and (block.level or not is_term):
            level = block.level or 7
            self._trail = [*(outer for outer in self._trail if outer[0] < level), (level, self._plain(block))]
        if is_term and block is not self._title:
            self._keep(self._term((block.start, block.end)))

    def _paragraph(self, block: Block, lead_in: Term | None) -> Term | None:
        """Returns the sentence that the next item would finish."""
        spans = list(sentences_of(self._text, block))
        language = language_of(self._text[block.start : block.end], self._language)
        if not lead_in:
            self._trail = [outer for outer in self._trail if outer[0] < 8]
            if len(spans) > 1 and (label := self._label(spans[0])):
                # "2. Grant" follows "1. Definitions", and is not under it.
                self._trail = [*(outer for outer in self._trail if outer[0] < 7 or not label[0].isdigit()), (8, label)]
                del spans[0]
        terms = [self._term(span) for span in spans]
        finishes_term = bool(lead_in and is_exact(one_line(lead_in.words), language))
        for at, term in enumerate(terms):
            words = one_line(term.words)
            if self._everything or self._is_term(words, term.start, language) or (finishes_term and not at):
                self._keep(lead_in, terms[at - 1] if at and _POINTS_BACK.match(words) else None, term)
        opens_list = terms and terms[-1].words.rstrip("*_").endswith((":", "：", "—"))
        return terms[-1] if opens_list else lead_in

    def _label(self, span: Span) -> str:
        """A heading that is run into its paragraph, as in "4. Term. This lease…"."""
        words = one_line(self._text[slice(*span)])
        number = CLAUSE_NUMBER.match(words)
        name = words[number.end() if number else 0 :]
        is_marked = number or name.startswith("**") or " " not in name
        if is_marked and _RUN_IN.fullmatch(name) and not is_unspaced(name) and not is_exact(words, self._language):
            return words.replace("**", "").rstrip(".:")
        return ""

    def _table(self, rows: list[Block], lead_in: Term | None) -> None:
        lines = [self._text[row.start : row.end] for row in rows]
        if any(len(line) > _LONGEST_ROW for line in lines):
            for cell in self._cells(rows):  # The table only lays out paragraphs.
                self._paragraph(cell, None)
            return
        is_numbered = bool(lines) and all(_ROW_NUMBER.match(line) for line in lines[2:]) and "1" in "".join(lines[2:3])
        kept = [
            at
            for at, line in enumerate(lines)
            if self._everything or self._is_term(_ROW_NUMBER.sub("", line) if is_numbered else line, rows[at].start)
        ]
        if kept:
            # Among prices, "Free" or "Waived" is one too.
            kept += [at for at, line in enumerate(lines) if _SHORT_VALUE.search(line[-40:]) and len(line) < 120]
            header = [0, 1] if len(lines) > 1 and _TABLE_RULE.fullmatch(lines[1]) else [0]
            spans = [(rows[at].start, rows[at].end) for at in sorted({*header, *kept})]
            self._keep(lead_in, *(self._term(span, follows=at > 0) for at, span in enumerate(spans)))

    def _cells(self, rows: list[Block]) -> Iterator[Block]:
        return (
            Block(Form.PROSE, *cell.span()) for row in rows for cell in _CELL.finditer(self._text, row.start, row.end)
        )

    def _is_term(self, words: str, start: int, language: Language | None = None) -> bool:
        plain = words.replace("**", "")
        is_particular = start < _OPENING and (_NAMED_FIELD.fullmatch(plain) or _BETWEEN.search(plain))
        return self._names_party(words, start) or bool(is_particular) or is_exact(words, language or self._language)

    def _names_party(self, words: str, start: int) -> bool:
        """Who "the Tenant" is counts as a term, where the document's opening first says it."""
        new = organisations(words).keys() - self._named if start < _OPENING else set()
        self._named |= new
        return bool(new)

    def _term(self, span: Span, follows: bool = False) -> Term:
        return Term(self._source, *span, " › ".join(title for _, title in self._trail[-2:]), follows)

    def _keep(self, *terms: Term | None) -> None:
        for term in filter(None, terms):
            self._chosen.setdefault((term.start, term.end), term)
