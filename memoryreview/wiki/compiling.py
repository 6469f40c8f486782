"""Compiles a store's sources into proposals: one for each subject that is due, then the pages that connect them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from memoryreview import db
from memoryreview.dreams.dreaming import learn
from memoryreview.dreams.policy import guidelines_of
from memoryreview.dreams.run import MAX_PROPOSALS, Run
from memoryreview.dreams.snapshot import Phase
from memoryreview.errors import Invalid
from memoryreview.review import evidence
from memoryreview.review.drafts import Kind, Quote
from memoryreview.review.models import WAITING, Proposal
from memoryreview.review.states import mark_stale, retire_out_of_date
from memoryreview.sources.models import Source
from memoryreview.sources.reading import ENDINGS
from memoryreview.stores.access import Right
from memoryreview.text.compiled import sources_of
from memoryreview.wiki.connecting import connections
from memoryreview.wiki.drafting import Drafter
from memoryreview.wiki.extracting import Text
from memoryreview.wiki.models import Offer, Role
from memoryreview.wiki.pages import Page, Subject, extractive_page, key_for, render
from memoryreview.wiki.progress import wiki_bytes
from memoryreview.wiki.shelf import Filed, Shelf, page_digests

if TYPE_CHECKING:
    from memoryreview.dreams.claude.client import Claude

_SHOWN_NAMINGS = 5


def compile_wiki(run: Run) -> None:
    run.access.require(Right.PROPOSE)
    run.lease.report(Phase.ORIENT, 0, 0)
    retire_out_of_date(run.access)
    compilation = Compilation(run, run.claude(), MAX_PROPOSALS)
    with run.finishing():
        compilation.settle(*run.queue(compilation.proposals))
        run.dream.files_read = compilation.sources_read


def learn_and_compile(run: Run) -> None:
    """The usual dream, unless it was given chosen sessions or only part of the store."""
    is_general = run.dream.session_ids is None and run.access.allows(Right.PROPOSE)
    learn(run, also=Compilation if is_general and run.access.store.sources.exists() else None)


@dataclass
class _Compiled:
    subject: str
    sources: Sequence[Source]
    parts: Mapping[str, str]
    proposal: Proposal | None = None
    """None where the pages are as they should be."""
    repeats: bool = False
    """It came out as it did for the last proposal, which stands."""


class Compilation:
    def __init__(self, run: Run, claude: "Claude | None", room: int) -> None:
        """Makes no more than `room` proposals, and leaves the other sources due."""
        self._run, self._room, self._store = run, room, run.access.store
        self._shelf = shelf = Shelf(self._store)
        self._drafter = Drafter(self._store, shelf, run.policy.index_budget)
        self._compiled: list[_Compiled] = []
        self._put_off = self.sources_read = 0
        self.proposals: list[Proposal] = []
        self._subjects(claude)
        if not self._put_off:
            self._connections()

    def _subjects(self, claude: "Claude | None") -> None:
        shelf, writer = self._shelf, None
        due, companions = shelf.due(), shelf.companions()
        keys = {s.name: key for s in shelf.sources.values() if (key := companions.get(s.id) or shelf.homes.get(s.name))}
        titles = {key: parts[key].title for key, parts in shelf.ahead.items() if key in parts}
        if claude and due and self._room:
            from memoryreview.wiki.writing import Writer  # The SDK is slow to import.

            writer = Writer(
                claude, guidelines_of(self._run.access), self._run.dream.instructions, self._run.dream.left_out
            )
            new = [source for source in due if source.name not in keys and not source.deleted_at][: self._room]
            for key, title, names in writer.plan(self._texts(new), titles):
                keys |= dict.fromkeys(names, key)
                titles.setdefault(key, title)
        members = {keys.setdefault(source.name, key_for("subject", source.name)): list[Source]() for source in due}
        for source in shelf.sources.values():
            members.get(keys.get(source.name, ""), []).append(source)
        paths = {
            key: self._drafter.path_for(key, key, titles.get(key) or _stem(sources[0].name))
            for key, sources in members.items()
        }
        paths |= {key: parts[key].path for key, parts in shelf.ahead.items() if key in parts}
        others = {key: (paths[key], title) for key, title in titles.items() if key in paths}
        owners = {title: key for key, title in titles.items()}
        for done, (key, sources) in enumerate(members.items()):
            if len(self.proposals) >= self._room:
                self._put_off = len(members) - done
                break
            self._run.lease.report(Phase.CONSOLIDATE, done, len(members))
            subject = Subject(key, self._texts(sources), titles.get(key, ""), paths[key])
            self.sources_read += len(subject.sources)
            page = Page(subject.title)
            if subject.sources:
                current = shelf.pages.get(key, {}).get(key)
                page = (writer and writer.page(subject, current, others)) or extractive_page(subject)
                if owners.setdefault(page.title, key) != key:
                    # A hundred leases may all be headed "Lease".
                    page = replace(page, title=f"{page.title} ({subject.sources[0].name})")
            self._propose(subject, page, sources)

    def _texts(self, sources: Sequence[Source]) -> list[Text]:
        rows = self._store.sources.filter(id__in=[source.id for source in sources], deleted_at=None)
        return [Text(*row) for row in rows.order_by("name").values_list("id", "name", "text")]

    def _connections(self) -> None:
        for key, page, named_in in list(connections(self._shelf)):
            subject = Subject(key, path=self._drafter.path_for(key, key, page.title))
            self._propose(subject, page, (), named_in)

    def _namings(self, name: str, pages: Sequence[Filed]) -> Iterator[Quote]:
        names = [source for page in pages[:_SHOWN_NAMINGS] for source in sources_of(page.document)[:_SHOWN_NAMINGS]]
        for source in filter(None, map(self._shelf.sources.get, names)):
            with suppress(Invalid):
                evidence.find(self._run.access, quote := Quote(name, source_id=source.id), {})
                yield quote

    def _propose(self, subject: Subject, page: Page, sources: Sequence[Source], named_in: Sequence[Filed] = ()) -> None:
        parts = render(subject, page) if subject.sources or page.links else {}
        compiled = _Compiled(subject.key, sources, parts, repeats=self._shelf.was_offered(subject.key, parts))
        if not compiled.repeats:
            if texts := self._drafter.texts(subject, parts):
                draft = self._drafter.draft(subject, page, texts, [s.name for s in sources if s.deleted_at])
                draft = replace(draft, quotes=draft.quotes or tuple(self._namings(page.title, named_in)))
                if not (checked := self._run.checked([draft], self._shelf.heads)):
                    return
                compiled.proposal = checked[0]
                self.proposals += checked
            self._shelf.foresee(subject.key, texts)
        self._compiled.append(compiled)

    def settle(self, made: Sequence[Proposal], twins: Mapping[str, Proposal]) -> None:
        """Call it while finishing, with what the queue took. A source whose proposal did not get in stays due."""
        shelf, settled = self._shelf, {*(proposal.id for proposal in made), *twins}
        done = [each for each in self._compiled if not each.proposal or each.proposal.id in settled]
        offers, overtaken = [], []
        for each in done:
            proposal, waiting = each.proposal, shelf.waiting.get(each.subject)
            twin = twins.get(proposal.id) if proposal else None
            if waiting and not each.repeats and waiting != twin:
                overtaken.append(waiting)
            if proposal and not twin:
                source_ids, pages = [source.id for source in each.sources], page_digests(each.parts, proposal.salt)
                offers.append(
                    Offer(
                        proposal=proposal, store=self._store, subject=each.subject, source_ids=source_ids, pages=pages
                    )
                )
            for source in each.sources:
                source.compiled_revision = source.revision
        still = list(self._store.proposals.filter(id__in=[proposal.id for proposal in overtaken], state__in=WAITING))
        mark_stale(self._run.access, still, {proposal.id: "Its sources have changed since." for proposal in still})
        answered = {source.id for each in done for source in each.sources}
        spent = [offer.pk for offer in shelf.lapsed() if answered.issuperset(offer.source_ids)]
        for ids in db.chunks([*spent, *(shelf.offer_behind(proposal) for proposal in still)]):
            Offer.objects.filter(pk__in=ids).delete()
        db.insert(offers)
        db.update([source for each in done for source in each.sources], "compiled_revision")
        self._report([source.name for each in done for source in each.sources if source.revision > 1])

    def _report(self, changed: Sequence[str]) -> None:
        dream, shelf = self._run.dream, self._shelf
        if self._put_off:
            dream.held_back[Kind.NEW_FACT.value] = dream.held_back.get(Kind.NEW_FACT.value, 0) + self._put_off
        citing = self._store.references.filter(role=Role.CITATION, key__in=changed[:1000])
        for path, name in citing.exclude(path__in=list(shelf.heads)[:20_000]).values_list("path", "key")[:10]:
            dream.left_out.append(f"{path} cites {name}, which has changed or gone. It was not compiled, so check it.")
        now, ahead = (
            sum(len(page.document.text.encode()) for parts in pages.values() for page in parts.values())
            for pages in (shelf.pages, shelf.ahead)
        )
        size = wiki_bytes(self._run.access) - now + ahead
        if size > (sources := sum(source.size for source in shelf.sources.values())) > 0:
            dream.left_out.append(
                f"The wiki outgrows its sources: {size:,} bytes against {sources:,}. The sources are the shorter read."
            )


def _stem(name: str) -> str:
    path = PurePosixPath(name)
    return path.stem if path.suffix.lower() in ENDINGS else path.name
