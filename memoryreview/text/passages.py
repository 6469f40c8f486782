"""A note as passages: the paragraphs, list items, table rows and code blocks that can stand or go as a whole."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from memoryreview.text.document import Document

MARKER = re.compile(r"\s*(?:[-*+•]|(?P<number>\d{1,3})[.)])\s+")
_SEPARATOR = re.compile(r"[-*_=|: ]{3,}|§|")
_LABEL = re.compile(r"\*\*[^*]{1,30}(?:[:：]\*\*|\*\*[:：])|(?:Why|How to apply):")
_CLOSED = (".", "!", "?", "。", "！", "？", ":", "：")


class Form(Enum):
    PROSE = auto()
    BULLET = auto()
    STEP = auto()
    ROW = auto()
    VERBATIM = auto()
    """Code, comments and block quotes."""


@dataclass(slots=True, eq=False)
class Passage:
    form: Form
    start: int
    end: int
    text: str
    """Its lines, without the list marker."""
    section: int
    """The line of the heading above it, or -1."""
    parent: "Passage | None" = None
    """What it makes no sense without: an outer bullet, a lead-in, a table's header, the rule that a "Why:" explains."""
    has_children: bool = False


def passages(document: Document) -> list[Passage]:
    found = _blocks(document)
    for at, passage in enumerate(found):
        if at and found[at - 1].section == passage.section and (parent := _parent(document, passage, found[at - 1])):
            passage.parent, parent.has_children = parent, True
    return found


def _blocks(document: Document) -> list[Passage]:
    found: list[Passage] = []
    section, in_comment = -1, False
    for at in range(document.body_start, len(document.lines)):
        line = document.bare_lines[at]
        stripped = line.lstrip()
        last = found[-1] if found and found[-1].end == at else None
        if in_comment or at in document.code_lines or stripped.startswith((">", "<!--")):
            in_comment = (in_comment or stripped.startswith("<!--")) and "-->" not in line
            form, continues = Form.VERBATIM, last is not None and last.form is Form.VERBATIM
        elif at in document.headings:
            section = at
            continue
        elif _SEPARATOR.fullmatch(stripped.rstrip()):
            continue
        elif marker := MARKER.match(line):
            form, continues, line = Form.STEP if marker["number"] else Form.BULLET, False, line[marker.end() :]
        elif stripped.startswith("|"):
            form, continues = Form.ROW, False
        else:
            form, continues = Form.PROSE, last is not None and _wraps(last, line)
        if last and continues:
            last.end, last.text = at + 1, f"{last.text}\n{line}"
        else:
            found.append(Passage(form, at, at + 1, line, section))
    return found


def _wraps(above: Passage, line: str) -> bool:
    """Agents often write one fact a line with no blank between, so a line only continues an unfinished one."""
    if above.form in (Form.ROW, Form.VERBATIM) or _LABEL.match(line.lstrip()):
        return False
    return line[0].isspace() or not above.text.rstrip("*_ ").endswith(_CLOSED)


def _parent(document: Document, passage: Passage, above: Passage) -> Passage | None:
    def indent(of: Passage) -> int:
        line = document.bare_lines[of.start]
        return len(line) - len(line.lstrip())

    if passage.form is Form.ROW and above.form is Form.ROW:
        return above.parent if above.parent and above.parent.form is Form.ROW else above
    if passage.form is Form.VERBATIM or above.text.rstrip("*_ ").endswith((":", "：")):
        is_sibling = passage.form is above.form is not Form.PROSE and indent(passage) <= indent(above)
        if not is_sibling:
            return above
    explains = passage.form is Form.PROSE and _LABEL.match(passage.text)
    outer: Passage | None = above
    while outer:
        leads_list = outer.has_children and outer.form is Form.PROSE and passage.form in (Form.BULLET, Form.STEP)
        if indent(outer) < indent(passage) or leads_list or (explains and not outer.parent):
            return outer
        outer = outer.parent
    return None
