"""Checks the parts of a rewrite and queues them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from memoryreview import db
from memoryreview.errors import Forbidden, Invalid
from memoryreview.mirrors.rewrites.splitting import split
from memoryreview.mirrors.sources import shown
from memoryreview.review.checks import MAX_FILES, checked
from memoryreview.review.models import Proposal, State
from memoryreview.review.plan import ideas_of, out_of_date
from memoryreview.review.propose import earlier_twins, enqueue
from memoryreview.review.queue import visible_proposals
from memoryreview.stores.access import Access, Right
from memoryreview.stores.current import heads
from memoryreview.stores.models import Version

_TOO_WIDE = (
    f"It is part of a move across more than {MAX_FILES} files, which one proposal cannot hold. "
    "Apply the part that was proposed, if any, then compare again."
)


@dataclass(frozen=True)
class Rewrite:
    origin: str
    bases: Mapping[str, Version]
    """Our versions of the files that it started from."""
    texts: Mapping[str, str]
    """What it made of them. A base that is not here was deleted."""
    skipped: Sequence[tuple[str, str]] = ()


@dataclass
class Compared:
    proposals: list[Proposal] = field(default_factory=list)
    skipped: list[dict[str, str]] = field(default_factory=list)

    def skip(self, path: str, why: str, title: str = "") -> None:
        self.skipped.append({"path": shown(path), "title": title, "why": why})


def require_proposer(access: Access) -> None:
    if not access.prefixes(Right.PROPOSE):
        raise Forbidden("You may not propose changes in this store.").within(access.store.id)


def propose_rewrite(access: Access, rewrite: Rewrite) -> Compared:
    require_proposer(access)
    if not any(text.strip() for text in rewrite.texts.values()):
        hint = "".join(f" {path}: {why}" for path, why in rewrite.skipped[:1])
        raise Invalid(f"There is no text to compare in {rewrite.origin}, so nothing was proposed.{hint}")
    # Where the store has caught up with the rewrite, nothing is left to propose.
    done = {p: head for p, head in heads(access.store, rewrite.texts).items() if head.content == rewrite.texts[p]}
    bases = {path: base for path, base in {**rewrite.bases, **done}.items() if access.allows(Right.READ, path)}
    texts = {path: text for path, text in rewrite.texts.items() if access.allows(Right.READ, path)}
    parts = split({path: base.content for path, base in bases.items()}, texts, rewrite.origin)

    result, candidates = Compared(), []
    unseen = [(path, "It is outside the folders that you may read.") for path in rewrite.texts if path not in texts]
    for path, why in (*rewrite.skipped, *unseen, *((path, _TOO_WIDE) for path in parts.held)):
        result.skip(path, why)
    for draft in parts.drafts:
        try:
            candidates.append(checked(access, draft, bases))
        except (Invalid, Forbidden) as refusal:
            result.skip(draft.changes[0].path, str(refusal), draft.title)
    with access.locked() as store:
        if store.archived_at:
            raise Invalid("This store is archived, so it takes no proposals.")
        twins = earlier_twins(access, candidates) | _applied(access, candidates)
        left_out = out_of_date(store, ideas_of([proposal for proposal in candidates if proposal.id not in twins]))
        left_out |= {key: f"It was proposed before, as #{t.number}, which is {t.state}." for key, t in twins.items()}
        for proposal in candidates:
            if proposal.id in left_out:
                result.skip(proposal.changes[0].path, left_out[proposal.id], proposal.title)
            else:
                result.proposals.append(proposal)
        enqueue(access, result.proposals)
    return result


def _applied(access: Access, proposals: Sequence[Proposal]) -> dict[str, Proposal]:
    """The same edits of the same versions. The queue lets these by, since tidying may be needed twice."""
    by_gist, applied = {p.gist: p for p in proposals}, visible_proposals(access).filter(state=State.APPLIED)
    earlier = (proposal for gists in db.chunks(list(by_gist)) for proposal in applied.filter(gist__in=gists))
    return {by_gist[old.gist].id: old for old in earlier if old.changes == by_gist[old.gist].changes}
