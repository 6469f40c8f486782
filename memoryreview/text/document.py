"""A text as lines, each under its headings."""

import re
from dataclasses import dataclass
from functools import cached_property

BOM = "\ufeff"
_LINE = re.compile(r"[^\n]*\n")
_ANY_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)")
_FIRST_ENDS_IN_CR = re.compile(r"[^\r\n]*+\r++(?!\n)")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_UNDERLINE = re.compile(r" {0,3}(=+|--+)[ \t]*$")
_FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})")
_PROSE = re.compile(r"(?![-*+] |\d+[.)] )[^\s#>|=`~-]")

Trail = tuple[str, ...]


def bare(line: str) -> str:
    return line.removesuffix("\n").removesuffix("\r")


def is_one_line(text: str) -> bool:
    """With its ending."""
    return bool(_LINE.fullmatch(text) or _ANY_LINE.fullmatch(text))


def _has_cr_lines(text: str) -> bool:
    """A carriage return alone ends lines only in a file whose first line ends so. Elsewhere it is a stray character."""
    return "\r" in text and _FIRST_ENDS_IN_CR.match(text) is not None


def with_lf(text: str) -> str:
    """The same lines, each ending in a line feed."""
    plain = text.replace("\r\n", "\n")
    return plain.replace("\r", "\n") if _has_cr_lines(text) else plain


def line_at(text: str, offset: int) -> int:
    """Counted from 0."""
    return with_lf(text[:offset]).count("\n")


def bare_lines(text: str) -> list[str]:
    """What `Document.bare_lines` gives, several times faster, for where nothing else is needed."""
    lines = with_lf(text.removeprefix(BOM)).split("\n")
    return lines if lines[-1] else lines[:-1]


@dataclass(frozen=True)
class Document:
    """Every line ends in a newline and the first has no byte order mark, so that edits need no special cases."""

    lines: tuple[str, ...]
    bom: bool = False
    open_end: bool = False
    """The last line's newline is not in the file."""

    @classmethod
    def parse(cls, text: str) -> "Document":
        body = text.removeprefix(BOM)
        if _has_cr_lines(body):
            open_end = not body.endswith(("\r", "\n"))
            return cls(tuple(_ANY_LINE.findall(body + "\r" * open_end)), text.startswith(BOM), open_end)
        open_end = bool(body) and not body.endswith("\n")
        if open_end:
            body += "\r\n" if body.endswith("\r") or "\r\n" in body else "\n"
        return cls(tuple(_LINE.findall(body)), text.startswith(BOM), open_end)

    @cached_property
    def text(self) -> str:
        body = "".join(self.lines)
        return BOM * self.bom + (bare(body) if self.open_end else body)

    @cached_property
    def bare_lines(self) -> tuple[str, ...]:
        return tuple(map(bare, self.lines))

    @property
    def newline(self) -> str:
        return self.lines[0][len(bare(self.lines[0])) :] if self.lines else "\n"

    @cached_property
    def body_start(self) -> int:
        """The first line after the front matter; 0 where there is none."""
        lines = self.bare_lines
        first = next((at for at, line in enumerate(lines) if line.strip()), None)
        if first is None or lines[first].rstrip() != "---":
            return 0
        return next((at + 1 for at in range(first + 1, len(lines)) if lines[at].rstrip() == "---"), 0)

    @cached_property
    def code_lines(self) -> frozenset[int]:
        """The lines of fenced code blocks, fences included."""
        inside, fence = set(), ""
        for at in range(self.body_start, len(self.lines)):
            mark = _FENCE.match(self.bare_lines[at])
            if fence or mark:
                inside.add(at)
            if mark and mark[1].startswith(fence):
                fence = "" if fence else mark[1]
        return frozenset(inside)

    @cached_property
    def headings(self) -> dict[int, tuple[int, str]]:
        """Level and title by line."""
        found, lines = {}, self.bare_lines
        for at in range(self.body_start, len(lines)):
            if at in self.code_lines:
                continue
            if heading := _HEADING.match(lines[at]):
                found[at] = (len(heading[1]), heading[2].rstrip())
            elif at > self.body_start and (rule := _UNDERLINE.match(lines[at])) and _PROSE.match(lines[at - 1]):
                found[at - 1] = (1 if "=" in rule[1] else 2, lines[at - 1].strip())
        return found

    @cached_property
    def trails(self) -> tuple[Trail, ...]:
        """For each line, the titles of the headings that it is under, outermost first. A heading is under itself."""
        trails: list[Trail] = []
        stack: list[tuple[int, str]] = []
        trail: Trail = ()
        for at in range(len(self.lines)):
            if heading := self.headings.get(at):
                stack = [outer for outer in stack if outer[0] < heading[0]] + [heading]
                trail = tuple(title for _, title in stack)
            trails.append(trail)
        return tuple(trails)
