"""A PDF holds lines and pages, not paragraphs. This joins the sentences that their ends have cut."""

import re
from collections import Counter

from memoryreview.text.words import is_unspaced

_PAGE_NUMBER = re.compile(
    r"(?:[^\W\d]+\.? )?\d{1,4} ?(?:/|[^\W\d]{2,3}) ?\d{1,4}|(?i:page|seite|página) \d+|[-– ]*\d{1,3}[-– ]*"
)
_FINISHED = re.compile(r"(?:[.!?:;。！？：；|][\"'”’»)\]*_]*|; (?:and|or))\Z")
_OWN_BLOCK = re.compile(r"[#|>`]|[-*+•] |\(?(?:\d{1,2}|[a-z]|[ivx]+)[.)] |\d{1,2}(?:\.\d{1,2})+\.? [A-Z]")
_FULL_LINE = 45
_RUNNING = 3


def mended(text: str) -> str:
    blocks = [block for block in re.split(r"\n{2,}", text.strip()) if not _PAGE_NUMBER.fullmatch(block.strip())]
    counts = Counter(blocks)
    joined: list[list[str]] = []
    for block in blocks:
        is_open = bool(joined) and _is_open(joined[-1][-1], block)
        if is_open and counts[block] >= _RUNNING and len(block) < 100 and not _FINISHED.search(block):
            continue  # A running header, in the middle of a sentence.
        if is_open and not _OWN_BLOCK.match(block):
            joined[-1][-1] += _glue(joined[-1][-1], block)
            joined[-1].append(block)
        else:
            joined.append([block])
    return "\n\n".join(map("".join, joined)) + "\n"


def _is_open(before: str, after: str) -> bool:
    line = before.rpartition("\n")[2]
    if line.startswith(("#", "`")) or _FINISHED.search(line[-12:]):
        return False
    return after[:1].islower() or len(line) >= _FULL_LINE // (1 + is_unspaced(line))


def _glue(before: str, after: str) -> str:
    return "" if re.search(r"\w-\Z", before[-2:]) or is_unspaced(before[-1:] + after[:1]) else " "
