"""A store's audit events, with the files and proposals that each is about, within the reader's scope."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import reduce
from operator import or_

from django.db.models import Q, QuerySet, Window
from django.db.models.functions import RowNumber

from memoryreview.audit.models import Event
from memoryreview.review.drafts import Kind
from memoryreview.review.models import Comment, Decision, Mention, Proposal
from memoryreview.review.queue import visible_proposals
from memoryreview.stores.access import Access, Right, under
from memoryreview.stores.models import Changeset, Version
from memoryreview.text.paths import as_path, as_prefix

KINDS = {
    "changes": ("changeset.", "change.", "file."),
    "proposals": ("proposals.",),
    "decisions": ("proposal.",),
    "dreams": ("dream.",),
    "sessions": ("session.", "sessions.", "source."),
    "access": ("grant.", "path.", "approvers."),
    "settings": ("store.", "dreams.", "link.", "recheck.", "questions."),
    "redactions": ("text.", "version.", "rows."),
}
"""How the actions of each kind of event begin."""
_NAMED = 3


@dataclass(frozen=True)
class Filters:
    actor: str = ""
    path: str = ""
    """A file or a folder."""
    kind: str = ""
    """Of event, or of proposal."""
    session: str = ""
    since: datetime | None = None
    until: datetime | None = None


def events(access: Access, filters: Filters) -> QuerySet[Event]:
    """Latest first. Someone limited to a prefix gets only those about files and proposals that they may read."""
    found = Event.objects.filter(chain_id=access.store.id).defer("seals").order_by("-number")
    plain = {"actor_name__iexact": filters.actor, "created_at__gte": filters.since, "created_at__lte": filters.until}
    found = found.filter(**{lookup: value for lookup, value in plain.items() if value})
    if filters.kind in KINDS:
        found = found.filter(reduce(or_, (Q(action__startswith=start) for start in KINDS[filters.kind])))
    if _takes_all(access, filters):
        return found
    versions, proposals = _matching(access, filters)
    about = Q(number__in=versions.values("changeset__number")) | Q(number__in=proposals.values("event_number"))
    for remarks in (Decision.objects, Comment.objects):
        about |= Q(number__in=remarks.filter(proposal__in=proposals).values("event_number"))
    if filters.session and not filters.path and access.allows(Right.TRANSCRIPTS):
        about |= Q(action__startswith="session", details__contains=json.dumps(filters.session))
    return found.filter(about)


def _takes_all(access: Access, filters: Filters) -> bool:
    """No file or proposal is left out."""
    return access.allows(Right.READ) and not (filters.path or filters.session) and filters.kind in ("", *KINDS)


def _matching(access: Access, filters: Filters) -> tuple[QuerySet[Version], QuerySet[Proposal]]:
    versions, proposals = access.versions(), visible_proposals(access)
    if filters.kind not in ("", *KINDS):
        proposals = proposals.filter(kind=filters.kind if filters.kind in list(Kind) else "")
        versions = versions.filter(changeset__in=proposals.values("changeset"))
    if filters.path:
        there = Q(path=as_path(filters.path).rstrip("/")) | under(as_prefix(filters.path))
        versions = versions.filter(memory__in=access.versions().filter(there).values("memory"))
        proposals = proposals.filter(id__in=Mention.objects.filter(there).exclude(path="").values("proposal"))
    if filters.session:
        proposals = proposals.filter(id__in=Mention.objects.filter(session_id=filters.session).values("proposal"))
        in_session = Version.objects.filter(session_id__gt="", session_id=filters.session).values("changeset")
        taught = Q(changeset__in=proposals.values("changeset")) | Q(changeset__in=proposals.values("turns__changeset"))
        versions = versions.filter(Q(changeset__in=in_session) | taught)
    return versions, proposals


@dataclass
class Subjects:
    """What one event is about. Of files and proposals, only the first few."""

    changeset: Changeset | None = None
    versions: list[Version] = field(default_factory=list)
    proposals: list[Proposal] = field(default_factory=list)
    more: int = 0
    remark: str = ""


def subjects(access: Access, page: Sequence[Event], filters: Filters) -> dict[int, Subjects]:
    """By event number. Names those that the filters ask for."""
    about: dict[int, Subjects] = defaultdict(Subjects)
    numbers, whole = [event.number for event in page], access.allows(Right.READ)
    changesets = {c.id: c for c in Changeset.objects.filter(store=access.store, number__in=numbers)}
    versions, proposals = _matching(access, filters)
    if _takes_all(access, filters):
        # Their numbers are known, which saves reading through a large import.
        firsts = [
            changeset.version_count - changeset.file_count + step + 1
            for changeset in changesets.values()
            for step in range(min(changeset.file_count, _NAMED))
        ]
        versions = versions.filter(number__in=firsts)
    else:
        place = Window(RowNumber(), partition_by="changeset", order_by="number")
        versions = versions.filter(changeset__in=changesets).annotate(place=place).filter(place__lte=_NAMED)
    for changeset in changesets.values():
        about[changeset.number] = Subjects(changeset, more=changeset.file_count * whole)
    for version in versions.only("path", "changeset").order_by("number"):
        written = about[changesets[version.changeset_id].number]
        written.versions.append(version)
        written.more -= whole

    named = {event.number: json.loads(event.details).get("proposal") for event in page}
    proposals = proposals.only("title", "number", "event_number")
    for proposal in proposals.filter(event_number__in=numbers).order_by("number"):
        made = about[proposal.event_number]
        made.more += len(made.proposals) == _NAMED
        made.proposals = [*made.proposals, proposal][:_NAMED]
    ids = set(filter(None, named.values()))
    decided = proposals.in_bulk(ids)
    remarks = Decision.objects.filter(proposal__in=ids).values_list("event_number", "comment")
    said = dict(remarks.union(Comment.objects.filter(proposal__in=ids).values_list("event_number", "text")))
    for number, proposal_id in named.items():
        if proposal_id in decided:
            about[number] = Subjects(proposals=[decided[proposal_id]], remark=said.get(number, ""))
    return about
