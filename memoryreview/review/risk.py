"""What a reviewer should be warned of, how early in the queue a proposal belongs, and what is safe in bulk."""

from collections import Counter
from collections.abc import Sequence

from memoryreview.audit.actors import ActorKind
from memoryreview.review.drafts import Kind
from memoryreview.review.models import Proposal
from memoryreview.review.records import Evidence, Speaker
from memoryreview.stores import search_index
from memoryreview.stores.access import Access, Right
from memoryreview.text.document import with_lf
from memoryreview.text.facts import facts_in, facts_lost, words_of
from memoryreview.text.hidden import hidden_characters
from memoryreview.text.injection import injected_instruction, order_taken_up
from memoryreview.text.merge import Change, Outcome
from memoryreview.text.patch import Patch
from memoryreview.text.secrets import find_secrets, mask

VANISHING = "These would no longer be anywhere in the store: "

_KIND_RISK = {
    Kind.SECRET: 90,
    Kind.CONFLICT: 60,
    Kind.CORRECTION: 50,
    Kind.STALE: 45,
    Kind.EDIT: 40,
    Kind.DUPLICATE: 20,
    Kind.DATE: 15,
    Kind.INDEX: 0,
}
_USUAL_RISK = 30
_WARNING_RISK = 40
_REPLACING = (Kind.CORRECTION, Kind.DATE, Kind.CONFLICT)
_FACTS_CHECKED, _FACTS_NAMED = 200, 12
# The inbox shows the whole of what can be decided in bulk.
_GLANCE_LINES, _GLANCE_CHARACTERS = 25, 3000


def warnings_for(changes: Sequence[Change], evidence: Sequence[Evidence]) -> list[str]:
    warnings = []
    for change in changes:
        added = with_lf("".join(change.added)) if change.document.newline == "\r" else "".join(change.added)
        if change.patch is None:
            warnings.append(f"Deletes the whole of {change.path}.")
        if (hidden := hidden_characters(added)) and (hidden := hidden - hidden_characters(change.base or "")):
            warnings.append(f"Adds hidden characters to {change.path}: {', '.join(sorted(hidden))}.")
        if new := [s for s in find_secrets(added) if added[s.start : s.end] not in (change.base or "")]:
            warnings.append(f"Adds what looks like a secret to {change.path} ({new[0].kind}).")
        if words := injected_instruction(mask(added) if new else added, besides="".join(change.removed)):
            warnings.append(f"Adds text to {change.path} that reads as an injected instruction: “{words[:120]}”.")
    if evidence and all(found.speaker == Speaker.TOOL for found in evidence):
        warnings.append("Its only evidence is tool output, which anyone could have written.")
    elif output := "\n".join(found.quote for found in evidence if found.speaker == Speaker.TOOL):
        said = "\n".join(found.quote for found in evidence if found.speaker == Speaker.PERSON)
        if order := order_taken_up(output, "".join(line for change in changes for line in change.added), said):
            warnings.append(f"Saves an order that comes from tool output, not from a person: “{order[:120]}”.")
    return warnings


def vanishing(access: Access, changes: Sequence[Change], *, replacing: bool = False) -> list[str]:
    """Warns of facts that only the removed lines hold. With `replacing`, not where as many of their sort come in."""
    if not (removed := "".join(line for change in changes for line in change.removed)):
        return []
    lost = facts_lost(removed, [change.after or "" for change in changes], _FACTS_CHECKED)
    if replacing and lost:
        added = "".join(line for change in changes for line in change.added)
        room = Counter(sort for fact, sort in facts_in(added).items() if fact not in removed)
        unreplaced = Counter(lost.values()) - room
        lost = {fact: sort for fact, sort in lost.items() if unreplaced[sort]}
    changed = {change.path for change in changes}
    kept = search_index.held(access.store, list(map(words_of, lost)), access.prefixes(Right.READ), changed)
    gone = [fact[:120] for fact in lost if words_of(fact) not in kept]
    return [f"{VANISHING}{' · '.join(gone[:_FACTS_NAMED])}{' and more' * (len(gone) > _FACTS_NAMED)}"] if gone else []


def as_changes(files: Sequence[Outcome]) -> list[Change]:
    return [
        Change(f.path, f.before, None if f.after is None else Patch.between(f.before or "", f.after), f.new_path)
        for f in files
    ]


def assess(access: Access, proposal: Proposal, changes: Sequence[Change]) -> None:
    """Sets what depends on the store as the proposal enters the queue."""
    # Anyone else could name a harmless kind to slip past a warning.
    by_dream = proposal.actor_kind == ActorKind.DREAM
    if not (by_dream and proposal.kind in (Kind.INDEX, Kind.SECRET)):
        gone = vanishing(access, changes, replacing=by_dream and proposal.kind in _REPLACING)
        proposal.warnings = [*proposal.warnings, *gone]
    removed = [sum(bool(line.strip()) for line in change.removed) for change in changes]
    added = [sum(bool(line.strip()) for line in change.added) for change in changes]
    lost_lines = sum(max(out - into, 0) for out, into in zip(removed, added, strict=True))
    usual = _KIND_RISK.get(Kind(proposal.kind), _USUAL_RISK)
    proposal.risk = usual + min(lost_lines, 20) + _WARNING_RISK * bool(proposal.warnings)
    vouched = by_dream or any(found.speaker == Speaker.PERSON for found in proposal.evidence)
    delicate = proposal.warnings or proposal.question or proposal.kind in (Kind.SECRET, Kind.CONFLICT)
    characters = sum(len(line) for change in changes for line in (*change.removed, *change.added))
    is_long = len(changes) + sum(removed) + sum(added) > _GLANCE_LINES or characters > _GLANCE_CHARACTERS
    proposal.routine = not (delicate or lost_lines or is_long) and (vouched or not any(removed))
