"""Finds the lasting fact in a statement, and words it to be read without the conversation."""

import re
from dataclasses import dataclass
from enum import IntEnum

from memoryreview.dreams.local.language import Language
from memoryreview.dreams.local.speech import clause_spans, trimmed, unquoted, without
from memoryreview.dreams.local.statements import Statement
from memoryreview.dreams.local.tidying.calendar import absolute
from memoryreview.dreams.local.vocabulary import terms
from memoryreview.text.words import WORD

_NAME = re.compile(r"(?<!^)[A-Z][A-Za-z]|___")


class Ground(IntEnum):
    """Why a fact is worth keeping, surest first."""

    ASKED = 0
    STANDING = 1
    DECISION = 2
    PERSONAL = 3
    RULE = 4


@dataclass(frozen=True)
class Fact:
    text: str
    """In the person's words, without the request around them."""
    ground: Ground
    sources: tuple[Statement, ...]
    """Oldest first."""

    @property
    def language(self) -> Language:
        return self.sources[-1].language

    @property
    def line(self) -> str:
        at = self.sources[-1].at
        text = worded(absolute(self.text, at) if at else self.text, self.language)
        is_open = self.language.has("soon", unquoted(text))
        return self.language.phrases["dated"].format(text, at.date()) if at and is_open else text


def fact_in(statement: Statement) -> Fact | None:
    sentence, language = statement.text, statement.language
    spans = clause_spans(sentence, language)
    clauses = [trimmed(unquoted(sentence[start:end]), language) for start, end in spans]
    grounds = ((at, _ground(clause, language)) for at, clause in enumerate(clauses))
    first, ground = next(((at, ground) for at, ground in grounds if ground is not None), (0, None))
    if ground is None and language.opens("rule", ", ".join(clauses)):
        ground = Ground.RULE  # "Whenever a customer asks, ..." shows itself only across clauses.
    if statement.asked_to_keep:
        first, ground = 0, Ground.ASKED
    if ground is None or (statement.in_brief and ground > Ground.DECISION):
        return None
    if ground <= Ground.STANDING and not terms(_without_request(" ".join(clauses[first:]), language)):
        first = 0  # The request comes last: "..., remember that".
    if ground is Ground.RULE and _is_about_the_moment(clauses, first, language):
        return None
    is_labelled = first and sentence[spans[first - 1][1]] in ":：" and terms(clauses[first - 1])
    if ground is Ground.RULE and is_labelled and not language.opens("condition", clauses[first - 1]):
        return None  # "Caption idea: never stop exploring".
    if first and sentence[spans[first - 1][1]].isalpha():
        # A bare "and" does not end what an "if" governs.
        first = next((at for at in range(first) if language.opens("supposing", clauses[at])), first)
    leaving = (at for at in range(first + 1, len(spans)) if language.opens("digression", sentence[slice(*spans[at])]))
    del clauses[next(leaving, len(clauses)) :]
    while first and (language.opens("condition", clauses[first - 1]) or language.has("dangling", clauses[first])):
        first -= 1
    last = _last_clause(clauses, [sentence[end : end + 1] for _, end in spans], first, language)
    text = _without_request(sentence[spans[first][0] : spans[last][1]], language)
    if ground is Ground.ASKED and language.opens("errand", text) and not statement.asked_to_keep:
        if not language.has("habit", text):
            return None
        text = text.removeprefix("to ")
    plain = unquoted(text)
    is_datable = ground is Ground.ASKED and statement.at is not None
    is_passing = language.has("one_off", plain) or (language.has("soon", plain) and not is_datable)
    is_lasting = not is_passing and not language.has("dangling", re.split("[,，、]", plain)[0])
    is_lasting &= _is_earnest(ground, unquoted(sentence), language)
    is_whole = len(terms(text)) > 1 or (ground is Ground.PERSONAL) or len(WORD.findall(text)) > 2
    is_whole |= ground <= Ground.STANDING and language.opens("choice", text)  # "Use tabs".
    return Fact(text, ground, (statement,)) if is_lasting and is_whole and terms(text) else None


def _ground(clause: str, language: Language) -> Ground | None:
    if language.has("remember", clause):
        return Ground.ASKED
    if language.has("standing", clause):
        return Ground.STANDING
    if language.opens("decision", clause) or (not language.spaced and language.has("decision", clause)):
        return Ground.DECISION
    if language.has("personal", clause) and not any(language.opens(cue, clause) for cue in ("supposing", "handover")):
        return Ground.PERSONAL
    return Ground.RULE if language.opens("rule", clause) else None


def _is_earnest(ground: Ground, sentence: str, language: Language) -> bool:
    """The weaker grounds are also met by grumbling and by the small decisions of a day."""
    if ground is not Ground.ASKED and language.has("venting", sentence):
        return False
    has_name = _NAME.search(sentence) and language.code != "de"
    return ground is not Ground.DECISION or bool(has_name) or language.has("policy", sentence)


def _is_passing(clause: str, language: Language) -> bool:
    return language.has("one_off", clause) or language.has("soon", clause)


def _is_about_the_moment(clauses: list[str], rule: int, language: Language) -> bool:
    """What sounds like a rule is limited by a clause before it, or wondered at by one after it."""
    wonders = (language.opens("question", each) and not language.opens("task", each) for each in clauses[rule + 1 :])
    return any(_is_passing(clause, language) for clause in clauses[:rule]) or any(wonders)


def _last_clause(clauses: list[str], after: list[str], first: int, language: Language) -> int:
    """A fact runs on through its reasons and stops where the next piece of work is asked for.

    `after` has the character that follows each clause.
    """
    has_substance = is_conditional = False
    for at in range(first, len(clauses)):
        clause = clauses[at]
        # What a colon leads into belongs to it, and so do both halves of "whenever ..., do this and do that".
        runs_on = after[at - 1] == ":" or (is_conditional and after[at - 1].isalpha())
        is_conditional |= language.opens("condition", clause) and not has_substance
        moves_on = language.opens("question", clause) or (language.opens("task", clause) and not runs_on)
        if has_substance and (moves_on or (_is_passing(clause, language) and len(terms(clause)) > 2)):
            return at - 1
        has_substance |= bool(terms(_without_request(clause, language))) and not language.opens("condition", clause)
    return len(clauses) - 1


def _without_request(text: str, language: Language) -> str:
    for cue in ("remember", "standing", "remember", "preamble"):
        text = without(cue, trimmed(text, language), language)
    return trimmed(text, language)


def worded(text: str, language: Language) -> str:
    """With a capital, and without an "I" that the agent would take for itself. Quoted words stay as they are."""
    rewritten = text
    for pattern, replacement in language.rewrites:
        for found in reversed(list(pattern.finditer(unquoted(rewritten)))):
            rewritten = rewritten[: found.start()] + found.expand(replacement) + rewritten[found.end() :]
    if language.has("first_person", unquoted(rewritten)):
        return language.phrases["said"].format(text)
    opening = rewritten.split()[0].replace("'", "").rstrip(",:")
    return rewritten[0].upper() + rewritten[1:] if opening.isalpha() and opening.islower() else rewritten
