"""What a reviewer should be warned of, and how early in the queue a proposal belongs."""

from collections.abc import Sequence

from memoryreview.review.drafts import Kind
from memoryreview.review.records import Evidence, Speaker
from memoryreview.text.hidden import hidden_characters
from memoryreview.text.merge import Change
from memoryreview.text.secrets import find_secrets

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


def warnings_for(changes: Sequence[Change], evidence: Sequence[Evidence]) -> list[str]:
    warnings = []
    for change in changes:
        added = "".join(change.added)
        if change.patch is None:
            warnings.append(f"Deletes the whole of {change.path}.")
        if hidden := hidden_characters(added) - hidden_characters(change.base or ""):
            warnings.append(f"Adds hidden characters to {change.path}: {', '.join(sorted(hidden))}.")
        if new := [s for s in find_secrets(added) if added[s.start : s.end] not in (change.base or "")]:
            warnings.append(f"Adds what looks like a secret to {change.path} ({new[0].kind}).")
    if evidence and all(found.speaker == Speaker.TOOL for found in evidence):
        warnings.append("Its only evidence is tool output, which anyone could have written.")
    return warnings


def risk_of(kind: Kind, changes: Sequence[Change], warnings: Sequence[str]) -> int:
    lost_lines = sum(max(len(change.removed) - len(change.added), 0) for change in changes)
    return _KIND_RISK.get(kind, _USUAL_RISK) + min(lost_lines, 20) + _WARNING_RISK * bool(warnings)
