"""Whether a statement has an end date of its own that has passed, and which statements around it end with it."""

import re
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from memoryreview.dreams.local.tidying.calendar import LONGEST_PASSAGE, Mention, mentions, prose
from memoryreview.dreams.local.tidying.lexicon import Lexicon, sieve
from memoryreview.dreams.local.tidying.pieces import Piece, pieces, without

# Time zones, and a day to extend it.
_GRACE = timedelta(days=2)
_DATE = "◆"
_DAYS = re.compile(r" \d\d? ?[-–] ?\d")  # "May 4–8"
_ASIDE = re.compile(r"\s*[(（]([^()（）]*)[)）]")
# A year, or a figure beside what could be a month.
_DATE_LIKE = re.compile(r"20\d\d|\d ?月|\d(?:\w\w|\.)? (?:of |de |[JFMASOND][a-zä]|[а-я])|[JFMASOND][a-z]{2,8}\.? \d")


def may_end(text: str) -> bool:
    """A quick test that spares most text the patterns."""
    is_dated = any(map(text.__contains__, "0123456789")) and len(text) <= LONGEST_PASSAGE and _DATE_LIKE.search(text)
    return bool(is_dated) and sieve("ending")(text)


class Expiry:
    def __init__(self, lexicon: Lexicon, today: date, written: date | None, above: str = "") -> None:
        """`above` is the headings and lead-in that the text is under."""
        self.lexicon, self._cutoff, self._written, self._above = lexicon, today - _GRACE, written, above

    def ended(self, statement: str) -> date | None:
        lexicon, plain = self.lexicon, prose(statement).replace("**", "")
        if not (dates := mentions(plain, lexicon)):
            return None
        marked = plain
        for each in reversed(dates):
            mark = f"{_DATE}–{_DATE}" if _DAYS.search(plain, each.start, each.end) else _DATE
            marked = marked[: each.start] + mark + marked[each.end :]
        is_temporary = lexicon.has("temporary", f"{self._above} {marked}")
        if not (lexicon.has("ending", marked) or (is_temporary and lexicon.has("span", marked))):
            return None
        if any(lexicon.has(cue, marked) for cue in ("past", "task", "record", "recurring", "afterwards")):
            return None
        if lexicon.has("kept_for_good", self._above) or (lexicon.has("renewable", marked) and not is_temporary):
            return None
        last = self._last_day(dates, is_temporary)
        return last if last and last < self._cutoff else None

    def has_passed(self, mention: Mention) -> bool:
        return mention.has_year and mention.day < self._cutoff

    def _last_day(self, dates: list[Mention], is_temporary: bool) -> date | None:
        if dates[-1].has_year:
            return max(each.day for each in dates if each.has_year)
        if not (is_temporary and self._written):
            return None  # It may come round every year.
        day = dates[-1].day + relativedelta(year=self._written.year)
        return day if day >= self._written else day + relativedelta(years=1)

    def rest_of(self, text: str) -> tuple[str, date] | None:
        """The text without what has expired, and the day on which that ended."""
        for aside in _ASIDE.finditer(prose(text)):
            words = text[slice(*aside.span(1))]
            if (day := self.ended(words)) and not self._only_dates(words):
                shorter = text[: aside.start()] + text[aside.end() :]
                return self.rest_of(shorter) or (shorter, day)
        parts = pieces(text, self.lexicon)
        ends = {at: day for at, piece in enumerate(parts) if (day := self.ended(piece.text))}
        gone = {piece for at in ends for piece in self._ending_with(parts, at)}
        if not gone or (rest := without(text, parts, gone)) is None:
            return None
        return rest, max(ends.values())

    def outlasts(self, text: str) -> bool:
        """It says in so many words that it holds, or matters, beyond the end of what it stands beside."""
        plain = prose(text)
        is_ahead = any(each.has_year and not self.has_passed(each) for each in mentions(plain, self.lexicon))
        return is_ahead or any(self.lexicon.has(cue, plain) for cue in ("standing", "afterwards"))

    def is_bare(self, text: str) -> bool:
        """It gives only the end date, and so speaks of what it stands with."""
        return bool(self.ended(text)) and self._only_dates(text)

    def _only_dates(self, text: str) -> bool:
        dates = mentions(text, self.lexicon)
        return not re.search(
            r"[^\W\d_]", self.lexicon.cues["validity"].sub("", text[: dates[0].start] + " " + text[dates[-1].end :])
        )

    def _ending_with(self, parts: list[Piece], at: int) -> list[Piece]:
        """Nothing where the rest would lose its sense, or where the statement holds a lasting fact too."""
        has, piece = self.lexicon.has, parts[at]
        gone = [piece]
        if has("compound", prose(piece.text)) or (
            at and has("task", parts[at - 1].text) and self._only_dates(piece.text)
        ):
            return []
        if at and self._only_dates(piece.text):
            if self.outlasts(parts[at - 1].text) or not self._is_passing(parts[at - 1].text):
                return []
            gone.append(parts[at - 1])
        for later in parts[at + 1 :]:
            if has("afterwards", later.text):
                return []
            is_close = later.sentence == piece.sentence
            if has("meanwhile", later.text) or (
                is_close and has("consequence", later.text) and not self.outlasts(later.text)
            ):
                gone.append(later)
            elif has("leaning", later.text) and not self.ended(later.text) and len(gone) > at:
                return []
            else:
                break
        return gone

    def _is_passing(self, text: str) -> bool:
        return not any(self.lexicon.has(cue, prose(text)) for cue in ("past", "renewable")) or self.lexicon.has(
            "temporary", text
        )
