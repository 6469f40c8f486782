"""Whether a person's sentence says what a saved one says, or the same thing with one telling difference."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache

from rapidfuzz.distance import Postfix, Prefix

from memoryreview.dreams.local.language import Language
from memoryreview.dreams.local.speech import clause_spans, trimmed, unquoted, without
from memoryreview.dreams.local.values import values, without_values
from memoryreview.dreams.local.vocabulary import LIGHT, Terms, in_scopes, is_negated, share, terms, wording
from memoryreview.text.words import CODE, WORD

_MOST_CLAUSES = 6
_FRAMING = ("remember", "standing", "preamble", "denial")
_NARROWING = ("one_off", "soon", "past", "reported")
_LABEL = re.compile(r"\*\*(?:Why|How to apply|Note|Rule)(?::\*\*|\*\*:)|(?:Why|How to apply):")
# What changes when "I prefer my diffs small" is written down as "The user prefers their diffs small".
_SPEAKER = re.compile(r"^(?:i'm|i am|i|we're|we|the user)\s|\b(?:my|our|their|the user's|now|also|actually)\b", re.I)
_PLACING = frozenset(wording("in on for of"))


class Difference(Enum):
    VALUE = auto()
    NEGATION = auto()
    NAME = auto()


def says(said: str, saved: str, context: Terms, language: Language) -> bool:
    """Word for word, but for articles, the speaker, and words that the note's title or headings supply."""
    wanted = _words(saved, language)
    is_exact = all(code.strip("`") in said for code in CODE.findall(saved)) and _signs(saved) <= _signs(said)
    return len(wanted) > 1 and is_exact and any(_fits(words, wanted, context) for words in _readings(said, language))


def _signs(text: str) -> set[str]:
    """Units in which case matters: Mb is not MB."""
    return set(re.findall(r"(?<=\d) ?([KMGT]i?[Bb])\b", text))


def _words(text: str, language: Language) -> tuple[str, ...]:
    text = _LABEL.sub("", text.replace("’", "'"))
    for cue in _FRAMING:
        text = without(cue, trimmed(text, language), language)
    return wording(_SPEAKER.sub(" ", trimmed(text, language)))


def _fits(words: Sequence[str], wanted: Sequence[str], context: Terms) -> bool:
    extra, at = [], 0
    for word in words:
        if at < len(wanted) and word == wanted[at]:
            at += 1
        else:
            extra.append(word)
    named = [word for word in extra if word not in _PLACING]
    return at == len(wanted) and bool(named) == bool(extra) and all(Terms() < terms(word) <= context for word in named)


@lru_cache(maxsize=64)
def _readings(sentence: str, language: Language) -> list[tuple[str, ...]]:
    return [_words(part, language) for part in _parts(sentence, language)]


def _parts(sentence: str, language: Language) -> Iterator[str]:
    """The sentence, and each run of its clauses that the others neither narrow nor deny."""
    yield sentence
    spans = clause_spans(sentence, language)
    if len(spans) > _MOST_CLAUSES or any(language.has(cue, unquoted(sentence)) for cue in _NARROWING):
        return
    clauses = [sentence[start:end].strip() for start, end in spans]
    for first in range(len(clauses)):
        is_joined = language.opens("joint", clauses[first]) or sentence[: spans[first][0]].rstrip().endswith(";")
        if not all(_may_precede(clause, is_joined, language) for clause in clauses[:first]):
            continue
        for last in range(first, len(clauses)):
            is_parted = sentence[spans[last][1] :].startswith(";")
            if all(_may_follow(clause, is_parted, language) for clause in clauses[last + 1 :]):
                yield sentence[spans[first][0] : spans[last][1]]


def _may_precede(clause: str, is_joined: bool, language: Language) -> bool:
    if not _words(clause, language):
        return True
    plain = trimmed(clause, language)
    if language.opens("condition", plain) or language.opens("restriction", plain):
        return False
    return language.has("rejection", clause + ",") if is_negated(clause) else is_joined and len(terms(clause)) > 1


def _may_follow(clause: str, is_parted: bool, language: Language) -> bool:
    if language.has("denial", clause):
        return False
    if rejection := language.cues["rejection"].fullmatch(clause.rstrip(".!")):
        return not language.opens("condition", rejection[rejection.lastindex or 0])
    goes_on = language.opens("range", clause) and len(terms(clause)) < 2  # "on Mondays and Fridays"
    stands_apart = (is_parted or language.opens("joint", clause)) and not goes_on
    narrows = any(language.opens("restriction", text) for text in (clause, trimmed(clause, language)))
    return not _words(clause, language) or (stands_apart and not narrows)


def difference(said: str, saved: str, context: Terms, language: Language) -> Difference | None:
    """How the two disagree, where they are plainly about one thing."""
    new, old = values(said, language), values(saved, language)
    about, subject = terms(without_values(said, new)) - LIGHT, terms(without_values(saved, old)) - LIGHT
    if in_scopes(about) - subject - context:
        return None
    is_named = len(about & subject) > 1 or about == subject
    closeness = min(share(subject, about), share(about, subject | context)) if is_named else 0
    if is_negated(said) != is_negated(saved):
        return Difference.NEGATION if closeness >= 0.8 and {v.key for v in new} == {v.key for v in old} else None
    rivals = [value for value in new if value.key not in {other.key for other in old}]
    # In "Server 2 has a GPU" the number says which one is meant.
    is_label = any(
        v.kind == "number" and len(terms(said[: v.start])) == 1 and said[: v.start].istitle() for v in rivals
    )
    if {value.kind for value in rivals} & {value.kind for value in old}:
        return Difference.VALUE if closeness >= 0.6 and not is_label else None
    return Difference.NAME if _swaps_a_name(said, saved, language) else None


def _swaps_a_name(said: str, saved: str, language: Language) -> bool:
    new, old = _words(said, language), _words(saved, language)
    head, tail = Prefix.similarity(new, old), Postfix.similarity(new, old)

    def is_name(words: Sequence[str], text: str) -> bool:
        names = [word for word in WORD.findall(text) if word != word.lower()] + CODE.findall(text)
        differing = words[head : len(words) - tail]
        return 0 < len(differing) <= 2 and set(differing) <= set(wording(" ".join(names)))

    return head + tail > 1 and is_name(new, said) and is_name(old, saved)
