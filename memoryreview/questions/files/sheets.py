"""Questions in CSV, as spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, pairwise

from memoryreview.errors import Invalid
from memoryreview.questions.files.entries import ANSWER_NAMES, FACT_NAMES, QUESTION_NAMES, Entry
from memoryreview.text.passages import MARKER

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 50
_DECLARED = re.compile(r'\s*"?sep=(.)"?[,;\t]*(?=\n)', re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r'="(.*)"|\'([-+=@\d][^\']*)', re.DOTALL)
_SPREADSHEET_ERROR = re.compile(r"#(?:NAME\?|REF!|VALUE!|DIV/0!|N/A|ERROR!)")
_REWRITTEN = re.compile(r"\d\d?/\d\d?/\d{2,4}|\d\d?\.\d\d\.\d{4}|\d\d?-\w{3}-\d\d|\d[.,]\d+E\+\d+")
_BETWEEN_FACTS = re.compile(r";|\|")
_ASKS = ("?", "？")
# A column such as "Question ID" or "Fact source" is about the questions or facts, and holds neither.
_ABOUT = {"id", "no", "nr", "number", "type", "category", "source", "count", "note", "notes", "date", "status"}
_MAX_NAME_WORDS = 8

Row = tuple[int, list[str]]
"""The line on which it starts, and its cells."""


@dataclass(frozen=True)
class _Layout:
    delimiter: str
    header: Row | None
    question: int
    facts: Sequence[int]


def read_sheet(text: str, notes: list[str]) -> Iterator[Entry]:
    declared = _DECLARED.match(text)
    text = "\n" * declared[0].count("\n") + text[declared.end() :] if declared else text
    layout = _layout(text, declared[1] if declared and declared[1] != '"' else _DELIMITERS)
    start, names = layout.header or (0, [])
    rows = [(line, cells) for line, cells in _rows(text, layout.delimiter, max(start - 1, 0)) if cells != names]
    if unused := [name for at, name in enumerate(names) if name and at not in (layout.question, *layout.facts)]:
        notes.append(f"Columns that were not read: {', '.join(unused)}.")
    table = [(line, "".join(cells[layout.question :][:1]), _fact_cells(layout, line, cells)) for line, cells in rows]
    table = [row for row in table if row[1] or row[2]]
    # Where a file has no other way to give several facts, its author will have put them in one cell.
    questions = [question for _, question, _ in table]
    packed = (
        len(layout.facts) == 1
        and "fact" not in _words("".join(names[layout.facts[0] :][:1]))
        and all(question and len(cells) < 2 and "\n" not in "".join(cells) for _, question, cells in table)
        and len(set(questions)) == len(questions)
    )
    if packed and any(_BETWEEN_FACTS.search(cell) for *_, cells in table for cell in cells):
        notes.append("A semicolon or | inside a cell was taken to stand between two facts.")
    if odd := next(((line, cell) for line, _, cells in table for cell in cells if _REWRITTEN.fullmatch(cell)), None):
        notes.append(
            f"Line {odd[0]}: “{odd[1]}” is looked for exactly so. If the spreadsheet rewrote a date or a long number, "
            "format the column as text and type it again."
        )
    above = ""
    for line, question, cells in table:
        # A merged cell is saved in its first row only.
        if not (above := question or above):
            raise Invalid(f"Line {line} has facts but no question.")
        yield Entry(above, [fact for cell in cells for fact in _facts(cell, packed)], line)


def _rows(text: str, delimiter: str, skip: int = 0, *, strict: bool = True) -> Iterator[Row]:
    lines = islice(io.StringIO(text), skip, None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = skip + 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line, [cell.strip() for cell in cells]
            line = skip + reader.line_num + 1
    except csv.Error as error:
        raise Invalid(f"Line {line} is not valid CSV ({error}). Look for a stray quotation mark.") from None


def _layout(text: str, delimiters: str) -> _Layout:
    """The delimiter is the one under which a row names both columns, and the rows below it have as many."""
    starts: dict[str, list[Row]] = {}
    for delimiter in delimiters:
        starts[delimiter] = []
        with suppress(Invalid):
            starts[delimiter].extend(islice(_rows(text, delimiter, strict=False), _HEADER_WITHIN))
    headed = [layout for delimiter, rows in starts.items() if (layout := _headed(delimiter, rows))]

    def fit(layout: _Layout) -> tuple[float, int]:
        start, names = layout.header or (0, [])
        widths = [len(cells) >= len(names) for line, cells in starts[layout.delimiter] if line > start]
        return sum(widths) / max(len(widths), 1), start

    if headed:
        return max(headed, key=fit)
    for delimiter, rows in starts.items():
        if rows and rows[0][1][0].endswith(_ASKS) and all(len(cells) > 1 for _, cells in rows):
            return _Layout(delimiter, None, 0, [1])
    raise Invalid(
        f"None of its first {_HEADER_WITHIN} rows names the columns. "
        "Add a row with “question” over the questions, and “facts” over the facts."
    )


def _headed(delimiter: str, rows: Sequence[Row]) -> _Layout | None:
    """A title such as "Questions, facts and figures" can pass for a header, so the last one before the data counts."""
    found = None
    for line, cells in rows:
        questions = _columns(cells, QUESTION_NAMES)
        facts = [at for at in _columns(cells, FACT_NAMES) or _columns(cells, ANSWER_NAMES) if at not in questions]
        is_plain = any(set(_words(cells[at])) <= QUESTION_NAMES for at in questions)
        if questions and facts and (is_plain or not found):
            if len(questions) > 1:
                names = " and ".join(f"“{cells[at]}”" for at in questions)
                raise Invalid(f"Line {line}: both {names} could hold the questions. Rename one.")
            found = _Layout(delimiter, (line, cells), questions[0], facts)
        elif found and sum(map(bool, cells)) > 1:
            break
    return found


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def _columns(cells: Sequence[str], names: set[str]) -> list[int]:
    def is_named(cell: str) -> bool:
        words = _words(cell)
        # A single letter is a name only by itself.
        named = any(word in names and (len(word) > 1 or len(words) == 1) for word in words)
        is_about = ("#" in cell and not re.search(r"\d", cell)) or _ABOUT.intersection(words)
        return named and len(words) <= _MAX_NAME_WORDS and not is_about and not cell.endswith(_ASKS)

    return [at for at, cell in enumerate(cells) if is_named(cell)]


def _fact_cells(layout: _Layout, line: int, cells: Sequence[str]) -> list[str]:
    """Facts may run on under columns without a name."""
    names = layout.header[1] if layout.header else []
    places = []
    for at, cell in enumerate(cells):
        if at in layout.facts or (at - 1 in places and not "".join(names[at : at + 1])):
            places.append(at)
        elif cell and at >= len(names) and at != layout.question:
            raise Invalid(f"Line {line} has more cells than the header. Quote any that holds a “{layout.delimiter}”.")
    if len(cells) > max(len(names), 2):
        for left, right in pairwise(cells):
            is_figure = layout.delimiter == "," and left[-1:].isdigit() and re.match(r"\d{3}(?!\d)", right)
            if is_figure or right.endswith(_ASKS):
                whole = f"{left}{layout.delimiter}{right}"
                raise Invalid(f"Line {line}: “{whole}” could be one cell or two. Quote it, or name each column.")
    if broken := next(filter(_SPREADSHEET_ERROR.fullmatch, (cells[at] for at in places)), None):
        raise Invalid(
            f"Line {line} holds the spreadsheet's error {broken}. Format the cell as text, and type it again."
        )
    return [cells[at] for at in places if cells[at]]


def _facts(cell: str, packed: bool) -> list[str]:
    if kept := _KEPT_AS_TEXT.fullmatch(cell):
        cell = kept[1] or kept[2] or ""
    return fact_lines("\n".join(_BETWEEN_FACTS.split(cell)) if packed else cell)


def fact_lines(text: str) -> list[str]:
    """One fact to a line, without the marks of a list. "1. März" keeps its figure unless a "2." follows."""
    lines = [line for line in text.splitlines() if line.strip()]
    marks = [MARKER.match(line) for line in lines]
    counts = len(lines) > 1 and [mark and mark["number"] for mark in marks] == [str(n + 1) for n in range(len(lines))]
    return [
        line[mark.end() :] if mark and (counts or not mark["number"]) else line
        for line, mark in zip(lines, marks, strict=True)
    ]
