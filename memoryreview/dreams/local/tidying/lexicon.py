"""The words that tidying goes by, read from one file per language in `cues/`. `cues/en.yaml` says what each means."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from importlib.resources import files

import msgspec

from memoryreview.dreams.local.language import LANGUAGES, Language, language_of
from memoryreview.dreams.local.vocabulary import Terms, terms

HERE = "⟦"
"""Marks a date that was just written, for the `mends` to find."""


class _Source(msgspec.Struct, forbid_unknown_fields=True):
    series: dict[str, str]
    relative: dict[str, str]
    forms: dict[str, str]
    mends: dict[str, str]
    dates: str
    scales: dict[str, int]
    words: dict[str, str]
    cues: dict[str, str]


class Lexicon:
    def __init__(self, language: Language) -> None:
        data = (files(__package__) / "cues" / f"{language.code}.yaml").read_bytes()
        source = msgspec.yaml.decode(data, type=_Source)
        self.language, self.forms, self.choices = language, source.forms, source.cues
        self.words = {name: words.split() for name, words in source.words.items()}
        self._series = {name: [re.compile(each, re.I) for each in row.split()] for name, row in source.series.items()}
        self._scales = [(re.compile(unit, re.I), size) for unit, size in source.scales.items()]
        self.relative = [(self._pattern(phrase), meaning) for phrase, meaning in source.relative.items()]
        self.mends = [(re.compile(old, re.I), new) for old, new in source.mends.items()]
        self.dates = [self._pattern(shape) for shape in source.dates.splitlines()]
        self.cues = {name: self._pattern(choices) for name, choices in source.cues.items()}

    def has(self, cue: str, text: str) -> bool:
        return bool(self.cues[cue].search(text))

    def place(self, series: str, word: str) -> int:
        """Where the word stands in its series, counted from 1; 0 if it is not there."""
        return next((at for at, each in enumerate(self._series[series], 1) if each.fullmatch(word)), 0)

    def number(self, series: str, word: str) -> int:
        return int(word) if word.isdecimal() else self.place(series, word)

    def scale(self, unit: str) -> int:
        """The unit in seconds or kilobytes; 0 for any other word."""
        return next((size for pattern, size in self._scales if pattern.fullmatch(unit)), 0)

    def _pattern(self, choices: str) -> re.Pattern[str]:
        either = "|".join(choices.splitlines()).replace("'", "['’]").replace(" ", r"\s") or "(?!)"
        for name, members in self._series.items():
            digits = [r"\d{1,3}"] * (name == "count")
            spellings = "|".join([*digits, *(each.pattern for each in reversed(members))])
            either = either.replace(f"{{{name}}}", f"(?P<{name}>{spellings})")
        whole_words = rf"(?:(?<!\w)|(?!\w))(?:{either})(?:(?<!\w)|(?!\w))"
        return re.compile(whole_words if self.language.spaced else either, re.I)


@cache
def _lexicon(language: Language) -> Lexicon:
    return Lexicon(language)


@lru_cache(maxsize=1024)
def lexicon_of(text: str, around: str = "") -> Lexicon:
    """A short line seldom shows which language of its script it is in, so the text around it has a say."""
    own = language_of(text)
    if around and len(text) < 80 and (wider := language_of(f"{text} {around}")).script == own.script:
        return _lexicon(wider)
    return _lexicon(own)


@cache
def lexicons() -> tuple[Lexicon, ...]:
    return tuple(map(_lexicon, LANGUAGES))


@cache
def any_language(*cues: str) -> re.Pattern[str]:
    return re.compile("|".join(filter(None, (lexicon.choices[cue].strip() for lexicon in lexicons() for cue in cues))))


def all_words(name: str) -> Iterator[str]:
    return (word for lexicon in lexicons() for word in lexicon.words[name])


@cache
def all_terms(name: str) -> Terms:
    return terms(" ".join(all_words(name)))


@cache
def sieve(name: str) -> Callable[[str], bool]:
    """A quick test for any of these substrings, which spares most text the patterns."""
    anywhere = [word.replace("_", " ") for word in dict.fromkeys(all_words(name))]
    in_ascii = list(filter(str.isascii, anywhere))
    return lambda text: any(map(text.lower().__contains__, in_ascii if text.isascii() else anywhere))
