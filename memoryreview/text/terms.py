"""The words that search knows a text by, and the part of a text that a query is about."""

import re
import string
import unicodedata
from collections.abc import Sequence
from typing import Literal

import regex

MAX_QUERY_TERMS = 32
SNIPPET_CHARACTERS = 200

_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]+")
_BETWEEN_WORDS = regex.compile(r"[^\p{L}\p{N} ]+")
_MARKS = regex.compile(r"[\p{M}--[\u3099\u309a]]+", regex.V1)
_ENDING = re.compile(r"(?<=...)(?:(?:(.)(?<=\1\1))?(?:ing|ed)|ies|es|s|y|e)$")
_INSIDE_A_WORD = string.ascii_lowercase + string.digits
_ASCII_PUNCTUATION = str.maketrans(dict.fromkeys(string.punctuation, " "))


def searchable(text: str) -> str:
    """Words with spaces between, in one case and without accents. Scripts that have no spaces become letter pairs."""
    if text.isascii():
        return text.lower().translate(_ASCII_PUNCTUATION)
    return _UNSPACED.sub(lambda run: f" {' '.join(_pairs(run[0]))} {run[0][-1]} ", _folded(text))


def query_terms(typed: str) -> list[str]:
    spaced = _UNSPACED.sub(lambda run: f" {' '.join(_pairs(run[0])) or run[0]} ", _folded(typed))
    return list(dict.fromkeys(term[:100] for term in spaced.split()))[:MAX_QUERY_TERMS]


def is_half_a_pair(term: str) -> bool:
    """One letter of an unspaced script is found as the start of a pair."""
    return len(term) == 1 and bool(_UNSPACED.match(term))


def _folded(text: str) -> str:
    return _BETWEEN_WORDS.sub(" ", _unaccented(text, "NFKD"))


def _unaccented(text: str, form: Literal["NFD", "NFKD"]) -> str:
    return unicodedata.normalize("NFC", _MARKS.sub("", unicodedata.normalize(form, text).casefold()))


def _pairs(run: str) -> list[str]:
    return [run[at : at + 2] for at in range(len(run) - 1)]


def term_pattern(terms: Sequence[str]) -> re.Pattern[str]:
    """Matches the terms in running text, in other endings too. Each term is a group."""
    return re.compile("|".join(f"({_spellings(term)})" for term in terms), re.IGNORECASE)


def _spellings(term: str) -> str:
    return re.escape(term) if _UNSPACED.match(term) else rf"(?<![a-z0-9]){re.escape(stem(term))}[^\W_]{{0,5}}"


def stem(term: str) -> str:
    """What its other endings begin with."""
    return _ENDING.sub("", term)


def snippet(text: str, stems: Sequence[str]) -> str:
    """From the line that holds the most of them."""
    lines = text.splitlines() or [""]
    starts: dict[int, list[int]] = {}
    plain = (text.lower() if text.isascii() else _unaccented(text, "NFD")).splitlines()
    for wanted in stems:
        for number in [number for number, line in enumerate(plain) if wanted in line]:
            if (at := _word_start(plain[number], wanted)) >= 0:
                starts.setdefault(number, []).append(at)
    best = max(sorted(starts), key=lambda number: len(starts[number]), default=0)
    start = max(min(starts.get(best, [0])) - SNIPPET_CHARACTERS // 3, 0)
    words = " ".join(" ".join([lines[best][start:], *lines[best + 1 : best + 3]])[: 4 * SNIPPET_CHARACTERS].split())
    return "…" * bool(start) + words[:SNIPPET_CHARACTERS] + "…" * (len(words) > SNIPPET_CHARACTERS)


def _word_start(line: str, wanted: str) -> int:
    at = line.find(wanted)
    while at > 0 and line[at - 1] in _INSIDE_A_WORD and not _UNSPACED.match(wanted):
        at = line.find(wanted, at + 1)
    return at
