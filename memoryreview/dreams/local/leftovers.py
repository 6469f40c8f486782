"""Keeps what a sentence said about its old name or value from passing to the new one."""

import re

from rapidfuzz.distance import Postfix, Prefix

from memoryreview.dreams.local.language import Language
from memoryreview.dreams.local.values import values
from memoryreview.dreams.local.vocabulary import is_negated, terms
from memoryreview.text.words import WORD

_ASIDE = re.compile(r" ?[(（]([^()（）]+)[)）]")
_NEXT_CLAUSE = re.compile(r"(?:[,;]| [—–-])?\s+((?:(?![,;]\s| \||\.$).)+)", re.DOTALL)
_CONTACT = re.compile(r"(?:\w+:? )?(?:\+?\d[\d -]{5,}\d|\S+@\w)")
_DETAIL = re.compile(r"[\d@`]|\w\.\w|[A-Z]\w+ [A-Z]")
_REST_OF_CLAUSE = re.compile(r"(?:(?![,;] | [—–|(-]).)*")
_CLOSING_MARKS = re.compile(r"[`*_/]*")

Span = tuple[int, int]


def differing(before: str, after: str) -> tuple[Span, Span]:
    """Where each has whole words that the other lacks."""
    old, new = list(WORD.finditer(before)), list(WORD.finditer(after))
    head = Prefix.similarity([word[0] for word in old], [word[0] for word in new])
    tail = Postfix.similarity([word[0] for word in old[head:]], [word[0] for word in new[head:]])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    return (old[0].start(), old[-1].end()) if old else (0, 0), (new[0].start(), new[-1].end()) if new else (0, 0)


def with_leftover_marked(before: str, after: str, said: str, language: Language) -> str:
    """Turns "Ana, who has the key" into "Bo (previously Ana, who has the key)", so no word is lost or made false."""
    (start, end), (_, new_end) = differing(before, after)
    if not (end and new_end):
        return after
    is_value = any(value.start < end and start < value.end for value in values(before, language))
    kept = len(_matched(_REST_OF_CLAUSE if is_value else _CLOSING_MARKS, before[end:]))
    kept += len(_matched(language.cues["honorific"], before[end + kept :]))
    rest = before[end + kept :]
    leftover = _leftover(rest, before[start:end], is_value, language)
    if not leftover or not after.endswith(rest) or terms(leftover[1]) <= terms(said):
        return after
    start = before.rfind(" ", 0, start) + 1 if language.spaced else start
    history = language.phrases["formerly"].format(before[start : end + kept], leftover[1])
    return after.removesuffix(rest) + history + rest[leftover.end() :]


def without_history(saved: str, language: Language) -> str:
    """Up to a closing "(previously ...)", which no later correction should touch."""
    head, mark, history = saved.rpartition(_history_mark(language))
    return head if mark and re.fullmatch(r".*[)）][.。]?", history) else saved


def _matched(pattern: re.Pattern[str], text: str) -> str:
    return found[0] if (found := pattern.match(text)) else ""


def _leftover(rest: str, old: str, is_value: bool, language: Language) -> re.Match[str] | None:
    """A figure worked out from the old value, or a remark on the old name."""
    found = _ASIDE.match(rest) or _NEXT_CLAUSE.match(rest)
    if not found or rest.startswith(_history_mark(language)) or language.has("limit", found[1]):
        return None
    text = found[1]
    if is_value:
        return found if language.opens("inference", text) and values(text, language) else None
    if found.re is _ASIDE:
        is_detail = bool(_DETAIL.search(text)) and not (language.opens("restriction", text) or is_negated(text))
    else:
        is_detail = rest[0] != " " and bool(_CONTACT.match(text))
    names_it = not rest.startswith(" ") and old.casefold() in re.findall(r"\w+", text.casefold())
    return found if is_detail or names_it or language.opens("remark", text) else None


def _history_mark(language: Language) -> str:
    return language.phrases["formerly"].partition("{")[0]
