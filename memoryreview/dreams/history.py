"""What a model is told of earlier proposals, so that it neither repeats them nor ignores what reviewers said."""

from collections.abc import Sequence, Set

from memoryreview.review.models import WAITING, Proposal, State
from memoryreview.review.queue import visible_proposals
from memoryreview.stores.access import Access

_OF_EACH = 60


def history_rows(
    access: Access, upcoming: Sequence[Proposal] = (), withheld: Set[str] = frozenset()
) -> list[dict[str, object]]:
    """Leaves out what was learned from the `withheld` sessions."""
    earlier = visible_proposals(access).exclude(gist="").select_related("decision").order_by("-number")
    waiting = earlier.filter(state__in=WAITING)[:_OF_EACH]
    return [
        {
            "id": proposal.id,
            "state": proposal.state,
            "kind": proposal.kind,
            "title": proposal.title,
            "paths": proposal.changed_paths[:5],
            "comment": proposal.decision.comment[:500] if proposal.decision else "",
        }
        for proposal in (*upcoming[:_OF_EACH], *waiting, *earlier.filter(state=State.REJECTED)[:_OF_EACH])
        if not any(found.session_id in withheld for found in proposal.evidence)
    ]
