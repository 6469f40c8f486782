"""Whether a statement speaks to a saved sentence, and how that sentence should read if it does."""

from collections.abc import Iterator
from dataclasses import dataclass

from memoryreview.dreams.local.facts import worded
from memoryreview.dreams.local.names import phrases, swap_name
from memoryreview.dreams.local.speech import PUNCTUATION, clause_spans, trimmed, unquoted, without
from memoryreview.dreams.local.statements import Statement
from memoryreview.dreams.local.values import Value, swap_values, values
from memoryreview.dreams.local.vocabulary import Terms, in_scopes, is_negated, ordered_terms, share, terms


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
    """It says that something changed or was wrong."""


@dataclass(frozen=True)
class Revision:
    text: str
    """The saved sentence itself, where the claim agrees with it."""
    fit: float


def claims(statement: Statement) -> Iterator[Claim]:
    language, sentence = statement.language, statement.text.rstrip(PUNCTUATION)
    plain = unquoted(sentence)
    if language.has("one_off", plain):
        return
    rejections = list(language.cues["rejection"].finditer(plain))
    rejected = terms(" ".join(sentence[slice(*found.span(found.lastindex or 0))] for found in rejections))
    is_lasting = statement.asked_to_keep or language.has("standing", plain)
    is_lasting |= any(language.has(cue, trimmed(plain, language)) for cue in ("remember", "decision"))
    announces = is_lasting or statement.disputes or bool(rejected) or language.has("change", plain)
    kept = sentence
    for found in rejections:
        kept = kept[: found.start()] + " " * len(found[0]) + kept[found.end() :]
    subject = terms(statement.reply_to) if statement.disputes else frozenset()
    for start, end in _clauses(statement):
        clause, text = trimmed(sentence[start:end], language), kept[start:end]
        if language.opens("condition", clause) and language.has("hypothetical", clause):
            return
        for cue in ("remember", "standing", "preamble", "denial", "change"):
            text = without(cue, trimmed(text, language), language)
        is_order = language.opens("task", clause) and not (is_lasting or statement.disputes)
        if not is_order and not language.opens("question", clause) and terms(clause):
            leans = language.opens("dangling", text) or len(terms(_without_values(text, statement))) < 2
            yield Claim(statement, clause, text, rejected, subject if leans else frozenset(), announces)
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


def revise(saved: str, context: Terms, claim: Claim) -> Revision | None:
    language = claim.statement.language
    old, new = values(saved, language), values(claim.text, language)
    about = ordered_terms(_blanked(saved, old))
    said = ordered_terms(_blanked(claim.text, new))
    mine, theirs = frozenset(about), frozenset(said) | claim.borrowed
    shared = theirs & (mine | context)
    names_old = bool(claim.rejected & terms(saved))
    echoed = share(terms(saved), terms(claim.statement.reply_to)) >= 0.5
    if not theirs & mine or _other_scope(frozenset(said), mine | context):
        return None
    covered = share(mine, theirs | claim.rejected)
    fit = covered + share(theirs, shared) + names_old + echoed / 4

    if _reverses(saved, claim):
        text = without("standing", without("remember", claim.clause, language), language)
        return Revision(worded(text, language) + saved[len(saved.rstrip(".。")) :], fit)
    if is_negated(saved) != is_negated(claim.text):
        return None
    if terms(claim.text) <= terms(saved) | context:
        return Revision(saved, fit) if share(terms(saved), terms(claim.text)) >= 0.5 else None

    is_same_subject = names_old or not _other_subject(about, said, mine | context, theirs | context, echoed)
    is_close = len(shared) > 1 or names_old or echoed or covered >= 0.5
    if not (is_same_subject and is_close and (claim.announces or (echoed and covered >= 0.5))):
        return None
    if any(value.key not in [other.key for other in old] for value in new) and old:
        extras = frozenset(said) - mine - context
        is_alike = len(extras) <= 1 + (names_old or echoed) + 2 * (not language.spaced) and covered >= 0.3
        revised = swap_values(saved, old, new, claim.rejected) if is_alike or (names_old and len(extras) < 3) else None
    elif saved.lstrip().startswith("|"):
        return None
    else:
        sure = claim.statement.disputes or echoed
        revised = swap_name(saved, claim.text, context, claim.rejected, language, sure)
        if revised and len(phrases(claim.text, revised, language, context)) > 1:
            return None
    return Revision(revised, fit) if revised else None


def _reverses(saved: str, claim: Claim) -> bool:
    """The claim is the whole saved sentence with a "not" added or taken away."""
    mine, theirs = terms(saved), terms(claim.clause)
    return (
        claim.announces
        and is_negated(saved) != is_negated(claim.clause)
        and (claim.statement.language.has("change", claim.clause) or claim.statement.disputes)
        and terms(claim.text) <= mine | terms(claim.clause) - claim.rejected
        and min(share(mine, theirs), share(theirs, mine)) >= 0.7
        and len(clause_spans(saved, claim.statement.language)) == 1
        and not saved.lstrip().startswith("|")
    )


def _other_subject(about: list[str], said: list[str], mine: Terms, theirs: Terms, echoed: bool) -> bool:
    """ "The admin server" is not "the dev server", and "the enterprise refund window" is not "the refund window"."""
    if not said or not about or said[0] in mine:
        return bool(about) and about[0] not in theirs and not echoed and share(frozenset(about), theirs) < 0.5
    leads_on = len(said) > 1 and said[1] in mine
    return leads_on and (not echoed or about[0] not in theirs)


def _other_scope(said: Terms, saved: Terms) -> bool:
    return bool(in_scopes(said) - saved and in_scopes(saved) - said)


def _blanked(text: str, found: list[Value]) -> str:
    for value in reversed(found):
        text = f"{text[: value.start]} {text[value.end :]}"
    return text


def _without_values(text: str, statement: Statement) -> str:
    return _blanked(text, values(text, statement.language))
