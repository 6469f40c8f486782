"""Swaps the old value that a person names, as in "pnpm now, not npm", however differently the two are worded."""

from dataclasses import replace

from memoryreview.dreams.local.claims import Claim
from memoryreview.dreams.local.names import narrowed, phrases, swapped
from memoryreview.dreams.local.values import swap_values, values, without_values
from memoryreview.dreams.local.vocabulary import LIGHT, Terms, in_scopes, is_negated, share, terms


def replace_rejected(saved: str, context: Terms, claim: Claim) -> str | None:
    """Apart from the new value, the claim may say nothing that the sentence does not, or it is about something else."""
    language, said = claim.statement.language, terms(claim.text)
    rejected = claim.rejected - said - LIGHT
    if share(rejected - context or rejected, terms(saved)) < 1 or is_negated(saved) or is_negated(claim.text):
        return None
    known = (terms(saved) | context) - rejected
    anchors = (said | claim.borrowed | terms(claim.statement.reply_to)) & known - LIGHT
    old, new = values(saved, language), values(claim.text, language)
    if new and any(value.key & rejected for value in old):
        extras = terms(without_values(claim.text, new)) - known - LIGHT
        return swap_values(saved, old, new, rejected) if anchors and not extras else None
    is_choice = claim.is_choice or language.has("replacement", claim.clause)
    places = [each for each in phrases(saved, claim.text, language) if terms(each.text) & rejected]
    places = [narrowed(each, claim.rejected) for each in places if not language.has("weekday", each.text)]
    for named in (rejected, claim.rejected):
        places = [place for place in places if named <= terms(place.text)] or places
    offered = phrases(claim.text, saved, language, context | LIGHT)
    if len(offered) == 2 and offered[0].is_name and claim.text[offered[0].end :].strip() == offered[1].text:
        offered = [replace(offered[0], text=claim.text[offered[0].start :])]  # "POSIX sh"
    if len(offered) == 2 and said & anchors and not in_scopes(said - known):
        offered = [each for each in offered if each.is_name]
    if len(offered) != 1 or not (anchors or is_choice) or len({place.text for place in places}) != 1:
        return None
    if language.has("state", offered[0].text) or not offered[0].can_replace(places[0]):
        return None
    for place in reversed(places):
        saved = swapped(saved, place, offered[0])
    return saved
