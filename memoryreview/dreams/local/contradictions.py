"""Saved sentences that a new fact may contradict, where it is not plain enough to correct them."""

from collections.abc import Iterator

from memoryreview.dreams.local.claims import rejected_in
from memoryreview.dreams.local.facts import Fact
from memoryreview.dreams.local.language import Language
from memoryreview.dreams.local.memory import Memory, Sentence
from memoryreview.dreams.local.values import values
from memoryreview.dreams.local.vocabulary import figures, in_scopes, is_negated, ordered_terms, share, terms


def contradicted(fact: Fact, memory: Memory) -> Iterator[Sentence]:
    said, rejected = terms(fact.text), rejected_in(fact.sources[-1].text, fact.language)
    for sentence in memory.about(said | rejected):
        scopes = in_scopes(said), in_scopes(terms(sentence.text) | sentence.context)
        is_elsewhere = all(scopes) and scopes[0].isdisjoint(scopes[1])
        holds_rejected = share(rejected, terms(sentence.text)) == 1 and not is_negated(sentence.text)
        if not is_elsewhere and (holds_rejected or _are_at_odds(fact.text, sentence.text, fact.language)):
            yield sentence


def _are_at_odds(new: str, old: str, language: Language) -> bool:
    """One denies the other, or they are built alike and give different values."""
    said, saved = terms(new), terms(old)
    overlap = max(share(said, saved), share(saved, said)) if len(said & saved) > 1 else 0
    if overlap >= 0.6 and is_negated(new) != is_negated(old):
        return True
    if (
        said <= saved
        or saved <= said
        or share(saved - figures(saved), said) < 0.5
        or is_negated(new)
        or is_negated(old)
    ):
        return False
    if language.opens("choice", new) and language.opens("choice", old):
        return True
    has_rival_value = {value.kind for value in values(new, language)} & {value.kind for value in values(old, language)}
    return ordered_terms(new)[0] == ordered_terms(old)[0] and (bool(has_rival_value) or overlap > 0.6)
