"""Reads the dates in a text, and makes relative ones absolute."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from memoryreview.dreams.local.speech import unquoted
from memoryreview.dreams.local.tidying.lexicon import HERE, Lexicon, any_language, lexicon_of, sieve
from memoryreview.text.words import sentence_spans

# The patterns are not linear in the length of what they read.
LONGEST_PASSAGE, _LONGEST_SENTENCE = 3000, 500
_UNITS = ("day", "week", "month", "year")
_NUMERIC = [
    re.compile(r"(?<![\d./-])(?P<year>\d{4})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)(?:T[\d:]+Z?)?(?!\d)"),
    re.compile(r"(?<![\d./-])(?P<day>\d\d?)(?P<mark>[/.])(?P<month>\d\d?)\2(?P<year>20\d\d)(?!\d)"),
    re.compile(r"(?<![\w./-])(?P<year>20\d\d)-(?P<month>\d\d)(?![\d-])"),
]
_LEAP_YEAR = 2000
_A_SUNDAY_AND_MONDAY = [datetime(2000, 1, day, tzinfo=UTC) for day in (2, 3)]
_NOT_PROSE = re.compile(r"\[[^\]\n]*\]\([^)\n]*\)|\[\[.*?\]\]|『.*?』|(?<!\w)['‘][^'’\n]{1,30}['’](?!\w)")
_GLUED_BEFORE, _GLUED_AFTER = re.compile(r"(?:[/=#@$<{]|\w[-.:])\Z"), re.compile(r"[-/=(>}]|\.\w")
_OPENING = re.compile(r"(?:\A[\W\d_]*|[:.!?|—–][\s*_]*)\Z")


class Mention(NamedTuple):
    start: int
    end: int
    day: date
    """The last day that it can mean."""
    has_year: bool


def prose(text: str) -> str:
    """The text at the same length, with quotations, code and links blanked out."""
    return _NOT_PROSE.sub(lambda found: "_" * len(found[0]), unquoted(text))


def mentions(text: str, lexicon: Lexicon) -> list[Mention]:
    """The absolute dates, from left to right."""
    found: dict[int, Mention] = {}
    taken: set[int] = set()
    for shape in (*_NUMERIC, *lexicon.dates):
        for match in shape.finditer(text):
            if taken.isdisjoint(range(*match.span())) and (days := list(_readings(match.groupdict(), lexicon))):
                found[match.start()] = Mention(*match.span(), max(days), bool(match.groupdict().get("year")))
                taken.update(range(*match.span()))
    return sorted(found.values())


def _readings(parts: dict[str, str], lexicon: Lexicon) -> Iterator[date]:
    month = lexicon.number("month", parts["month"]) if parts.get("month") else 3 * int(parts.get("quarter") or 4)
    year, day = int(parts.get("year") or _LEAP_YEAR), int(parts.get("day") or 0)
    with suppress(ValueError):
        yield date(year, month, day) if day else date(year, month, 1) + relativedelta(day=31)
    if parts.get("mark") == "/":
        with suppress(ValueError):
            yield date(year, day, month)


def absolute(text: str, said_at: datetime, lexicon: Lexicon | None = None) -> str:
    """With "yesterday" and the like as ISO dates. What is not sure to mean one day, week or month stays as it is."""
    if len(text) > LONGEST_PASSAGE or not sieve("relative")(text) or HERE in text:
        return text
    lexicon = lexicon or lexicon_of(text)
    plain = prose(text)
    for start, end in reversed(sentence_spans(plain)):
        for match, written in sorted(_resolved(plain[start:end], said_at.date(), lexicon), key=lambda r: -r[0].start()):
            is_capital = match[0][0].isupper()
            words = written[0].upper() + written[1:] if is_capital else written
            head, tail = text[: start + match.start()], text[start + match.end() :]
            text = head + HERE + words + " " * (words[-1] + tail[:1]).isdigit() * bool(tail) + tail
    for old, new in lexicon.mends:
        text = old.sub(new, text)
    return text.replace(HERE, "")


def is_relative(text: str, lexicon: Lexicon) -> bool:
    """Whether what it means depends on the day that it was written."""
    return any(absolute(text, day, lexicon) != text for day in _A_SUNDAY_AND_MONDAY)


def _resolved(sentence: str, today: date, lexicon: Lexicon) -> Iterator[tuple[re.Match[str], str]]:
    taken: set[int] = set()
    for phrase, meaning in lexicon.relative if len(sentence) <= _LONGEST_SENTENCE else ():
        for match in phrase.finditer(sentence):
            if not taken.isdisjoint(range(*match.span())):
                continue
            taken.update(range(*match.span()))
            if (
                meaning
                and _is_a_date(match, meaning, lexicon)
                and (written := _written(match, meaning, today, lexicon))
            ):
                yield match, written


def _is_a_date(match: re.Match[str], meaning: str, lexicon: Lexicon) -> bool:
    """Rather than a label, a name, a habit, or "today" for "these days"."""
    sentence = match.string
    before, after = sentence[: match.start()], sentence[match.end() :]
    is_label = match[0][0].isupper() and not _OPENING.search(before) and not match.groupdict().get("weekday")
    is_explained = re.match(r"\W{1,3}\d{4}\D\d", after)
    if is_label or is_explained or _GLUED_BEFORE.search(before) or _GLUED_AFTER.match(after):
        return False
    if lexicon.has("label", sentence):
        return False
    if any(bound.start() <= match.start() < bound.end() for bound in lexicon.cues["starting"].finditer(sentence)):
        return True
    own_clause = any_language("joint", "reason")
    clause = own_clause.split(before)[-1] + match[0] + own_clause.split(after)[0]
    if lexicon.has("habitual", clause) or lexicon.has("habitual", before):
        return False
    is_past, is_planned = lexicon.has("past", clause), lexicon.has("planned", clause)
    if meaning.startswith("-") or after.startswith(("'s", "’s")):
        return is_past
    return is_planned if meaning.endswith("planned") else is_past or is_planned or "weekday" in meaning


def _written(match: re.Match[str], meaning: str, today: date, lexicon: Lexicon) -> str | None:
    parts = match.groupdict()
    sign, unit = meaning.split()[:2]
    step = int(sign) * lexicon.number("count", parts.get("count") or "1")
    if "weekday" in unit:
        ahead = lexicon.place("weekday", parts["weekday"]) - 1 - today.weekday()
        days = ahead + 7 * step if unit == "calendar-weekday" else _days_to_weekday(ahead, step)
        return None if days is None else lexicon.forms["day"].format(today + timedelta(days))
    if unit == "unit":
        unit = _UNITS[lexicon.place("unit", parts["unit"]) - 1]
    months = {"month": step, "year": 12 * step}.get(unit, 0)
    day = today + relativedelta(months=months, days={"day": step, "week": 7 * step}.get(unit, 0))
    form = "about" if unit != "day" and "unit" in parts else unit
    if form == "week":
        day -= timedelta(day.weekday())
    return lexicon.forms[form].format(day.isoformat()[: {"month": 7, "year": 4}.get(unit, 10)])


def _days_to_weekday(ahead: int, step: int) -> int | None:
    """None where people disagree: "next Friday" on a Tuesday, "last Monday" the day after, "this Monday" once past."""
    if step > 0:
        return ahead + 7 if ahead <= 0 else None
    if step < 0:
        return None if ahead == -1 else ahead % 7 - 7
    return ahead if ahead >= 0 else None
