"""The ways in which a claim can share a saved sentence's words and still say nothing against it."""

import re

from memoryreview.dreams.local.claims import Claim
from memoryreview.dreams.local.values import values, without_values
from memoryreview.dreams.local.vocabulary import LIGHT, Terms, ordered_terms, share, terms

_OWNER = re.compile(r"(?:\w+ )?(\w+)['’]s \w")


def bears_on(claim: Claim, saved: str, context: Terms) -> bool:
    known = terms(saved) | context
    if share(terms(claim.text), known) < 0.25 and not terms(saved) & (claim.rejected | claim.borrowed):
        return False
    return not (_is_elsewhere(known, claim) or _is_remark(claim) or _is_reading(saved, claim))


def _is_elsewhere(known: Terms, claim: Claim) -> bool:
    """An owner or an earlier clause narrows it, or that clause is what it leans on: "yarn, not npm, it's faster"."""
    language, scope = claim.statement.language, claim.scope
    if language.spaced and language.opens("condition", claim.text) and len(terms(claim.text)) > 2:
        scope = frozenset(ordered_terms(claim.text)[:1])
    if owner := _OWNER.match(claim.text):
        scope = terms(owner[1]) or scope
    if scope and scope.isdisjoint(known):
        return True
    is_own_value = not claim.rejected and values(claim.text, language)
    return not is_own_value and bool(claim.borrowed and claim.earlier - known - LIGHT)


def _is_remark(claim: Claim) -> bool:
    """In "we dropped npm, it's awful" the plain word after "it's" is no successor."""
    language = claim.statement.language
    is_plain = re.fullmatch(r"[a-z'’ ]+", claim.clause) and not values(claim.text, language)
    is_comment = language.opens("dangling", claim.clause) and not language.has("change", claim.clause)
    return bool(claim.earlier or claim.rejected) and bool(is_plain) and is_comment and not claim.denies


def _is_reading(saved: str, claim: Claim) -> bool:
    """Saying how large a thing is does not move the limit on it."""
    language = claim.statement.language
    if not language.has("limit", saved) or language.has("limit", claim.text):
        return False
    figures = values(claim.text, language)
    names_little = len(terms(without_values(claim.text, figures)) & terms(saved)) < 2
    return language.has("reading", claim.text) or (bool(figures) and names_little and not claim.is_firm)
