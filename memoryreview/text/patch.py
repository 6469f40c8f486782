"""Exact line edits against one text."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Indel, Levenshtein

from memoryreview.text.document import Document

# Indel keeps one bit per pair of lines. Levenshtein pairs slightly fewer lines, in linear space.
_MAX_INDEL_PAIRS = 200_000_000


def matching_blocks(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int, int]]:
    """Runs of equal items as (start in old, start in new, length), closed by an empty run at both ends."""
    numbers: dict[Hashable, int] = {}
    a, b = ([numbers.setdefault(item, len(numbers)) for item in side] for side in (old, new))
    metric = Indel if len(a) * len(b) <= _MAX_INDEL_PAIRS else Levenshtein
    return [(block.a, block.b, block.size) for block in metric.editops(a, b).as_matching_blocks()]


def pairing(old: Sequence[Hashable], new: Sequence[Hashable]) -> dict[int, int]:
    """Where each surviving item of `old` stands in `new`."""
    return {a + step: b + step for a, b, size in matching_blocks(old, new) for step in range(size)}


@dataclass(frozen=True)
class Edit:
    """Replaces lines `start` up to `end`, counted from 0. With `start == end` it inserts before that line."""

    start: int
    end: int
    lines: tuple[str, ...] = ()
    """With their line endings."""

    @classmethod
    def of(cls, document: Document, start: int, end: int, lines: Iterable[str] = ()) -> "Edit":
        """Takes bare lines, and ends them as the document ends its own."""
        return cls(start, end, tuple(line + document.newline for line in lines))

    def collides(self, other: "Edit") -> bool:
        """Both take one line, or one inserts into the middle of what the other takes."""
        return self.start < other.end and other.start < self.end

    def includes(self, other: "Edit") -> bool:
        """To reword lines is not to delete them."""
        lines = iter(self.lines)
        within = self.start <= other.start and other.end <= self.end
        return within and bool(self.lines) == bool(other.lines) and all(line in lines for line in other.lines)


@dataclass(frozen=True)
class Patch:
    edits: tuple[Edit, ...] = ()
    bom: bool | None = None
    open_end: bool | None = None
    """These two are None where the patch leaves them as they are."""

    @classmethod
    def between(cls, before: str, after: str) -> "Patch":
        old, new = Document.parse(before), Document.parse(after)
        edits, old_at, new_at = [], 0, 0
        for a, b, size in matching_blocks(old.lines, new.lines):
            if (a, b) != (old_at, new_at):
                edits.append(Edit(old_at, a, new.lines[new_at:b]))
            old_at, new_at = a + size, b + size
        return cls(
            tuple(edits),
            None if old.bom == new.bom else new.bom,
            None if old.open_end == new.open_end else new.open_end,
        )

    def includes(self, other: "Patch") -> bool:
        """Of two patches of one text: this makes each of the other's edits, and maybe more."""
        return bool(other.edits) and all(any(own.includes(edit) for own in self.edits) for edit in other.edits)

    def __add__(self, later: "Patch") -> "Patch":
        return Patch(
            self.edits + later.edits,
            self.bom if later.bom is None else later.bom,
            self.open_end if later.open_end is None else later.open_end,
        )

    def ordered(self) -> list[Edit]:
        """From top to bottom. Insertions at one place keep their order, ahead of a replacement that starts there."""
        return sorted(self.edits, key=lambda edit: (edit.start, edit.end))

    def fits(self, document: Document) -> bool:
        bounds = [0, *(at for edit in self.ordered() for at in (edit.start, edit.end)), len(document.lines)]
        return bounds == sorted(bounds)

    def apply(self, document: Document) -> str:
        lines: list[str] = []
        at = 0
        for edit in self.ordered():
            lines += document.lines[at : edit.start] + edit.lines
            at = edit.end
        return Document(
            (*lines, *document.lines[at:]),
            document.bom if self.bom is None else self.bom,
            document.open_end if self.open_end is None else self.open_end,
        ).text
