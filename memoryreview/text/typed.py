from dataclasses import replace

from memoryreview.text.document import BOM, Document
from memoryreview.text.patch import pairing


def as_edited(before: str, typed: str) -> str:
    """A browser rewrites every line ending in a text box. This gives the file its own back, and its byte order mark."""
    old, new = Document.parse(before), Document.parse(typed.removeprefix(BOM))
    kept = pairing(new.bare_lines, old.bare_lines)
    lines = tuple(old.lines[kept[at]] if at in kept else line + old.newline for at, line in enumerate(new.bare_lines))
    return replace(new, lines=lines, bom=old.bom).text
