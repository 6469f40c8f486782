"""Whether a text holds a fact: the same words in the same order, with every figure whole."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import TypeVar

import regex

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: n for n, word in enumerate(_SMALL.split())} | {w: 10 * n for n, w in enumerate(_TENS.split(), 2)}
_WORDS = {value: word for word, value in _VALUES.items()}
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905

_ONES = "|".join(_SMALL.split()[1:10])
_TO_99 = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[\s-]+(?:{_ONES}))?|{_SMALL.replace(' ', '|')})\b"
_TO_999 = rf"(?:(?:{_TO_99}|a)[\s-]+hundred\b(?:[\s-]+(?:and\s+)?{_TO_99})?|{_TO_99})"
_IN_WORDS = rf"{_TO_999}(?:\s+thousand\b(?:,?\s+(?:and\s+)?{_TO_999})?)?"
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\p{{L}}\p{{M}}]--[{_UNSPACED}]]"
_TOKEN = regex.compile(
    rf"""(?P<spelled>{_IN_WORDS})(?P<repeated>\s*\(\d[\d,]*\))?
    | v?(?P<figure>(?:(?<![^\s(=*`"'])-|(?<![\w.)])\.)?\d+(?:[.,/-]\d+|:\d\d(?!\d))*)(?:(?:st|nd|rd|th)\b)?
        (?P<scale>\s*(?:thousand|million|billion)\b|(?:k|bn)\b)?
    | (?P<percent>per\s?cent\b)
    | (?:non-)?{_LETTER}(?:{_LETTER}|\d++(?!\.\d))*(?:\+\+|\#(?!\w))? | [{_UNSPACED}\p{{Sc}}%]""",
    regex.VERBOSE | regex.V1,
)
_GROUPED = regex.compile(r"-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_ACCENTS = regex.compile(r"[\u0300-\u036f\p{Cf}]")
_DASHES = regex.compile(r"[\u2010-\u2013\u2212]")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})"
_DATE = regex.compile(
    rf" (?:(?P<day>\d\d?) (?:of )?{_MONTH} (?P<year>\d{{4}})|{_MONTH} (?P<day>\d\d?) (?P<year>\d{{4}}))(?= )"
)
_ISO_DATE = regex.compile(r"(\d{4})[-/](0[1-9]|1[0-2])[-/](\d\d)")
_BY_START = {month[:3]: month for month in _MONTHS}
_SHORT_MONTH = regex.compile(
    rf"(?<=\d )(?:{'|'.join(_BY_START)}|sept)(?= )|(?<= )(?:{'|'.join(_BY_START)}|sept)(?= \d)"
)


class Wording:
    """A text, ready to be searched for many facts."""

    def __init__(self, text: str) -> None:
        self.body = text

    @cached_property
    def folded(self) -> str:
        if self.body.isascii():
            return self.body.lower()
        plain = _DASHES.sub("-", _ACCENTS.sub("", unicodedata.normalize("NFKD", self.body)))
        return unicodedata.normalize("NFC", plain).casefold()

    @cached_property
    def tokens(self) -> str:
        """With a space on both sides of each."""
        return _SHORT_MONTH.sub(lambda short: _BY_START[short[0][:3]], f" {' '.join(_tokens(self.folded))} ")


W = TypeVar("W", bound=Wording)


def _tokens(folded: str) -> Iterator[str]:
    after_number = False
    for found in _TOKEN.finditer(folded):
        spelled, _, figure, scale, percent = found.groups()
        if spelled:
            yield str(_value(spelled))
        elif figure and (date := _ISO_DATE.fullmatch(figure)):
            yield f"{int(date[3])} {_MONTHS[int(date[2]) - 1]} {date[1]}"
        elif figure:
            plain = figure.replace(",", "") if _GROUPED.fullmatch(figure) else figure
            yield plain.removesuffix(".00") + (scale or "").strip()
        elif percent:
            yield "%"
        else:
            word = found[0].replace("-", "")
            # "30 days" is in "a 30-day notice".
            yield word.removesuffix("s") if after_number and len(word) > 3 else word
        after_number = bool(spelled or figure)


def _value(spelled: str) -> int:
    total = 0
    for word in regex.findall(r"\w+", spelled):
        if word == "hundred":
            total += (total % 1000 or 1) * 100 - total % 1000
        else:
            total = total * 1000 if word == "thousand" else total + _VALUES.get(word, 0)
    return total


class Fact:
    def __init__(self, text: str) -> None:
        self.text = text
        tokens = Wording(text).tokens
        self._spellings = {tokens, *_other_dates(tokens)} if tokens.strip() else set()
        clues = map(_clues, _DATE.sub(r" \g<month> \g<year>", tokens).split())
        self._clues = sorted(clues, key=lambda spellings: -len(spellings[0]))

    @property
    def has_words(self) -> bool:
        return bool(self._spellings)

    def is_in(self, wording: Wording) -> bool:
        return any(self.among([wording]))

    def among(self, texts: Sequence[W]) -> Iterator[W]:
        """Those that hold it. Splitting a text into tokens is slow, so plain substrings first rule most out."""
        for clues in self._clues:
            holding = {text for clue in clues for text in texts if clue in text.folded}
            texts = [text for text in texts if text in holding]
        return (text for text in texts if any(spelling in text.tokens for spelling in self._spellings))


def _clues(token: str) -> tuple[str, ...]:
    """A text that holds the token has one of these in it."""
    if token in _MONTHS:
        return token[:3], *(f"{mark}{_MONTHS.index(token) + 1:02}{mark}" for mark in "-/")
    if not (digits := regex.search(r"^[-.]?(\d+)", token)):
        return ("%", "cent") if token == "%" else (token.removeprefix("non"),)
    number = int(digits[1][-9:])
    in_words = _WORDS.get(number) or _WORDS.get(number // 10 * 10)
    return digits[1][-3:], *([in_words] if in_words else ["hundred", "thousand"])


def _other_dates(tokens: str) -> Iterator[str]:
    """Dates in figures alone, such as 03/04/2026, name no certain day, so they match only themselves."""
    for form in (" {0} {1} {2}", " {0:0>2} {1} {2}", " {0} of {1} {2}", " {1} {0} {2}"):
        yield _DATE.sub(partial(_spelled, form), tokens)


def _spelled(form: str, date: regex.Match[str]) -> str:
    return form.format(int(date["day"]), date["month"], date["year"])
