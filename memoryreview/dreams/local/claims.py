"""Cuts a statement into claims that could each bear on one saved sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from memoryreview.dreams.local.language import Language
from memoryreview.dreams.local.speech import PUNCTUATION, clause_spans, singled_out, trimmed, unquoted, without
from memoryreview.dreams.local.statements import Statement
from memoryreview.dreams.local.values import values, without_values
from memoryreview.dreams.local.vocabulary import Terms, is_negated, terms
from memoryreview.text.words import sentence_spans

_ASIDE = re.compile(r"(?<!\w)\([^()]*\)|（[^（）]*）")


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
    scope: Terms
    """What an earlier clause such as "for the docs site," limits it to."""
    earlier: Terms
    """What the clause before it said."""
    announces: bool
    """It is meant to be kept, or it overrules."""
    overrules: bool
    """It says that something changed or was wrong."""
    is_firm: bool
    """It says so with more than a "now"."""

    @property
    def denies(self) -> bool:
        return not terms(self.text) or is_negated(self.clause)

    @property
    def is_afterthought(self) -> bool:
        """It has nothing to add to a sentence that another clause has just corrected."""
        return self.denies or bool(self.borrowed and not values(self.text, self.statement.language))

    @property
    def is_choice(self) -> bool:
        """It starts as "we use" does, so what follows is a value and not a subject."""
        return any(self.statement.language.opens("choice", text) for text in (self.clause, self.text))


def claims(statement: Statement) -> Iterator[Claim]:
    language, sentence = statement.language, _as_one_sentence(statement.text)
    plain = unquoted(sentence)
    if language.has("one_off", plain) or language.has("soon", plain):
        return
    rejecting, rejected = list(language.cues["rejection"].finditer(plain)), rejected_in(sentence, language)
    is_ruling = language.has("standing", plain) or language.has("decision", plain)
    is_lasting = is_ruling or statement.asked_to_keep or language.has("remember", trimmed(plain, language))
    overrules = is_ruling or statement.disputes or bool(rejected) or language.has("change", plain)
    announces = is_lasting or overrules
    tells_of_change = language.has("change", without("faint", plain, language))
    is_firm = is_lasting or statement.disputes or tells_of_change
    if not announces and len(terms(sentence) & terms(statement.reply_to)) < 2:
        return
    kept = sentence
    left_out = (*rejecting, *_ASIDE.finditer(plain))
    for start, end in (span for each in left_out for span in (each.span(), singled_out(each))):
        kept = kept[:start] + " " * (end - start) + kept[end:]
    # A bare "use pnpm, not npm" may be meant for the task at hand.
    has_changed = language.has("change", unquoted(kept))
    is_meant = statement.disputes and (bool(rejected) or tells_of_change)
    subject = terms(statement.reply_to) if is_firm or rejected else frozenset()
    scope = earlier = Terms()
    spans = _clauses(sentence, language)
    if len(spans) > 1 and tells_of_change and language.has("change", last := kept[slice(*spans[-1])]):
        subject = subject or terms(without("change", last, language))  # "It's 5173 now, we changed the port."
    for start, end in spans:
        clause, text = trimmed(sentence[start:end], language), kept[start:end]
        for cue in ("remember", "standing", "preamble", "denial", "timing"):
            text = without(cue, trimmed(text, language), language)
        # "No longer" marks a change, but what it denies must stay denied.
        positive = without("change", trimmed(text, language), language)
        text = positive if is_negated(positive) == is_negated(text) or not values(text, language) else text
        is_order = language.opens("task", clause) and not (is_lasting or is_meant)
        is_order &= not (has_changed and rejected and language.opens("choice", clause))
        is_aside = any(language.has(cue, clause) for cue in ("additive", "past"))
        is_aside |= any(language.opens(cue, clause) for cue in ("question", "supposing"))
        if terms(clause) and not (is_order or is_aside):
            borrowed = subject if _leans(text, language) else frozenset()
            yield Claim(statement, clause, text, rejected, borrowed, scope, earlier, announces, overrules, is_firm)
        # What follows "not X any more" or "X is gone" takes its place.
        is_meant |= language.has("change", clause) and (is_negated(text) or len(terms(text)) <= is_negated(clause))
        is_meant |= bool(terms(clause) & rejected) and not terms(text) and not is_negated(clause)
        if language.spaced and language.opens("condition", text):
            scope = terms(text)
        if not language.has("denial", clause) or len(terms(text)) > 1:
            subject = terms(text) or (subject | terms(clause) - rejected)
            earlier = terms(text) or earlier


def _leans(text: str, language: Language) -> bool:
    """It has no subject of its own."""
    is_bare = len(terms(without_values(text, values(text, language)))) < 2
    return is_bare or language.opens("dangling", text) or text.split()[0].casefold() in language.words["copulas"]


def rejected_in(sentence: str, language: Language) -> Terms:
    """The old one, wherever it says "not the old one"."""
    found = language.cues["rejection"].finditer(unquoted(_as_one_sentence(sentence)))
    return terms(without("timing", " ".join(sentence[slice(*singled_out(each))] for each in found), language))


def _as_one_sentence(text: str) -> str:
    text = text.rstrip(PUNCTUATION)
    for _, end in sentence_spans(text)[:-1]:
        text = text[: end - 1] + ("," if text[end - 1].isascii() else "、") + text[end:]
    return text


def _clauses(sentence: str, language: Language) -> list[tuple[int, int]]:
    """A clause of one word belongs to the one before it: "on Mondays and Fridays"."""
    spans: list[tuple[int, int]] = []
    for start, end in clause_spans(sentence, language):
        clause = without("change", sentence[start:end], language)
        if spans and language.opens("range", clause) and len(terms(clause)) == 1:
            start = spans.pop()[0]
        spans.append((start, end))
    return spans
