"""Cuts a statement into claims that could each bear on one saved sentence."""

from collections.abc import Iterator
from dataclasses import dataclass

from memoryreview.dreams.local.speech import PUNCTUATION, clause_spans, trimmed, unquoted, without
from memoryreview.dreams.local.statements import Statement
from memoryreview.dreams.local.values import values, without_values
from memoryreview.dreams.local.vocabulary import Terms, terms


@dataclass(frozen=True)
class Claim:
    """One clause of a statement."""

    statement: Statement
    clause: str
    text: str
    """The clause without "now", "actually" and "not the old one"."""
    rejected: Terms
    borrowed: Terms
    """What a clause such as "it's 5173 now" is about."""
    announces: bool
    """It is meant to be kept, or it overrules."""
    overrules: bool
    """It says that something changed or was wrong."""


def claims(statement: Statement) -> Iterator[Claim]:
    language, sentence = statement.language, statement.text.rstrip(PUNCTUATION)
    plain = unquoted(sentence)
    if language.has("one_off", plain):
        return
    rejections = list(language.cues["rejection"].finditer(plain))
    rejected = terms(" ".join(sentence[slice(*found.span(found.lastindex or 0))] for found in rejections))
    is_ruling = language.has("standing", plain) or language.has("decision", plain)
    is_lasting = is_ruling or statement.asked_to_keep or language.has("remember", trimmed(plain, language))
    overrules = is_ruling or statement.disputes or bool(rejected) or language.has("change", plain)
    announces = is_lasting or overrules
    if not announces and len(terms(sentence) & terms(statement.reply_to)) < 2:
        return
    kept = sentence
    for found in rejections:
        kept = kept[: found.start()] + " " * len(found[0]) + kept[found.end() :]
    subject = terms(statement.reply_to) if statement.disputes else frozenset()
    for start, end in _clauses(statement):
        clause, text = trimmed(sentence[start:end], language), kept[start:end]
        for cue in ("remember", "standing", "preamble", "denial", "timing", "change"):
            text = without(cue, trimmed(text, language), language)
        is_order = language.opens("task", clause) and not (is_lasting or (statement.disputes and rejected))
        if terms(clause) and not (is_order or language.opens("question", clause) or language.has("additive", clause)):
            leans = language.opens("dangling", text) or len(terms(without_values(text, values(text, language)))) < 2
            yield Claim(statement, clause, text, rejected, subject if leans else frozenset(), announces, overrules)
        subject = terms(text) or subject


def _clauses(statement: Statement) -> list[tuple[int, int]]:
    """A clause of one word belongs to the one before it: "on Mondays and Fridays"."""
    sentence, language = statement.text, statement.language
    spans: list[tuple[int, int]] = []
    for start, end in clause_spans(sentence, language):
        clause = without("change", sentence[start:end], language)
        if spans and language.opens("range", clause) and len(terms(clause)) == 1:
            start = spans.pop()[0]
        spans.append((start, end))
    return spans
