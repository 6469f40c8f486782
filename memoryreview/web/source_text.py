"""A source's text in pages, exactly as it is quoted from, with one passage marked."""

from bisect import bisect_right
from itertools import pairwise

from django.core.paginator import Page, Paginator

_SHEET = 40_000


def sheet_of(text: str, number: str | None, at: int, length: int) -> "Page[tuple[str, str, str]]":
    """A page of one item: the text before the passage, the passage, and the text after it."""
    cuts = [0]
    while len(text) - cuts[-1] > _SHEET:
        limit = cuts[-1] + _SHEET
        cuts.append(text.rfind("\n", limit - _SHEET // 2, limit) + 1 or limit)
    sheets = []
    for start, end in pairwise([*cuts, len(text)]):
        first, last = (min(max(place, start), end) for place in (at, at + length))
        sheets.append((text[start:first], text[first:last], text[last:end]))
    return Paginator(sheets, 1).get_page(number or bisect_right(cuts, at))
