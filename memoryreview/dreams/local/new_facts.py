"""Things that a person asked to have remembered, or laid down for good, and that memory lacks."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from memoryreview.dreams.local.claims import Claim
from memoryreview.dreams.local.contradictions import contradicted
from memoryreview.dreams.local.facts import Fact, Ground, fact_in
from memoryreview.dreams.local.filing import Filing
from memoryreview.dreams.local.memory import Memory
from memoryreview.dreams.local.memory_index import MemoryIndex
from memoryreview.dreams.local.revision import revise
from memoryreview.dreams.local.statements import Statement
from memoryreview.dreams.local.vocabulary import Terms, figures, is_negated, share, terms
from memoryreview.review.drafts import Draft, Kind
from memoryreview.text.words import shorten

_RIVALS = 50
_AT_ODDS = "This may contradict {}, which says “{}”. That line stays, so check whether both hold."
_GROUNDS = {
    Ground.ASKED: ("asked for this to be kept", "project"),
    Ground.STANDING: ("made this a standing rule", "feedback"),
    Ground.DECISION: ("reported this decision", "project"),
    Ground.PERSONAL: ("mentioned this lasting personal fact", "user"),
    Ground.RULE: ("stated this as a general rule or preference", "feedback"),
}


class NewFacts:
    """Hears statements from the oldest to the newest, so that a fact is kept as it was last put."""

    def __init__(self, memory: Memory, index: MemoryIndex) -> None:
        self._memory, self._index = memory, index
        self._facts: list[Fact] = []
        self._by_term: defaultdict[str, list[int]] = defaultdict(list)

    def hear(self, statement: Statement, claims: list[Claim], is_about_memory: bool) -> None:
        fact = fact_in(statement)
        if not (fact or claims):
            return
        if self._revises_earlier(statement, claims, fact) or not fact or is_about_memory:
            return
        for term in terms(fact.text):
            self._by_term[term].append(len(self._facts))
        self._facts.append(fact)

    def _revises_earlier(self, statement: Statement, claims: list[Claim], fact: Fact | None) -> bool:
        for at in self._related(terms(statement.text)):
            earlier = self._facts[at]
            sources = (*earlier.sources, statement)
            if fact and _restates(fact.text, earlier.text):
                self._facts[at] = Fact(fact.text, min(fact.ground, earlier.ground), sources)
                return True
            for claim in claims:
                revision = revise(earlier.text, frozenset(), claim)
                if revision and revision.text != earlier.text:
                    self._facts[at] = replace(earlier, text=revision.text, sources=sources)
                    return True
        return False

    def _related(self, wanted: Terms) -> list[int]:
        hits = Counter(at for term in sorted(wanted) for at in self._by_term.get(term, [])[-_RIVALS:])
        return [at for at, _ in hits.most_common(3)]

    def drafts(self, filing: Filing) -> Iterator[Draft]:
        for fact in sorted(self._facts, key=lambda fact: (fact.ground, -len(fact.sources))):
            latest, line = fact.sources[-1], fact.line
            is_saved = any(f"/{name}" in self._memory.pages for name in latest.saved_to - {"MEMORY.md"})
            if is_saved or self._memory.saying(fact.text) or self._memory.saying(line):
                continue
            rivals = [each for each in contradicted(fact, self._memory) if self._index.is_current(each)][:3]
            if any(latest.precedes(each.written) for each in rivals):
                continue
            did, kind = _GROUNDS[fact.ground]
            reason = f"{latest.when} the user {did}, and no note has it."
            if len(fact.sources) > 1:
                reason += f" It came up {len(fact.sources)} times; this is the latest version."
            changes, warnings = filing.file(fact.text, line, fact.language, kind)
            warnings += tuple(_AT_ODDS.format(each.page.path, shorten(each.text, 100)) for each in rivals)
            quotes = (*(source.quote for source in fact.sources[:-4:-1]), *(each.quote for each in rivals))
            yield Draft(Kind.NEW_FACT, shorten(line, 100), reason, changes, quotes, warnings=warnings)


def _restates(later: str, earlier: str) -> bool:
    """The same point again, or its plain opposite."""
    new, old = terms(later), terms(earlier)
    is_same = share(old, new) == 1 or (share(new, old) == 1 and share(old, new) >= 0.5)
    return is_same and figures(new) == figures(old) and (is_negated(later) == is_negated(earlier) or new == old)
