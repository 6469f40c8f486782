"""The way from a line to the version that brought it in, and from there to its proposal and reviewer."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from django.db.models import Exists, OuterRef, Q, QuerySet

from memoryreview import db
from memoryreview.review.models import LANDED, Mention, Proposal, State, Turn
from memoryreview.review.queue import visible_proposals
from memoryreview.stores.access import Access
from memoryreview.stores.lineage import line_versions
from memoryreview.stores.models import Version
from memoryreview.text.document import bare, bare_lines

_Landed = dict[str, list[Proposal]]
"""By changeset id."""


@dataclass(frozen=True)
class Stretch:
    """Neighbouring lines that came in together."""

    start: int
    """Counted from 0."""
    lines: list[str]
    version: Version
    """Without its text. Its path may be one that the reader may not see."""
    proposal: Proposal | None
    """None for a direct write, and where the reader may not see the proposal."""


def blame(access: Access, versions: Sequence[Version]) -> list[list[Stretch]]:
    """For each version, its lines from the top. The number of queries does not depend on the history's length."""
    origins = line_versions(versions)
    landed: _Landed = defaultdict(list)
    for chunk in db.chunks(list({origin.id: origin for lines in origins for origin in lines}.values())):
        changeset_ids = list({origin.changeset_id for origin in chunk})
        for turn in _brought_back(access, changeset_ids):
            landed[turn.changeset_id].append(turn.proposal)
        for proposal in _behind(access, [origin.id for origin in chunk], changeset_ids):
            landed[proposal.changeset_id or ""].append(proposal)
    return [list(_stretches(version, lines, landed)) for version, lines in zip(versions, origins, strict=True)]


@db.prepared
def _behind(access: Access, version_ids: Sequence[str], changeset_ids: Sequence[str]) -> QuerySet[Proposal]:
    """Those of the versions' applies that name their files, by the path before or after."""
    written = Version.objects.filter(id__in=version_ids)
    named = Mention.objects.filter(Q(path__in=written.values("path")) | Q(path__in=written.values("previous__path")))
    applied = visible_proposals(access).filter(state__in=LANDED, changeset__in=changeset_ids)
    applied = applied.filter(id__in=named.exclude(path="").values("proposal"))
    return applied.select_related("decision", "earlier_approval").order_by("number")


@db.prepared
def _brought_back(access: Access, changeset_ids: Sequence[str]) -> QuerySet[Turn]:
    turns = Turn.objects.filter(Exists(visible_proposals(access).filter(id=OuterRef("proposal"))))
    turns = turns.filter(changeset__in=changeset_ids, state=State.APPLIED).order_by("proposal__number")
    return turns.select_related("proposal__decision", "proposal__earlier_approval")


def _stretches(version: Version, origins: Sequence[Version], landed: _Landed) -> Iterator[Stretch]:
    lines, at = bare_lines(version.content), 0
    adders = {origin.number: _adders(origin, landed) for origin in {v.number: v for v in origins}.values()}
    sources: list[tuple[Version, Proposal | None]] = []
    for line, origin in zip(lines, origins, strict=True):
        # Several proposals can add the same line, such as a blank one. It goes with the line above.
        above = sources[-1][1] if sources else None
        candidates = adders[origin.number].get(line, [])
        sources.append((origin, above if above in candidates else next(iter(candidates), None)))
    for (origin, proposal), run in groupby(sources):
        end = at + len(list(run))
        yield Stretch(at, lines[at:end], origin, proposal)
        at = end


def _adders(origin: Version, landed: _Landed) -> dict[str, list[Proposal]]:
    """The proposals that added each line in this version."""
    adders = defaultdict(list)
    proposals = landed.get(origin.changeset_id, ())
    # One proposal may have moved the file that another edited.
    names = {origin.path} | {c.path for p in proposals for c in p.changes if c.new_path == origin.path}
    for proposal in proposals:
        for patch in (change.patch for change in proposal.changes if change.path in names and change.patch):
            for line in (line for edit in patch.edits for line in edit.lines):
                adders[bare(line)].append(proposal)
    return adders
