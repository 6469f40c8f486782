"""What a statement is about, without its values and its yes or no. Statements that can disagree have one gist."""

import re
from functools import cache
from itertools import chain

from memoryreview.dreams.local.chunks import by_chunk
from memoryreview.dreams.local.language import LANGUAGES, in_any_language
from memoryreview.dreams.local.tidying.lexicon import all_terms, all_words
from memoryreview.dreams.local.vocabulary import Terms, ordered_terms
from memoryreview.text.words import HAN, is_unspaced

_VALUE_CUES = ("weekday", "month", "frequency", "number", "measure")
_AMOUNT = re.compile(r"(?<![^\s(*`~≈=:])(?:[$€£¥v]?\d[\w.,:%]*|[ap]\.?m\b|https?://\S+|[\w.+-]+@\S+)", re.I)
_HAN = re.compile(f"[{HAN}]")


def gist(text: str) -> Terms:
    return frozenset().union(*map(_of_chunk, text.split()))


def ordered_gist(text: str) -> list[str]:
    return list(chain.from_iterable(map(_of_chunk, text.split())))


@by_chunk
def _of_chunk(chunk: str) -> tuple[str, ...]:
    """Han goes by single characters, as the pairs would change with the value between them."""
    if is_unspaced(chunk):
        chunk = _unspaced_noise().sub(" ", chunk)
        return (*_HAN.findall(chunk), *ordered_terms(_HAN.sub(" ", chunk)))
    chunk = _AMOUNT.sub(" ", chunk)
    if _value_word().fullmatch(f"{chunk.strip('.,;:*()`')} "):
        return ()
    return tuple(choices().get(term, term) for term in ordered_terms(chunk) if term not in all_terms("light"))


@cache
def choices() -> dict[str, str]:
    """For a term such as "tabs", the set of alternatives that it is one of."""
    return {term: group for group in all_words("choices") for term in ordered_terms(group)}


@cache
def _value_word() -> re.Pattern[str]:
    patterns = (language.cues[cue].pattern for language in LANGUAGES if language.spaced for cue in _VALUE_CUES)
    return re.compile(f"(?:{'|'.join(patterns)}) ", re.I)


@cache
def _unspaced_noise() -> re.Pattern[str]:
    words = {*all_words("light"), *in_any_language("stop"), *in_any_language("negations")}
    cues = [language.cues[cue].pattern for cue in _VALUE_CUES for language in LANGUAGES if not language.spaced]
    longest_first = sorted(filter(is_unspaced, words), key=lambda word: (-len(word), word))
    return re.compile("|".join([r"(?<![a-z-])\d[\d.,:%]* ?(?:[kmgt]b|[月日号点時])?", *longest_first, *cues]), re.I)
