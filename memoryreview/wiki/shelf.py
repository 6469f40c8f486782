"""The wiki as a dream finds it: its pages, what earlier dreams offered for them, and the sources that are due."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import QuerySet

from memoryreview import db
from memoryreview.review.models import WAITING, Proposal, State
from memoryreview.review.plan import ideas_of
from memoryreview.sources.models import Source
from memoryreview.stores.current import heads
from memoryreview.stores.models import Store, Version
from memoryreview.text.compiled import page_key, sources_of
from memoryreview.text.document import Document
from memoryreview.text.paths import INDEX_PATH
from memoryreview.wiki.merging import digests
from memoryreview.wiki.models import Offer, Role
from memoryreview.wiki.pages import subject_of


@dataclass(frozen=True)
class Filed:
    """A compiled page, as it is or as a proposal would leave it."""

    path: str
    document: Document

    @property
    def title(self) -> str:
        return next((title for _, title in self.document.headings.values()), self.path)


class Shelf:
    def __init__(self, store: Store) -> None:
        with db.reading():
            self.sources = {source.name: source for source in store.sources.defer("text").order_by("name")}
            marked = dict(store.references.filter(role=Role.COMPILED).order_by("-path").values_list("key", "path"))
            self.heads: dict[str, Version] = heads(store, [INDEX_PATH, *marked.values()])
            offers = list(_offers(store))
            edited = store.proposals.filter(replaces__isnull=False).order_by("number")
            self._outcomes = {old: (new, state) for old, new, state in edited.values_list("replaces", "id", "state")}
            self.pages: defaultdict[str, dict[str, Filed]] = defaultdict(dict)
            """By subject, then by the key of each part."""
            for key, path in sorted(marked.items()):
                self.pages[subject_of(key)][key] = Filed(path, Document.parse(self.heads[path].content))
            self._offers: defaultdict[str, list[Offer]] = defaultdict(list)
            for offer in offers:
                self._offers[offer.subject].append(offer)
            self._behind = waiting = {self._outcome(o)[0]: o for o in offers if self._outcome(o)[1] in WAITING}
            proposals = [p for ids in db.chunks(list(waiting)) for p in Proposal.objects.filter(id__in=ids)]
            self.waiting = {waiting[proposal.id].subject: proposal for proposal in proposals}
            self.ahead: dict[str, dict[str, Filed]] = {key: dict(parts) for key, parts in self.pages.items()}
            """The pages once all that is proposed has been applied."""
            for proposal, idea in zip(proposals, ideas_of(proposals), strict=True):
                self.foresee(waiting[proposal.id].subject, {change.path: change.after for change in idea.changes})
        self.homes = {
            name: subject
            for subject, parts in self.pages.items()
            for page in parts.values()
            for name in sources_of(page.document)
        }

    def _outcome(self, offer: Offer) -> tuple[str, str]:
        """The id and state of its proposal, or of the one that a reviewer edited that into."""
        outcome = offer.proposal_id, offer.proposal.state
        while outcome[0] in self._outcomes:
            outcome = self._outcomes[outcome[0]]
        return outcome

    def foresee(self, subject: str, texts: Mapping[str, str | None]) -> None:
        parts = {key: page for key, page in self.pages.get(subject, {}).items() if page.path not in texts}
        documents = {path: Document.parse(text) for path, text in texts.items() if text}
        self.ahead[subject] = parts | {key: Filed(p, d) for p, d in documents.items() if (key := page_key(d))}

    def lapsed(self) -> list[Offer]:
        """Those that went stale before they could land."""
        return [offer for offers in self._offers.values() for offer in offers if self._outcome(offer)[1] == State.STALE]

    def due(self) -> list[Source]:
        ids = {source.id for source in self.sources.values() if source.revision != source.compiled_revision}
        ids.update(source_id for offer in self.lapsed() for source_id in offer.source_ids)
        return [source for source in self.sources.values() if source.id in ids]

    def offer_behind(self, waiting: Proposal) -> str:
        return self._behind[waiting.id].proposal_id

    def companions(self) -> dict[str, str]:
        """By source id, the subject of the waiting proposal that quotes it."""
        return {source_id: offer.subject for offer in self._behind.values() for source_id in offer.source_ids}

    def base(self, subject: str) -> Offer | None:
        """What the compiler wrote in the last proposal that landed."""
        landed = [offer for offer in self._offers.get(subject, []) if self._outcome(offer)[1] == State.APPLIED]
        if not landed:
            return None
        # Every page opens with this line. If its digest differs, a redaction has replaced the salt.
        opening = digests("---", landed[-1].proposal.salt)
        return landed[-1] if all(lines[:1] == opening for lines in landed[-1].pages.values()) else None

    def was_offered(self, subject: str, parts: Mapping[str, str]) -> bool:
        """The last proposal for it said just this. Whatever people made of that stands."""
        standing = [offer for offer in self._offers.get(subject, []) if self._outcome(offer)[1] != State.STALE]
        return bool(standing) and standing[-1].pages == page_digests(parts, standing[-1].proposal.salt)


def _offers(store: Store) -> QuerySet[Offer]:
    light = ("subject", "source_ids", "pages", "proposal__state", "proposal__salt")
    return Offer.objects.filter(store=store).select_related("proposal").only(*light).order_by("proposal__number")


def page_digests(parts: Mapping[str, str], salt: str) -> dict[str, list[str]]:
    return {key: digests(text, salt) for key, text in parts.items()}
