"""A store in this database, as one side of a reconciliation."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from memoryreview import db
from memoryreview.errors import Conflict, Forbidden, NotFound, Refusal, TurnedDown
from memoryreview.mirrors.outside import commit_from_outside
from memoryreview.mirrors.sides import Listing
from memoryreview.review.models import Proposal
from memoryreview.review.outside import propose_writes
from memoryreview.review.states import withdraw
from memoryreview.stores.access import Access
from memoryreview.stores.commit import commit
from memoryreview.stores.current import heads
from memoryreview.stores.models import Cause
from memoryreview.stores.writes import Dated, Write


class StoreSide:
    def __init__(
        self, access: Access, *, is_first_run: bool, dated: Callable[[Write], Dated | None] = lambda _: None
    ) -> None:
        """The first run is an import: no one need look over every file that it brings."""
        self.access, self.is_first_run, self.dated = access, is_first_run, dated

    def listing(self) -> Listing:
        return Listing(dict(self.access.memories().values_list("path", "head__sha256")))

    def read(self, paths: Collection[str]) -> Mapping[str, str]:
        return {path: head.content for path, head in heads(self.access.store, paths).items()}

    def write(self, writes: Sequence[Write]) -> Mapping[str, str]:
        try:
            if self.is_first_run and all(write.base_sha256 is None for write in writes):
                commit(self.access, [replace(write, written=self.dated(write)) for write in writes], Cause.IMPORT)
            else:
                commit_from_outside(self.access, writes)
        except Refusal as refusal:
            if len(writes) == 1:
                return {writes[0].path: str(refusal)}
            return {path: why for write in writes for path, why in self.write([write]).items()}
        return {}

    def may_write(self, path: str) -> bool:
        return self.access.may_write(path)

    def propose(self, write: Write, title: str, reason: str) -> str:
        try:
            return propose_writes(self.access, [write], title, reason).id
        except TurnedDown:
            return ""

    def withdraw(self, proposal_id: str) -> None:
        with suppress(Conflict, Forbidden, NotFound):
            withdraw(self.access, proposal_id)

    def once_held(self, hashes: Mapping[str, str]) -> Collection[str]:
        past = self.access.versions().values_list("path", "sha256")
        found = (row for chunk in db.chunks(list(hashes)) for row in past.filter(path__in=chunk))
        return {path for path, sha256 in found if hashes[path] == sha256}

    def recent_texts(self, path: str, most: int) -> Sequence[str]:
        versions = self.access.versions().filter(path=path).exclude(sha256="").order_by("-number")
        return list(versions.values_list("content", flat=True)[:most])

    def states(self, proposal_ids: Collection[str]) -> Mapping[str, str]:
        states = {}
        for proposal in Proposal.objects.filter(store=self.access.store, id__in=proposal_ids).only("state"):
            latest = proposal
            while edited := latest.replacements.only("state").first():
                latest = edited
            states[proposal.id] = latest.state
        return states
