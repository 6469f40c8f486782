"""The words that search knows a text by, and the part of a text that a query is about."""

import re
import string
import unicodedata
from collections.abc import Sequence

import regex

MAX_QUERY_TERMS = 32
SNIPPET_CHARACTERS = 200

_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]+")
_BETWEEN_WORDS = regex.compile(r"[^\p{L}\p{N}]+")
_MARKS = regex.compile(r"[\p{M}--[\u3099\u309a]]+", regex.V1)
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
    plain = _MARKS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return _BETWEEN_WORDS.sub(" ", unicodedata.normalize("NFC", plain))


def _pairs(run: str) -> list[str]:
    return [run[at : at + 2] for at in range(len(run) - 1)]


def term_pattern(terms: Sequence[str]) -> re.Pattern[str]:
    """Matches the terms in running text, in other endings too. Each term is a group."""
    return re.compile("|".join(f"({_spellings(term)})" for term in terms), re.IGNORECASE)


def _spellings(term: str) -> str:
    if _UNSPACED.match(term):
        return re.escape(term)
    stem = re.sub(r"(?<=...)(?:(?:(.)(?<=\1\1))?(?:ing|ed)|ies|es|s|y|e)$", "", term)
    return rf"(?<![a-z0-9]){re.escape(stem)}[^\W_]{{0,5}}"


def snippet(text: str, pattern: re.Pattern[str]) -> str:
    """From the line that holds the most terms."""
    lines = text.splitlines() or [""]
    plain = lines if text.isascii() else _MARKS.sub("", unicodedata.normalize("NFD", text)).splitlines()
    scores = [
        len({found.lastindex for found in pattern.finditer(unicodedata.normalize("NFC", line))}) for line in plain
    ]
    best = max(range(len(scores)), key=scores.__getitem__, default=0)
    first = pattern.search(lines[best])
    start = max(first.start() - SNIPPET_CHARACTERS // 3, 0) if first else 0
    words = " ".join(" ".join([lines[best][start:], *lines[best + 1 : best + 3]])[: 4 * SNIPPET_CHARACTERS].split())
    return "…" * bool(start) + words[:SNIPPET_CHARACTERS] + "…" * (len(words) > SNIPPET_CHARACTERS)
