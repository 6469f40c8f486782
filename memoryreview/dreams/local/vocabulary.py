"""Two ways to compare text in any language: loosely, by what it is about, and strictly, by what it says."""

import re
import sys
import unicodedata
from functools import lru_cache
from itertools import chain

from memoryreview.dreams.local.chunks import by_chunk
from memoryreview.dreams.local.language import in_any_language
from memoryreview.text.words import HAN, KATAKANA, SPACED_WORD, WORD, is_unspaced

NOT = "¬"
_STOP = in_any_language("stop")
_NEGATIONS = in_any_language("negations")
_EMPTY = in_any_language("empty")
_ABBREVIATIONS = dict(pair.split("=") for pair in in_any_language("abbreviations"))
_PARTICIPLES = dict(pair.split("=") for pair in in_any_language("participles"))
_ENDINGS = sorted(in_any_language("endings"), key=lambda ending: (-len(ending), ending))
_BACKWARD_ENDINGS = re.compile(f"^(?:{'|'.join(ending[::-1] for ending in _ENDINGS)})+")
_HAN_STOP = re.compile("|".join(sorted(filter(is_unspaced, _STOP), key=lambda word: (-len(word), word))))
_UNSPACED_NEGATION = re.compile("|".join(sorted(filter(is_unspaced, _NEGATIONS))))
_RUN = re.compile(rf"{SPACED_WORD}|[{KATAKANA}]+|[{HAN}]+")
_WORD_OR_SIGN = re.compile(rf"(?<!\w)-(?=\d)|{WORD.pattern}|!=|~~|\[[ x]\]|[<>=≠≤≥?？←→✓✗✅❌]")
_HAN = re.compile(f"[{HAN}]")
_JOINER = re.compile(r"[-_/]")
_SHORTEST_STEM, _LONGEST_STEM = 3, 7

Terms = frozenset[str]


def ordered_terms(text: str) -> list[str]:
    """The stems of the words that carry meaning. Han text gives pairs of characters."""
    return list(chain.from_iterable(map(_chunk_terms, text.split())))


@lru_cache(maxsize=4096)
def terms(text: str) -> Terms:
    return frozenset(ordered_terms(text))


def wording(text: str) -> tuple[str, ...]:
    """Every word that could change the meaning, in order. Case, emphasis and articles are gone; negations are NOT."""
    return tuple(chain.from_iterable(map(_wording_of, text.split())))


@lru_cache(maxsize=256)
def is_negated(text: str) -> bool:
    return NOT in wording(text) or bool(_UNSPACED_NEGATION.search(text))


def verbs_of(participle: str) -> list[str]:
    """The spellings that its verb may have, of which only one is a word. Empty for any other word."""
    if participle in _PARTICIPLES:
        return [_PARTICIPLES[participle]]
    stem = participle.removesuffix("ed")
    return [stem, f"{stem}e", re.sub(r"(.)\1$", r"\1", re.sub("i$", "y", stem))] if stem != participle else []


def figures(among: Terms) -> Terms:
    return frozenset(term for term in among if not term.isalpha() and any(map(str.isdigit, term)))


def share(part: Terms, whole: Terms) -> float:
    """How much of `part` is in `whole`."""
    return len(part & whole) / len(part) if part else 0


@by_chunk
def _chunk_terms(chunk: str) -> tuple[str, ...]:
    runs = _RUN.findall(unicodedata.normalize("NFKC", chunk).replace("’", "'"))
    return tuple(chain.from_iterable(map(_terms_of, runs)))


@by_chunk
def _terms_of(run: str) -> tuple[str, ...]:
    if _HAN.match(run):
        parts = _HAN_STOP.split(run)
        return tuple(sys.intern(part[at : at + 2]) for part in parts if part for at in range(max(1, len(part) - 1)))
    word = run.casefold()
    if word in _NEGATIONS or (word in _STOP and not (len(run) == 2 and run.isupper())):  # "US" is not "us"
        return ()
    parts = _JOINER.split(word.removesuffix("'s"))
    return tuple(sys.intern(_stem(part)) for part in parts if part and (len(parts) == 1 or part not in _STOP))


def _stem(word: str) -> str:
    word = _ABBREVIATIONS.get(word) or _PARTICIPLES.get(word, word)
    if not word.isalpha() or is_unspaced(word):
        return word
    if not word.isascii():
        word = "".join(filter(str.isalpha, unicodedata.normalize("NFD", word)))
    word = word[:_SHORTEST_STEM] + _BACKWARD_ENDINGS.sub("", word[: _SHORTEST_STEM - 1 : -1], count=1)[::-1]
    return (word[:-1] if word[-1:] == word[-2:-1] else word)[:_LONGEST_STEM]


@by_chunk
def _wording_of(chunk: str) -> tuple[str, ...]:
    words = _WORD_OR_SIGN.findall(unicodedata.normalize("NFKC", chunk).casefold().replace("’", "'").replace("ё", "е"))
    return tuple(
        NOT if word in _NEGATIONS else sys.intern(word.removesuffix("s") if len(word) > 3 and word.isalpha() else word)
        for word in (_ABBREVIATIONS.get(each, each) for each in words)
        if word not in _EMPTY
    )


LIGHT = terms(" ".join(in_any_language("light")))
"""Terms, such as "go" or "handle", in which two sentences can differ and still say the same."""
_SCOPES = terms(" ".join(in_any_language("scopes")).upper())


def in_scopes(among: Terms) -> Terms:
    """The terms, such as "staging" or "iOS", under which the same words mean different things."""
    return among & _SCOPES
