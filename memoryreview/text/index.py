"""The index, MEMORY.md: its entries, and how much of it an agent loads."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from memoryreview.text.document import Document
from memoryreview.text.links import links

_LEAD = re.compile(r"\s*(?:[-*+•]|\d+[.)]|\|)?\s*\**")
_SEPARATOR = re.compile(r"\**\s*[-—–:：|]*\s*")


class Budget(NamedTuple):
    """How much of the index an agent loads. The defaults are Claude Code's."""

    lines: int = 200
    units: int = 25_000


USUAL_BUDGET = Budget()


@dataclass(frozen=True, slots=True)
class Entry:
    """A line that starts with a link, in its parts: `- `, `[label](target)`, ` — `, the hook."""

    line: int
    lead: str
    label: str
    target: str
    separator: str
    hook: str


def entries(document: Document) -> list[Entry]:
    found = []
    for link in links(document):
        line = document.bare_lines[link.line]
        lead, rest = line[: link.span[0]], line[link.span[1] :]
        if _LEAD.fullmatch(lead) and (separator := _SEPARATOR.match(rest)):
            found.append(Entry(link.line, lead, link.label, link.target, separator[0], rest[separator.end() :]))
    return found


def units(lines: Iterable[str]) -> int:
    """The size of bare lines as Claude Code measures it: UTF-16 code units, and one for each line end."""
    return sum(len(line.encode("utf-16-le", "replace")) // 2 + 1 for line in lines)


def loaded_end(document: Document, budget: Budget = USUAL_BUDGET) -> int:
    """The first line that an agent does not load, or the number of lines where it loads them all."""
    used = 0
    for count, line in enumerate(document.bare_lines[document.body_start :]):
        used += units([line])
        if count == budget.lines or used > budget.units:
            return document.body_start + count
    return len(document.lines)
