"""Which version brought in each line of a file."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from memoryreview.text.document import Document
from memoryreview.text.patch import pairing

V = TypeVar("V")


def line_origins(newest_first: Iterable[V], text_of: Callable[[V], str]) -> list[V]:
    """For each line of the newest version, the oldest version through which it runs unbroken."""
    versions = iter(newest_first)
    later = next(versions)
    lines = Document.parse(text_of(later)).bare_lines
    origins = [later] * len(lines)
    followed = {at: at for at in range(len(lines))}
    while followed and (earlier := next(versions, None)) is not None:
        earlier_lines = Document.parse(text_of(earlier)).bare_lines
        back = pairing(lines, earlier_lines)
        followed = {line: back[at] for line, at in followed.items() if at in back}
        for line in followed:
            origins[line] = earlier
        lines = earlier_lines
    return origins
