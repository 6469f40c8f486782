"""Redacts one past version as a whole, with what was copied from it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from memoryreview.errors import Invalid, NotFound
from memoryreview.mirrors.models import OutsideChange
from memoryreview.questions.models import Scorecard
from memoryreview.redaction.erasing import erasing, stop_dreams
from memoryreview.redaction.links import forget_versions
from memoryreview.redaction.traces import clear_traces
from memoryreview.review.models import OPEN, Comment, Decision, Mention, Proposal, State
from memoryreview.review.queue import RETIRED_RIVAL, visible_proposals
from memoryreview.review.states import move
from memoryreview.stores.access import Access, Right
from memoryreview.stores.commit import commit
from memoryreview.stores.models import Cause, Version
from memoryreview.stores.writes import Write
from memoryreview.text.content import check_text
from memoryreview.text.redacting import MARK

_LONG_WORD = re.compile(r"[^\W_]{6,}")


@dataclass(frozen=True)
class VersionPlan:
    version: Version
    proposals: list[Proposal]
    """Those of the erased ones that the actor may see."""
    copy_count: int


def preview_version(access: Access, version_id: str) -> VersionPlan:
    version = _redactable(access, version_id)
    if version.redacted_at:
        raise Invalid("This version has been redacted already.")
    proposals = visible_proposals(access).filter(id__in=_proposal_ids(version)).only("number", "title", "state")
    return VersionPlan(version, list(proposals.order_by("number")), _copies(version).count())


def redact_version(access: Access, version_id: str, reason: str = "") -> Version:
    """Erases a past version's text, path and hash. The protocol has no place for a reason."""
    with access.locked():
        version = _redactable(access, version_id)
        if not version.redacted_at:
            _erase(access, version, _without_its_words(reason, version))
            version.refresh_from_db()
    clear_traces()
    return version


def _redactable(access: Access, version_id: str) -> Version:
    check_text(version_id, "The version's id")
    if not (version := access.versions().select_related("memory").filter(id=version_id).first()):
        raise NotFound("There is no such version.")
    access.require(Right.MANAGE, version.path or "/")
    if version.memory.path is not None and version.memory.head_id == version.id:
        raise Invalid("This is the file's current version. Write a new one, or delete the file, then redact it.")
    return version


def _without_its_words(reason: str, version: Version) -> str:
    """Which part of it must go is not known, so the reason loses every longer word that the file has lost since."""
    now = f"{version.memory.path} {version.memory.head.content}"
    lost = set(_LONG_WORD.findall(f"{version.path} {version.content}".casefold())) - set(
        _LONG_WORD.findall(now.casefold())
    )
    return _LONG_WORD.sub(lambda word: MARK if word[0].casefold() in lost else word[0], reason)


def _erase(access: Access, version: Version, reason: str) -> None:
    with erasing(access) as eraser:
        store = eraser.store
        for copy in _copies(version).select_related("store", "memory"):
            _erase_copy(access, copy, reason)
        # All of each, because any part may repeat the text. Who proposed and who decided stay.
        ids = _proposal_ids(version)
        eraser.empty(Proposal.objects.filter(id__in=ids))
        move(list(Proposal.objects.filter(Q(state__in=OPEN) | RETIRED_RIVAL, id__in=ids)), State.STALE)
        for remarks in (Decision.objects, Comment.objects):
            eraser.empty(remarks.filter(proposal__in=ids))
        # No prefix covers "/", so they stay hidden from those who could not see the file.
        Mention.objects.filter(proposal__in=ids, path=version.path).update(path="/")

        # Dreams keep drafts and a model's answers, any of which may repeat the text.
        stop_dreams(store, "A version was redacted while the dream was under way.")
        Scorecard.objects.filter(dream__store=store).update(answer_data=[])
        store.answers.all().delete()
        store.dreams.update(dropped=[], patterns=[], left_out=[])
        store.dreams.filter(revises__in=ids).update(instructions="")

        forget_versions(store.id, [version.id])
        OutsideChange.objects.filter(version=version).delete()
        store.hosted_versions.filter(sha256=version.sha256).exclude(sha256="").update(path="", sha256="", content="")
        eraser.empty(Version.objects.filter(id=version.id))
        eraser.conclude("version.redacted", reason, version.id)


def _copies(version: Version) -> QuerySet[Version]:
    """In the output of each dream that ran while this was the file's text."""
    replaced = version.memory.versions.filter(number__gt=version.number).order_by("number").first()
    if not replaced:
        return Version.objects.none()
    dreams = version.store.dreams.filter(started_at__lt=replaced.created_at, ended_at__gt=version.created_at)
    return Version.objects.filter(
        store__in=dreams.values("output_store"), changeset__cause=Cause.COPY, path=version.path
    )


def _erase_copy(access: Access, copy: Version, reason: str) -> None:
    """Whoever may redact the original may erase its copy. One that is still in use is deleted first."""
    there = Access(access.actor, copy.store, (("/", frozenset({Right.MANAGE})),))
    if copy.memory.head_id == copy.id:
        _erase(there, commit(there, [Write(copy.path, copy.sha256, None)], Cause.REDACT).versions[0], reason)
    _erase(there, copy, reason)


def _proposal_ids(version: Version) -> set[str]:
    produced = Q(proposal__changeset=version.changeset_id, path=version.path)
    return _with_originals(Mention.objects.filter(Q(version_id=version.id) | produced).values_list("proposal"))


def _with_originals(rows: Iterable[tuple[str]]) -> set[str]:
    """A proposal that a reviewer edited holds much the same text as the one that it replaced."""
    ids, found = set(), {proposal_id for (proposal_id,) in rows}
    while found:
        ids |= found
        found = set(Proposal.objects.filter(replacements__in=found).values_list("id", flat=True)) - ids
    return ids
