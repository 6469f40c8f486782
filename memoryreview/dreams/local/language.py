"""Cue words, read from one file per language in `cues/`. `cues/en.yaml` says what each list means."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files

import msgspec

from memoryreview.text.words import WORD

_NEVER = "(?!)"


class _CueFile(msgspec.Struct, forbid_unknown_fields=True):
    script: str
    spaced: bool
    words: dict[str, str]
    cues: dict[str, str]
    phrases: dict[str, str]
    rewrites: dict[str, str] = {}


class _Cues(dict[str, re.Pattern[str]]):
    """Each is compiled on first use. All of them take a tenth of a second, and most stores need one language."""

    def __init__(self, source: _CueFile) -> None:
        self.source = source

    def __missing__(self, name: str) -> re.Pattern[str]:
        return self.setdefault(name, _pattern(self.source.cues[name], self.source.spaced))


def _pattern(choices: str, spaced: bool) -> re.Pattern[str]:
    either = "|".join(choices.splitlines()).replace("'", "['’]") or _NEVER
    return re.compile(rf"(?<![\w'’-])(?:{either})(?:(?<!\w)|(?![\w'’-]))" if spaced else either, re.I)


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    script: re.Pattern[str]
    spaced: bool
    words: dict[str, frozenset[str]]
    cues: _Cues
    phrases: dict[str, str]
    rewrites: tuple[tuple[re.Pattern[str], str], ...]

    # One claim is held against many sentences, and asked the same each time. A language lives for good.
    @lru_cache(maxsize=1024)  # noqa: B019
    def has(self, cue: str, text: str) -> bool:
        return bool(self.cues[cue].search(text))

    def opens(self, cue: str, text: str) -> bool:
        return bool(self.cues[cue].match(text))


def _load(code: str) -> Language:
    source = msgspec.yaml.decode((files(__package__) / "cues" / f"{code}.yaml").read_bytes(), type=_CueFile)
    return Language(
        code,
        re.compile(source.script),
        source.spaced,
        {name: frozenset(words.casefold().split()) for name, words in source.words.items()},
        _Cues(source),
        source.phrases,
        tuple((_pattern(old, source.spaced), new) for old, new in source.rewrites.items()),
    )


# Kana is looked for before Han, which Japanese shares with Chinese. English wins a tie.
LANGUAGES = tuple(map(_load, ("ja", "zh", "ru", "en", "de", "es")))
ENGLISH = LANGUAGES[3]


def in_any_language(word_list: str) -> frozenset[str]:
    return frozenset().union(*(language.words[word_list] for language in LANGUAGES))


def language_of(text: str) -> Language:
    """By script, and within one script by the commonest words."""
    sample = text[:1000]
    first = next((language for language in LANGUAGES if len(language.script.findall(sample)) > 1), ENGLISH)
    rivals = [language for language in LANGUAGES if language.script == first.script]
    if len(rivals) == 1:
        return first
    counts = Counter(WORD.findall(sample.casefold()))
    return max(rivals, key=lambda rival: sum(counts[word] for word in rival.words["stop"] & counts.keys()))
