"""The check of the notes: a dream that takes each passage back to what people said."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

import msgspec
from django.utils import timezone

from memoryreview import db
from memoryreview.dreams.loading import load, load_transcripts
from memoryreview.dreams.local.memory import Memory, Sentence
from memoryreview.dreams.local.memory_index import MemoryIndex
from memoryreview.dreams.local.statements import Statement
from memoryreview.dreams.models import Policy
from memoryreview.dreams.run import Run
from memoryreview.dreams.snapshot import Phase
from memoryreview.review.drafts import Draft, Quote
from memoryreview.review.models import WAITING, Proposal
from memoryreview.review.states import retire_out_of_date
from memoryreview.stores.models import Version
from memoryreview.text.paths import ancestors
from memoryreview.trust.check.dating import SOURCE_REACH, from_its_sources, sources
from memoryreview.trust.check.hearing import Heard
from memoryreview.trust.check.rules import Rules
from memoryreview.trust.models import Check, CheckTotals, Finding
from memoryreview.trust.picture import count_again
from memoryreview.trust.rating import Rated, rate

if TYPE_CHECKING:
    from memoryreview.dreams.claude.client import Claude

_Place = tuple[str, int]
"""A passage's file and first line."""
_OLDER = "The note is newer than these words, and may have been made from them. Check that nothing has changed since."


def check_notes(run: Run) -> None:
    run.lease.report(Phase.ORIENT, 0, 0)
    retire_out_of_date(run.access)
    checking = _Checking(run)
    checking.by_rules()
    # A store that lends its sessions must allow a model too.
    lending = Policy.objects.filter(store__in=run.access.lenders, model_allowed=True).values_list("store", flat=True)
    if claude := run.claude(allowing := set(lending)):
        checking.by_model(claude, {run.dream.store_id, *allowing})
    run.lease.report(Phase.PRUNE, 0, 0)
    with run.finishing():
        checking.save()


class _Checking:
    def __init__(self, run: Run) -> None:
        self.run, self.loaded, self.heard = run, load(run.access, None), Heard()
        chosen = set(run.dream.paths or ())
        self.heads = [h for h in self.loaded.heads.values() if not chosen or chosen & {h.path, *ancestors(h.path)}]
        self.rated = rated = dict(
            zip((head.path for head in self.heads), rate(run.access.store, self.heads), strict=True)
        )
        for done, transcript in enumerate(load_transcripts(self.loaded.sessions, {})):
            run.lease.report(Phase.GATHER, done, len(self.loaded.sessions))
            self.heard.add(transcript)
        self.memory = Memory(self.loaded.snapshot.unseen)
        for path, note in self.loaded.snapshot.notes.items():
            self.memory.add(from_its_sources(note, rated[path], self.heard) if path in rated else note)
        self.index = MemoryIndex(self.memory, self.loaded.snapshot.index_budget)
        self.passages = {(path, each.unit.start): each for path in rated for each in self._claiming(path, rated[path])}
        self.findings: dict[_Place, Finding] = {}
        self.corrections: list[Proposal] = []

    def _claiming(self, path: str, passages: Iterable[Rated]) -> Iterator[Rated]:
        """A journal says what was true then, and an index line changes with its note."""
        page = self.memory.pages[path]
        current = {each.start for each in page.passages if self.index.is_current(Sentence(page, each, each.text))}
        return (rated for rated in passages if rated.unit.start in current)

    def by_rules(self) -> None:
        said, paths = self.heard.statements(), {head.path for head in self.heads}
        rules = Rules(self.memory, self.index, self.heard, paths)
        for done, statement in enumerate(said):
            self.run.lease.report(Phase.CONSOLIDATE, done, len(said))
            rules.hear(statement)
        for path in paths:
            for passage in self.memory.pages[path].passages:
                if (path, passage.start) in self.passages and (quotes := rules.support(passage)):
                    self._note((path, passage.start), quotes, supports=True)
        for draft in rules.corrections(said, self._is_source):
            self._correct(draft)

    def _is_source(self, statement: Statement, sentence: Sentence) -> bool:
        if not (rated := self.passages.get((sentence.page.path, sentence.passage.start))):
            return False
        if own := sources(sentence.page.path, rated, self.heard):
            return any(said.session_id == statement.session_id for said in own)
        return (
            not (statement.at and sentence.written) or abs(statement.at - rated.unit.newest.written_at) < SOURCE_REACH
        )

    def by_model(self, claude: "Claude", store_ids: set[str]) -> None:
        from memoryreview.trust.check.asking import Asking, Case  # The SDK is slow to import.

        def case(path: str, rated: Rated) -> Case:
            dates = (line.at for line in self.memory.pages[path].written[rated.unit.start : rated.unit.end] if line.at)
            return Case(path, rated.unit, max(dates, default=None), sources(path, rated, self.heard))

        corrected = {place for place, finding in self.findings.items() if not finding.supports}
        cases = [case(place[0], rated) for place, rated in self.passages.items() if place not in corrected]
        asking = Asking(claude, self.heard, {each.id for each in self.loaded.sessions if each.store_id in store_ids})
        for asked, answer in asking.answers(cases, partial(self.run.lease.report, Phase.CONSOLIDATE)):
            if isinstance(answer, Draft):
                self._correct(answer, by_model=True)
            elif (place := (asked.path, asked.unit.start)) not in self.findings:
                self._note(place, answer, supports=True, by_model=True)
        self.run.dream.dropped += asking.dropped
        self.run.dream.left_out += asking.left_out

    def _note(self, place: _Place, quotes: Iterable[Quote], *, supports: bool, by_model: bool = False) -> None:
        if spans := [span for quote in quotes if (span := self.heard.span(quote))]:
            self.findings[place] = Finding(supports, spans, by_model)

    def _correct(self, draft: Draft, *, by_model: bool = False) -> None:
        edited = ((change.path, edit.start) for change in draft.changes if change.patch for edit in change.patch.edits)
        places = [place for place in edited if place in self.passages]
        spans = [span for quote in draft.quotes if (span := self.heard.span(quote))]
        notes = self.loaded.snapshot.notes
        dates = [at for path, line in places if (at := notes[path].written[line].at)]
        if dates and all(span.at and span.at < max(dates) for span in spans):
            draft = replace(draft, reason=draft.reason.replace(" still says ", " says "), warnings=(_OLDER,))
        for proposal in self.run.checked([draft], self.loaded.heads):
            self.corrections.append(proposal)
            self.findings.update(dict.fromkeys(places, Finding(False, spans, by_model, proposal.id)))

    def save(self) -> None:
        dream, now = self.run.dream, timezone.now()
        made, twins = self.run.queue(self.corrections)
        settled = dict(self._settled({proposal.id: proposal for proposal in made} | twins))
        checks = [check for head in self.heads if (check := self._check(head, settled, now))]
        self._replace(checks)
        supported, contradicted = sum(c.supported for c in checks), sum(c.contradicted for c in checks)
        rest = len(self.passages) - supported - contradicted
        CheckTotals.objects.create(dream=dream, supported=supported, contradicted=contradicted, no_evidence=rest)
        dream.files_read, dream.sessions_read = len(self.heads), len(self.loaded.sessions)

    def _check(self, head: Version, settled: Mapping[_Place, Finding], now: datetime) -> Check | None:
        units = {(head.path, rated.unit.start): rated.unit for rated in self.rated[head.path]}
        if not any(place in self.passages for place in units):
            return None
        found = [(unit.key, settled[place]) for place, unit in units.items() if place in settled]
        supported = sum(finding.supports for _, finding in found)
        return Check(
            memory_id=head.memory_id,
            dream_id=self.run.dream.id,
            version_number=head.number,
            checked_at=now,
            supported=supported,
            contradicted=len(found) - supported,
            finding_data=msgspec.to_builtins(dict(found)),
            passed_over_ids=[unit.key for place, unit in units.items() if place not in self.passages],
        )

    def _settled(self, queued: Mapping[str, Proposal]) -> Iterator[tuple[_Place, Finding]]:
        """An earlier finding stays where this check could not have found it again."""
        readable = {session.id for session in self.loaded.sessions}
        for place, rated in self.passages.items():
            if finding := self.findings.get(place):
                proposal = queued.get(finding.proposal_id or "")
                if not proposal or proposal.state in WAITING:
                    yield place, msgspec.structs.replace(finding, proposal_id=proposal and proposal.id)
            elif earlier := rated.finding:
                needs_model = earlier.by_model and not self.run.dream.model_used
                if needs_model or (earlier.supports and any(span.session_id not in readable for span in earlier.spans)):
                    yield place, earlier

    def _replace(self, checks: Sequence[Check]) -> None:
        changed = {check.memory_id for check in checks if check.finding_data}
        for chunk in db.chunks([check.memory_id for check in checks]):
            earlier = Check.objects.filter(memory__in=chunk)
            changed.update(earlier.exclude(supported=0, contradicted=0).values_list("memory", flat=True))
            earlier.delete()
        db.insert(checks)
        count_again(changed)
