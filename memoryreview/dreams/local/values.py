"""Swaps the days, times, amounts and addresses of a saved sentence for those that a person gave."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from memoryreview.dreams.local.language import Language
from memoryreview.dreams.local.vocabulary import Terms, ordered_terms, terms

_NUMBER = r"\d+(?:[.,]\d+)*"
_SHAPES = {
    "address": r"https?://[!-~]*[\w/]|[a-z0-9._+-]+@[a-z0-9.-]*[a-z]",
    "date": r"\d{4}-\d\d-\d\d",
    "time": r"\d\d?(?:[:.]\d\d)? ?[ap]m\b|\d\d?:\d\d",
    "money": rf"[$€£¥]{_NUMBER}k?",
    "percent": rf"{_NUMBER} ?%",
    "ordinal": r"\d+(?:st|nd|rd|th)\b",
    "number": rf"v?{_NUMBER}k?",
}
_PATTERNS = {
    kind: re.compile(rf"(?<![a-z0-9_./#])(?<![a-z]-)(?:{shape})(?![0-9_])", re.I) for kind, shape in _SHAPES.items()
}
_SIGN_OF_A_SHAPE = re.compile(r"[\d:@]")
_NAMED_KINDS = ("weekday", "month", "frequency", "number")
# "at 10" may replace "at 9:30", and "to 65" may replace "$50".
_BARE_NUMBER_FITS = ("time", "money", "percent")


@dataclass(frozen=True)
class Value:
    kind: str
    start: int
    end: int
    text: str
    """With its unit, if that is one of time or size."""
    neighbours: tuple[str, str]
    """The terms before and after it."""
    noun: str
    has_unit: bool
    is_range: bool
    bound: str
    """The "up to " or "at least " before it."""

    @property
    def key(self) -> Terms:
        return terms(re.sub(r"(?<=\d)(?=[^\W\d])|:00|\b0(?=\d)|[$€£¥%]", " ", self.text))


@lru_cache(maxsize=1024)
def values(text: str, language: Language) -> tuple[Value, ...]:
    """From left to right. "Monday and Thursday" and "9 to 17" are one value each."""
    spans: list[tuple[int, int, str]] = []
    shaped = _PATTERNS if _SIGN_OF_A_SHAPE.search(text) else {}
    for kind, pattern in [*shaped.items(), *((kind, language.cues[kind]) for kind in _NAMED_KINDS)]:
        for found in pattern.finditer(text):
            if all(found.end() <= start or end <= found.start() for start, end, _ in spans):
                spans.append((*found.span(), kind))
    joined: list[tuple[int, int, str]] = []
    for start, end, kind in sorted(spans):
        gap = text[joined[-1][1] : start].strip() if joined and joined[-1][2] == kind else "no"
        if gap in ("-", "–", ",", "/") or language.cues["range"].fullmatch(gap):
            start = joined.pop()[0]
        joined.append((start, end, kind))
    found_values = (_value(text, *span, span not in spans, language) for span in joined)
    # "The weekly backup" names a thing; "runs weekly" gives a value.
    return tuple(
        value for value in found_values if not (value.kind == "frequency" and value.neighbours[1] and language.spaced)
    )


def _value(text: str, start: int, end: int, kind: str, is_range: bool, language: Language) -> Value:
    rest = text[end:].lstrip()
    unit = language.cues["measure"].match(rest) if kind == "number" else None
    if unit:
        end = len(text) - len(rest) + unit.end()
    following = "".join(text[end:].split()[:1])
    before, after = ordered_terms(text[:start])[-1:], ordered_terms(following)[:1]
    noun = following.rstrip(".,;") if language.spaced and after else ""
    leads = (text[found.start() : start] for found in language.cues["bound"].finditer(text, max(0, start - 20), start))
    bound = next((lead for lead in leads if language.cues["bound"].fullmatch(lead.rstrip())), "")
    neighbours = "".join(before), "".join(after)
    return Value(kind, start, end, text[start:end], neighbours, noun, bool(unit), is_range, bound)


def swap_values(saved: str, old: Sequence[Value], new: Sequence[Value], rejected: Terms) -> str | None:
    """None unless each new value has one evident place."""
    swaps: dict[Value, Value] = {}
    for value in new:
        if any(value.key == other.key for other in old):
            continue
        fits = {other: _fit(other, value, rejected) for other in old if other not in swaps}
        best = [other for other, fit in fits.items() if fit == max(fits.values()) > 0]
        if not best and value.kind in ("month", "date"):
            continue  # It says when the change came.
        if len(best) != 1:
            return None
        swaps[best[0]] = value
    if len(swaps) > 1 and _is_label(saved, old[0]) and old[0] in swaps and not old[0].key & rejected:
        return None
    for place in sorted(swaps, key=lambda value: -value.start):
        value, rest = swaps[place], saved[place.end :]
        if value.kind == "number" and value.noun.isalpha() and value.neighbours[1] == place.neighbours[1]:
            rest = rest.replace(place.noun, place.noun[:1] + value.noun[1:], 1)  # "one approval", "two approvals"
        head = saved[: place.start].removesuffix(place.bound if value.bound else "") + value.bound
        saved = head + _in_style_of(place, value) + rest.removeprefix(_restatement(place, rest, old))
    return saved


def _is_label(saved: str, value: Value) -> bool:
    """It picks out the subject: what room 5 seats says nothing of room 4, nor the 2026 budget of the 2025 one."""
    above = saved[: value.start]
    follows_subject = len(ordered_terms(above)) == 1 and bool(terms("".join(above.split()[-1:])))
    is_year = not terms(above) and bool(re.fullmatch(r"20\d\d", value.text))
    return value.kind == "number" and not value.has_unit and (follows_subject or is_year)


def _restatement(place: Value, rest: str, old: Sequence[Value]) -> str:
    """The "(two weeks)" after "14 days", which would be wrong beside a new value."""
    aside = re.match(r" \((?:(?:about|roughly|[~≈=]) ?[$€£]?[\d.,]+ ?\w*|([^()]+))\)", rest)
    if not aside:
        return ""
    repeats_it = any(each.text == aside[1] and each.has_unit and place.has_unit for each in old)
    return aside[0] if repeats_it or not aside[1] else ""


def _fit(old: Value, new: Value, rejected: Terms) -> int:
    is_bare = new.kind == "number" and not new.has_unit
    same = [mine == theirs != "" for mine, theirs in zip(old.neighbours, new.neighbours, strict=True)]
    is_day = (old.kind, new.kind) == ("number", "ordinal") and any(same)  # "14 March", "the 16th of March"
    if old.kind != new.kind and not (is_day or (is_bare and old.kind in _BARE_NUMBER_FITS)):
        return 0
    counts_other_things = is_bare and old.neighbours[1] and new.neighbours[1] and not any(same)
    is_one_end = old.is_range and not new.is_range  # Nothing says which end.
    if counts_other_things or is_one_end or (new.has_unit and not old.has_unit):
        return 0
    return 1 + (old.kind == new.kind) + sum(same) + bool(old.key & new.key) + 4 * bool(old.key & rejected)


def _in_style_of(old: Value, new: Value) -> str:
    if new.kind == "number" and not new.has_unit and (old.has_unit or old.kind in ("money", "percent")):
        return re.sub(_NUMBER, new.text, old.text, count=1)
    if new.kind == "weekday" and old.text.endswith("day"):
        new = replace(new, text=new.text.replace("days", "day"))  # "every Friday"
    if new.kind in ("weekday", "month") and old.text[0].isupper():
        return re.sub(r"[^\W\d]{4,}|^[^\W\d]+", lambda word: word[0].capitalize(), new.text)
    return new.text


def without_values(text: str, found: Sequence[Value]) -> str:
    for value in reversed(found):
        text = f"{text[: value.start]} {text[value.end :]}"
    return text
