"""Cuts a passage into the statements that can go one by one: sentences, and clauses that stand on their own."""

import re
from collections.abc import Collection
from itertools import groupby
from typing import NamedTuple

from memoryreview.dreams.local.tidying.calendar import mentions, prose
from memoryreview.dreams.local.tidying.lexicon import Lexicon
from memoryreview.text.words import sentence_spans

_CLOSING = re.compile(r"[.!。！]*\Z")
_BRACKETED = re.compile(r"[(（][^()（）]*[)）]")


class Piece(NamedTuple):
    start: int
    end: int
    text: str
    sentence: tuple[int, int]


def pieces(text: str, lexicon: Lexicon) -> list[Piece]:
    plain = _BRACKETED.sub(lambda aside: "_" * len(aside[0]), prose(text))
    for each in mentions(plain, lexicon):  # The stop in "30. November" ends nothing.
        plain = plain[: each.start] + "_" * (each.end - each.start) + plain[each.end :]
    found = []
    for start, end in sentence_spans(plain):
        cuts = [at for cut in lexicon.cues["joint"].finditer(plain, start, end) for at in cut.span()]
        bounds = [start, *cuts, start + len(_CLOSING.sub("", plain[start:end]))]
        for left, right in zip(bounds[::2], bounds[1::2], strict=True):
            if words := text[left:right].strip():
                at = text.index(words, left)
                found.append(Piece(at, at + len(words), words, (start, end)))
    return found


def without(text: str, parts: list[Piece], gone: Collection[Piece]) -> str | None:
    """What is left, still in whole sentences. None where that would cut through emphasis."""
    left, last_end = "", 0
    for (start, end), group in groupby(parts, lambda piece: piece.sentence):
        members = list(group)
        starts = dict(zip(members[1:], (piece.end for piece in members), strict=False))
        if kept := [piece for piece in members if piece not in gone]:
            opening = kept[0].text
            if kept[0] is not members[0] and re.match(r"[^\W\d_]+\s", opening) and not members[0].text[0].islower():
                opening = opening[0].upper() + opening[1:] if opening.split()[0].islower() else opening
            rest = "".join(text[starts[piece] : piece.end] for piece in kept[1:])
            left += text[last_end:start] * bool(left) + opening + rest + text[members[-1].end : end]
        last_end = end
    return left if left.count("**") % 2 == text.count("**") % 2 else None
