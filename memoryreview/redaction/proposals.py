"""What redacting text means for proposals, beyond their own columns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import msgspec

from memoryreview import db
from memoryreview.review.checks import gist_of
from memoryreview.review.models import WAITING, Proposal, State
from memoryreview.review.plan import ideas_of, out_of_date
from memoryreview.review.states import mark_stale, move
from memoryreview.stores.access import Access
from memoryreview.stores.models import Store
from memoryreview.text.document import bare, bare_lines
from memoryreview.text.merge import Change
from memoryreview.text.patch import Patch
from memoryreview.text.redacting import Needle
from memoryreview.wiki.models import Offer


def completing(store: Store, needle: Needle) -> Iterator[tuple[str, str]]:
    """Proposals whose added lines spell the text only together with the file's own, each with the result."""
    ids = list(store.proposals.values_list("id", flat=True)) if needle.spans_words else []
    for chunk in db.chunks(ids, 100):
        for idea in ideas_of(list(Proposal.objects.filter(id__in=chunk))):
            yield from ((idea.id, c.after or "") for c in idea.changes if _erased(c, needle) != c.patch)


def erased_changes(proposals: Sequence[Proposal], needle: Needle) -> list[object]:
    """The `change_data` of each, without its share of the text. Call it while their bases still hold theirs."""
    return [
        msgspec.json.decode(
            msgspec.json.encode(
                [
                    msgspec.structs.replace(record, patch=_erased(change, needle))
                    for record, change in zip(proposal.changes, idea.changes, strict=True)
                ]
            )
        )
        for proposal, idea in zip(proposals, ideas_of(proposals), strict=True)
    ]


def _erased(change: Change, needle: Needle) -> Patch | None:
    if not (change.patch and change.after and needle.is_in(change.after)):
        return change.patch
    # The newline is for a last line that is empty.
    lines, edits, shift = bare_lines(needle.erase(change.after) + "\n"), [], 0
    for edit in change.patch.ordered():
        added = (new + old[len(bare(old)) :] for old, new in zip(edit.lines, lines[edit.start + shift :], strict=False))
        edits.append(replace(edit, lines=tuple(added)))
        shift += len(edit.lines) - (edit.end - edit.start)
    return change.patch if edits == change.patch.ordered() else replace(change.patch, edits=tuple(edits))


def reconsider(access: Access, proposals: Sequence[Proposal]) -> None:
    """For those that lost text, or whose files did."""
    ideas = {idea.id: idea for idea in ideas_of(proposals) if idea.changes}
    for proposal in proposals:
        # The old one is an unsalted digest of the text.
        proposal.gist = gist_of(list(ideas[proposal.id].changes)) if proposal.id in ideas else ""
    db.update(proposals, "gist")
    # These are digests of its lines as they were. Without them, the compiler goes by how a page looks.
    Offer.objects.filter(proposal__in=proposals).update(pages={})
    waiting = [proposal for proposal in proposals if proposal.state in WAITING and proposal.id in ideas]
    for proposal in waiting:
        if any(approval.proposal_seal != proposal.seal() for approval in proposal.approvals):
            _reopen(proposal)
    mark_stale(access, waiting, out_of_date(access.store, [ideas[proposal.id] for proposal in waiting]))


def _reopen(proposal: Proposal) -> None:
    """What lands is what was reviewed, and this is no longer that."""
    proposal.decision = proposal.earlier_approval = None
    proposal.state_reason = "Text was redacted from it after it was accepted, so it needs another look."
    move([proposal], State.PENDING)
