"""Whether a claim speaks to a saved sentence, and how that sentence should read if it does."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from memoryreview.dreams.local.claims import Claim
from memoryreview.dreams.local.facts import worded
from memoryreview.dreams.local.leftovers import without_history
from memoryreview.dreams.local.names import LITERAL, phrases, swap_name
from memoryreview.dreams.local.relevance import bears_on
from memoryreview.dreams.local.replacements import replace_rejected
from memoryreview.dreams.local.speech import clause_spans, without
from memoryreview.dreams.local.tidying.lexicon import lexicon_of
from memoryreview.dreams.local.values import swap_values, values, without_values
from memoryreview.dreams.local.vocabulary import LIGHT, Terms, in_scopes, is_negated, ordered_terms, share, terms

_MOST_CLAUSES = 4
_SHORT = 6
"""Terms in a sentence that is about one thing only."""


@dataclass(frozen=True)
class Revision:
    text: str
    """The saved sentence itself, where the claim agrees with it."""
    fit: float


def revise(saved: str, context: Terms, claim: Claim) -> Revision | None:
    """Tries the whole sentence, then each of its clauses. `context` is what its file and headings are about."""
    if not bears_on(claim, saved, context):
        return None
    current = without_history(saved, claim.statement.language)
    whole = _Comparison(current, context, claim)
    if text := whole.replacement() or whole.reversal() or whole.revision():
        return Revision(text + saved[len(current) :], whole.fit)
    spans = clause_spans(current, claim.statement.language)
    for start, end in spans if 1 < len(spans) <= _MOST_CLAUSES else ():
        part = _Comparison(saved[start:end], context, claim)
        if len(part.shared) + part.names_old > 1 and (text := part.revision()):
            return Revision(saved[:start] + text + saved[end:], part.fit)
    return None


class _Comparison:
    """A saved sentence beside a claim, each taken apart into its values and what it says them about."""

    def __init__(self, saved: str, context: Terms, claim: Claim) -> None:
        self.saved, self.context, self.claim = saved, context, claim
        self.language = claim.statement.language
        self.old, self.new = values(saved, self.language), values(claim.text, self.language)
        self.saved_about = ordered_terms(without_values(saved, self.old))
        self.said_about = ordered_terms(without_values(claim.text, self.new))
        self.known = context.union(self.saved_about)
        # "Kaya's email" is the address beside Kaya, whether or not the sentence calls it that.
        self.gives_address = all(any(value.kind == "address" for value in each) for each in (self.old, self.new))
        if self.gives_address:
            self.known |= terms(" ".join(self.language.cues["address"].findall(claim.statement.text)))
        self.said = claim.borrowed.union(self.said_about)
        self.shared = self.said & self.known
        self.extras = frozenset(self.said_about) - self.known - LIGHT
        self.covered = share(frozenset(self.saved_about) - LIGHT, self.said | claim.rejected)
        is_anchored = bool(self.shared) or self.language.has("replacement", claim.clause)
        self.names_old = is_anchored and share(claim.rejected, terms(saved)) >= 0.5
        # The agent has just repeated the sentence, and the person is answering that.
        echo = terms(saved) & terms(claim.statement.reply_to)
        echoes_value = any(value.key <= echo and value.key != echo for value in self.old)
        self.echoed = share(terms(saved), echo) >= 0.5 or (echoes_value and claim.statement.disputes)
        self.fit = self.covered + share(self.said, self.shared) + self.names_old + self.echoed / 4
        # What the person named counts for more than what only the agent did.
        self.fit += 0.2 * bool(claim.borrowed and set(self.said_about) & set(self.saved_about) - LIGHT)
        self.is_row = saved.lstrip().startswith("|")

    @cached_property
    def denies(self) -> bool:
        lacks = terms(" ".join(self.language.cues["lacking"].findall(self.saved)))
        return is_negated(self.saved if lacks & self.said else without("lacking", self.saved, self.language))

    def replacement(self) -> str | None:
        if not self.claim.rejected or self._is_other_scope():
            return None
        return replace_rejected(self.saved, self.context, self.claim)

    def reversal(self) -> str | None:
        """The claim in the person's words, where it is the whole saved sentence with a "not" added or taken away."""
        claim, language = self.claim, self.language
        mine, theirs = terms(self.saved), terms(claim.clause)
        if claim.is_firm and not (self.new or claim.rejected) and is_negated(claim.clause):
            # What no longer expires does not expire "after a year" either.
            mine = frozenset(self.saved_about) - ({value.neighbours[0] for value in self.old} - theirs)
        if (
            claim.overrules
            and min(share(mine, theirs), share(theirs, mine)) >= 0.7
            and self.denies != is_negated(claim.clause)
            and not (claim.rejected and (terms(claim.text) | claim.rejected) - mine)
            and len(clause_spans(self.saved, language)) == 1
            and not self._is_narrower()
            and not (self.is_row or self._is_other_scope() or in_scopes(theirs) - self.known)
        ):
            text = without("standing", without("remember", claim.clause, language), language)
            return worded(text, language) + self.saved[len(self.saved.rstrip(".。")) :]
        return None

    def revision(self) -> str | None:
        text = self._revised()
        if text and self.denies != is_negated(self.claim.text) and (self.denies or not self.names_old):
            return None
        return text

    def _revised(self) -> str | None:
        saved, claim = self.saved, self.claim
        if (self.said | claim.rejected).isdisjoint(self.saved_about) or self._is_other_scope():
            return None
        has_new_code = any(code.strip("`") not in saved for code in LITERAL.findall(claim.text))
        has_new_value = self.old and not {value.key for value in self.new} <= {value.key for value in self.old}
        if terms(claim.text) - LIGHT <= terms(saved) | self.context and not (has_new_code or has_new_value):
            agrees = share(terms(saved), terms(claim.text)) >= 0.5 or (claim.rejected and not self.names_old)
            return saved if agrees else None
        if not (claim.announces or (self.echoed and self.covered >= 0.5)) or not self._is_same_subject():
            return None
        if has_new_value:
            return self._with_new_values()
        return self._with_new_name() or (self._with_new_values() if self.old and self.new else None)

    def _is_other_scope(self) -> bool:
        said, saved = in_scopes(frozenset(self.said_about)), in_scopes(self.known)
        return bool(said - saved and saved - said)

    def _is_narrower(self) -> bool:
        """What it costs "for children" is not what it costs, and the edit would drop just those words."""
        text, said = self.claim.text, self.said_about
        if not self.language.spaced:  # The word for children runs straight into the word for tickets.
            return any(a in self.extras and a[-1] == b[0] and [b] == self.saved_about[:1] for a, b in pairwise(said))
        # The first word after a value may be another name for what it counts.
        if self.new and self.extras.intersection(ordered_terms(text[self.new[-1].end :])[1:]):
            return True
        limits = (text[found.end() :].split()[:2] for found in self.language.cues["case"].finditer(text))
        return any(self.extras.intersection(ordered_terms(" ".join(words))[:1]) for words in limits)

    def _is_same_subject(self) -> bool:
        said, about = self.said_about, self.saved_about
        if self.language.opens("possessive", self.claim.text) and not self.language.has("possessive", self.saved):
            return self.echoed
        if not (
            self.shared or self.names_old or self.claim.is_choice or self.language.has("change", self.claim.clause)
        ):
            return self.echoed
        # "Python 3.13" speaks to "Python 3.10", whatever else the saved sentence says.
        is_labelled = any(old.neighbours[0] == new.neighbours[0] != "" for old in self.old for new in self.new)
        is_labelled |= self.gives_address and len(self.shared) > 1
        # Many things are 4, so "not 4" does not say which is meant.
        names_other = bool(self.new and said) and said[0] in self.extras and not self.claim.is_choice
        if (self.names_old and not names_other) or (is_labelled and not self.extras):
            return True
        names_subject = bool(about) and about[0] in self.said | self.context
        if len(said) > 1 and not self.claim.is_choice and said[0] in self.extras and said[1] in self.known:
            # The admin server is not the dev server, and the enterprise refund window is not the refund window.
            return self.echoed and names_subject
        if names_other and not names_subject:
            return self.echoed
        is_ruled = any(self.language.has(cue, self.claim.clause) for cue in ("replacement", "standing"))
        if is_ruled and said and set(said) <= {*about[: 3 if self.language.spaced else None], *self.context}:
            return True  # "Piano moved to Friday" needs to name no more of "Mira's piano lesson".
        is_sure = len(self.shared) > 1 or (self.claim.statement.disputes and bool(self.old and self.new))
        if is_sure and said and said[0] in about[1:3] and len(self.extras) <= (not self.new):
            return True  # "Parts" for "replacement parts".
        # "The disk is at 91% now" takes a reading. It needs more than one word to move the disk alert.
        may_be_reading = any(value.kind in ("percent", "number", "money") for value in self.new)
        is_close = len(self.shared) > 1 or (said[:1] == about[:1] and (self.claim.is_firm or not may_be_reading))
        return self.echoed or self.covered >= 0.5 or (names_subject and is_close)

    def _with_new_values(self) -> str | None:
        """Each further word of the claim makes it likelier that the value belongs to something else."""
        language, claim = self.language, self.claim
        is_pointed = self.names_old or self.echoed or language.has("replacement", claim.clause)
        room = is_pointed + (len(self.shared) > 1) + 2 * (not language.spaced)
        reports_event = any(terms(word) & self.extras for word in language.cues["state"].findall(claim.text))
        # "10 per second" cannot take the place of the 100 in "100 per minute".
        units = [terms(" ".join(language.cues["measure"].findall(text))) for text in (self.saved, claim.text)]
        is_other_rate = (units[0] - units[1]).intersection(self.saved_about) and units[1] & self.extras
        if reports_event or is_other_rate or len(self.extras) > room or self._gives_difference() or self._is_narrower():
            return None
        # In "it went up to 7" and "it is up to 7 now" the "up to" is no bound.
        is_move = language.has("replacement", claim.clause) or language.has("reading", claim.clause)
        is_plain = is_move or (language.has("limit", self.saved) and not any(each.bound for each in self.old))
        new = [replace(value, bound="") for value in self.new] if is_plain else self.new
        return swap_values(self.saved, self.old, new, claim.rejected)

    def _gives_difference(self) -> bool:
        return self.language.has("difference", self.claim.clause) and not self.language.has("difference", self.saved)

    def _with_new_name(self) -> str | None:
        """A second name may as well be an addition, so a mere "remember" is enough only for what a thing is called."""
        claim, language = self.claim, self.language
        if self.is_row or not (claim.overrules or self.echoed or language.has("naming", self.saved)):
            return None
        is_in_its_place = claim.rejected or claim.statement.disputes or language.has("replacement", claim.clause)
        if not is_in_its_place and lexicon_of(self.saved).has("several", self.saved):
            return None  # Accepting one more card ends no other.
        is_ruled = (
            claim.is_choice or language.has("replacement", claim.clause) or language.has("standing", claim.clause)
        )
        # Where the values agree, other words that differ are mere wording.
        sure = not (self.old and self.new) and claim.overrules and (claim.statement.disputes or self.echoed or is_ruled)
        said = without_values(claim.text, [value for value in self.new if value.kind == "month"])
        revised = swap_name(self.saved, said, self.context, claim.rejected, language, sure)
        return revised if revised and self._bears_out(revised, said) else None

    def _bears_out(self, revised: str, said: str) -> bool:
        """After the swap, the sentence and the claim must say much the same, or the name was another thing's."""
        mine = terms(without_values(revised, values(revised, self.language)))
        unplaced = phrases(said, revised, self.language, self.context | LIGHT)
        if self.echoed or self.names_old:
            return len(unplaced) <= bool(self.shared) and (self.echoed or len(self.shared) > 1 or len(mine) <= _SHORT)
        anchors = self.shared & mine & terms(self.saved)
        if unplaced:
            is_covered = self.claim.statement.disputes or mine <= self.said | self.context
            return len(unplaced) == 1 and len(anchors) > 1 and is_covered
        return share(mine - LIGHT, self.said | self.context) >= 0.5 and (len(anchors) > 1 or len(mine - self.said) <= 2)
