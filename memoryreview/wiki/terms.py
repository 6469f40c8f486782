"""Tells whether a sentence holds an exact term: an amount, a date, a period, a share, an address or the like."""

import re
from collections import Counter
from dataclasses import dataclass
from importlib.resources import files

import msgspec

from memoryreview.sources.sentences import CLAUSE_NUMBER
from memoryreview.text.links import unlinked


@dataclass(frozen=True, eq=False)
class Language:
    common: frozenset[str]
    exact: re.Pattern[str]


def _either(patterns: str) -> str:
    return "(?:" + "|".join(patterns.split()).replace("_?", r"\s?").replace("_", r"\s") + ")"


def _language(cues: dict[str, str]) -> Language:
    numbers, small, units, exact = (_either(cues[name]) for name in ("numbers", "small", "units", "exact"))
    pattern = rf"\b(?:{numbers}|{small}[\s-]+(?:\w+\s+)?{units}|{exact})\b"
    return Language(frozenset(cues["common"].split()), re.compile(pattern, re.IGNORECASE))


_CUES = msgspec.yaml.decode((files(__package__) / "terms.yaml").read_bytes(), type=dict[str, dict[str, str]])
_LANGUAGES = [_language(cues) for cues in _CUES.values()]
_PARTS = _either(" ".join(cues["parts"] for cues in _CUES.values()))
_HAN_NUMBER = "[〇零一二两三四五六七八九十百千万萬亿億壹贰叁肆伍陆柒捌玖拾佰仟半]"
_PLACE = r"\d{1,3}(?:\.\d{1,3})*[a-z]?(?:\s?\(\w{1,4}\))*(?![\w%]|[.,]\d)"
# After "clause 4 and", a number is one more clause unless a word such as "days" follows it.
_LISTED = rf"(?:\s?[,–-]\s?|,?\s(?:and|or|to|through|und|bis|y|et|e|и)\s){_PLACE}"
_LIST_END = (
    r"(?=\s?[^\w\s%€]|\s?$|\s(?:of|and|or|above|below|shall|will|are|is|do|appl\w+|surviv\w+|here\w+|in|des|der|de)\b)"
)
_NO_TERMS = re.compile(
    rf"\b(?:page|seite|página|pagina)\s\d+\s?(?:of|von|de|sur|di|van|/)\s?\d+"
    rf"|(?:\b{_PARTS}\s|§§?\s?){_PLACE}(?:(?:{_LISTED})+{_LIST_END})?"
    rf"|第(?:\d|\.|{_HAN_NUMBER})+[条條款项項章节節号]|\bAct,?(?:\sof)?\s\d{{4}}|\b(?:Regulation|Directive)\s(?:\(E[UC]\)\s)?[\d/]+"
    r"|\[\^?\d{1,3}\]:?|(?<!\bone\s)\([1-9]\)(?!\s(?:\w+\s)?(?:day|week|month|year))"
    r"|https?://\S+|(?:©|\bcopyright(?:\s\(c\))?)\s?\d{4}(?:\s?[–-]\s?\d{2,4})?",
    re.IGNORECASE,
)
_CONTENTS_LINE = re.compile(r"(?:\. ?){5,}\s*\d{1,4}\s*\|?\Z")
_IN_ANY_LANGUAGE = re.compile(
    rf"[\d¼-¾⅐-⅞]|\w@\w|百分之|{_HAN_NUMBER}(?:[个個ヶかカ箇]?(?:工作|営業|自然)?[日天周週月年]|个?小时|時間|分钟|[元円倍割%％])"
)
_WORD = re.compile(r"[^\W\d]+")


def language_of(text: str, otherwise: Language = _LANGUAGES[0]) -> Language:
    counts = Counter(_WORD.findall(text[:5000].lower()))
    scores = {language: sum(counts[word] for word in language.common) for language in (otherwise, *_LANGUAGES)}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] > 1 else otherwise


def is_exact(sentence: str, language: Language) -> bool:
    """Clause numbers, cross-references and page numbers do not count."""
    words = sentence.lstrip("*_# ")
    if _CONTENTS_LINE.search(words[-40:]):
        return False
    while number := CLAUSE_NUMBER.match(words):
        words = words[number.end() :].lstrip("*_")
    words = _NO_TERMS.sub(" ", unlinked(words) if "](" in words else words).replace("*", "")
    return bool(_IN_ANY_LANGUAGE.search(words) or language.exact.search(words))
