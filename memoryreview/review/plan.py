"""Loads what the merge needs: each proposal's base versions, and the files as they are now."""

from collections.abc import Collection, Mapping, Sequence

from django.db.models import QuerySet

from memoryreview import db
from memoryreview.review.models import Proposal
from memoryreview.stores.current import heads, paths_near
from memoryreview.stores.models import Store, Version
from memoryreview.text import merge
from memoryreview.text.merge import Change, Idea, Merged, Passage


def version_texts(version_ids: Collection[str]) -> dict[str, str]:
    return {version.id: version.content for chunk in db.chunks(list(version_ids)) for version in _texts(chunk)}


@db.prepared
def _texts(version_ids: Sequence[str]) -> QuerySet[Version]:
    return Version.objects.filter(id__in=version_ids).only("content")


def ideas_of(proposals: Sequence[Proposal]) -> list[Idea]:
    bases = {change.version_id for proposal in proposals for change in proposal.changes if change.version_id}
    texts = version_texts(bases | {kept.version_id for proposal in proposals for kept in proposal.reliances})
    return [
        Idea(
            proposal.id,
            f"proposal #{proposal.number}",
            [Change(c.path, c.version_id and texts[c.version_id], c.patch, c.new_path) for c in proposal.changes],
            [Passage(kept.path, texts[kept.version_id], kept.start, kept.end) for kept in proposal.reliances],
        )
        for proposal in proposals
    ]


def together(store: Store, ideas: Sequence[Idea]) -> Merged:
    return merge.merge(*_current(store, ideas), ideas)


def out_of_date(store: Store, ideas: Sequence[Idea]) -> dict[str, str]:
    """Why each could not land today, even alone."""
    return merge.stale_alone(*_current(store, ideas), ideas)


def _current(store: Store, ideas: Sequence[Idea]) -> tuple[Mapping[str, str], set[str]]:
    changes = [change for idea in ideas for change in idea.changes]
    named = {change.path for change in changes} | {passage.path for idea in ideas for passage in idea.relies_on}
    arriving = {change.new_path or change.path for change in changes if change.new_path or change.base is None}
    return {path: head.content for path, head in heads(store, named).items()}, paths_near(store, arriving)
