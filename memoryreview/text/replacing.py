"""The edits that agents ask for by quoting text or naming a line. A file keeps its own line endings."""

import re
from dataclasses import replace
from itertools import islice

from memoryreview.errors import Invalid
from memoryreview.text.document import Document, line_at

_MATCHES_NAMED = 20


def replace_once(text: str, old: str, new: str, path: str) -> tuple[str, int]:
    """The new text, and the line (from 0) where the change begins. `old` must stand in exactly one place."""
    if not old:
        raise Invalid("No replacement was performed, old_str is empty.")
    # A model does not see carriage returns, so it cannot quote them.
    newline = "\r\n" if "\r\n" in text else Document.parse(text).newline
    if newline != "\n" and _ending_in(newline, old) in text:
        old, new = _ending_in(newline, old), _ending_in(newline, new)
    start = text.find(old)
    if start < 0:
        raise Invalid(f"No replacement was performed, old_str `{old}` did not appear verbatim in {path}.")
    if text.find(old, start + 1) >= 0:
        matches = islice(re.finditer(f"(?={re.escape(old)})", text), _MATCHES_NAMED)
        lines = ", ".join(dict.fromkeys(str(line_at(text, match.start()) + 1) for match in matches))
        raise Invalid(
            f"No replacement was performed. Multiple occurrences of old_str `{old}` in lines: {lines}. "
            "Please ensure it is unique"
        )
    return text[:start] + new + text[start + len(old) :], line_at(text, start)


def insert_after(text: str, line: int, added: str) -> str:
    """Lines count from 1, so 0 is the top."""
    document = Document.parse(text)
    lines = document.lines
    if not 0 <= line <= len(lines):
        raise Invalid(f"Invalid `insert_line` parameter: {line}. It should be within the range [0, {len(lines)}].")
    added = added.removesuffix("\n") + "\n"
    added = added if document.newline == "\n" else _ending_in(document.newline, added)
    return replace(document, lines=(*lines[:line], added, *lines[line:]), open_end=False).text


def _ending_in(newline: str, text: str) -> str:
    return text.replace("\r\n", "\n").replace("\n", newline)
