"""Swaps the name, tool or place in a saved sentence for the one that a person gave."""

import re
from dataclasses import dataclass

from memoryreview.dreams.local.language import Language
from memoryreview.dreams.local.vocabulary import Terms, terms
from memoryreview.text.words import CODE, HAN, KATAKANA, SPACED_WORD, is_unspaced

_TOKEN = re.compile(rf"{CODE.pattern}|(?:(?<!\S)[-./~]+)?{SPACED_WORD}/?|[{KATAKANA}]+|[{HAN}]|\S")
_IDENTIFIER = re.compile(r"[`#@/_\d]|\w\.\w")


@dataclass(frozen=True)
class Phrase:
    """A run of words that only one of two sentences has."""

    start: int
    end: int
    text: str
    after: str
    """The word before it, which says what part it plays: "with", "in", "is"."""
    is_name: bool


def phrases(text: str, other: str, language: Language, known: Terms = frozenset()) -> list[Phrase]:
    shared = terms(other) | known
    tokens = list(_TOKEN.finditer(text))
    capitals_name = language.code != "de"  # German capitalises every noun.

    def is_name(at: int) -> bool:
        word = tokens[at][0]
        return bool(_IDENTIFIER.search(word)) or (at > 0 and capitals_name and word != word.lower())

    def is_own(word: str) -> bool:
        return bool(terms(word)) and (word not in other if is_unspaced(word) else not terms(word) <= shared)

    runs: list[list[int]] = []
    for at, token in enumerate(tokens):
        if not is_own(token[0]):
            continue
        last = runs[-1][-1] if runs else -9
        # One small word may stand inside a name: "Dr Lee at Harbour Dental".
        bridged = at - last == 2 and is_name(at) and tokens[at - 1][0].isalpha() and not terms(tokens[at - 1][0])
        if (at - last == 1 or bridged) and is_name(at) == is_name(last):
            runs[-1].append(at)
        else:
            runs.append([at])
    found = []
    for first, *rest in runs:
        start, end = tokens[first].start(), tokens[max([first, *rest])].end()
        before = [token[0].casefold() for token in tokens[:first] if token[0].casefold() not in language.words["empty"]]
        after = tokens[first - 1][0].casefold() if first else ""
        if after in language.words["empty"] - language.words["copulas"]:
            after = before[-1] if before else ""
        found.append(Phrase(start, end, text[start:end], after, is_name(first)))
    return found


def swap_name(saved: str, said: str, context: Terms, rejected: Terms, language: Language, sure: bool) -> str | None:
    """`sure` is for a person who plainly disputes the sentence: then the two need not be built alike."""
    old, new = phrases(saved, said, language), phrases(said, saved, language, context)
    new = [phrase for phrase in new if phrase.is_name] or new
    if named := [phrase for phrase in old if terms(phrase.text) & rejected]:
        pairs = [(place, phrase) for place in named for phrase in new[-1:] if len(new) == 1 or phrase.after]
    else:
        pairs = [(place, phrase) for place in old for phrase in new if _same_part(place, phrase, language, sure)]
        pairs = [pair for pair in pairs if pair[0].is_name] or pairs
        names = [phrase for phrase in old if phrase.is_name]
        if not pairs and sure and len(names) == len(new) == 1 and new[0].is_name:
            pairs = [(names[0], new[0])]
    if len(pairs) != 1 or len(pairs[0][1].text.split()) > 6:
        return None
    place, phrase = pairs[0]
    text = phrase.text
    if CODE.fullmatch(place.text) and "`" not in text:
        text = f"`{text}`"
    return saved[: place.start] + text + saved[place.end :]


def _same_part(old: Phrase, new: Phrase, language: Language, sure: bool) -> bool:
    if not old.after or old.after != new.after:
        return False
    if old.after in language.words["copulas"]:
        return sure or (old.is_name and new.is_name)
    return sure or old.is_name or new.is_name
