"""Works out each passage's standing from its history. It is the same for every reader; the caller answers for who
sees the proposals and quotes behind it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from typing import TypeVar

from django.utils import timezone

from memoryreview import db
from memoryreview.review.models import Proposal, State
from memoryreview.review.records import Evidence, Speaker
from memoryreview.stores.models import Cause, Store, Version
from memoryreview.text.document import bare
from memoryreview.text.terms import searchable
from memoryreview.transcripts.models import Session
from memoryreview.trust.disputes import disputes
from memoryreview.trust.models import Check, Finding, Recheck
from memoryreview.trust.quoted import back_quotes
from memoryreview.trust.standings import NEVER_REVIEWED, WEAKNESS, Standing, as_written
from memoryreview.trust.units import Origin, Unit, units_of

R = TypeVar("R", Check, Recheck)
_OVERRULED = (State.REJECTED, State.SUPERSEDED, State.REVERTED)
_STEM = 4
_Landed = dict[tuple[str, str, str], Proposal]
"""The proposal that added a line, by changeset, path and the line's text."""


@dataclass(slots=True)
class Rated:
    """A passage is as firm as its weakest line, so `origin`, `proposal` and `evidence` are that line's."""

    unit: Unit
    standing: Standing
    origin: Origin
    proposal: Proposal | None = None
    evidence: Evidence | None = None
    finding: Finding | None = None
    checked_at: datetime | None = None
    confirmed: Recheck | None = None
    disputed_by: Proposal | None = None
    due_at: datetime | None = None


def rate(store: Store, heads: Sequence[Version]) -> list[list[Rated]]:
    """For each current version, its passages from the top."""
    units = units_of(heads)
    landed = _landed(unit for each in units for unit in each)
    rechecks, checks = by_memory(Recheck, heads), by_memory(Check, heads)
    disputed, overruled, now = disputes(store, heads), _overruled(list(checks.values())), timezone.now()
    files = [[_by_history(unit, landed) for unit in each] for each in units]
    back_quotes(store, files)
    for head, passages in zip(heads, files, strict=True):
        check, recheck, against = checks.get(head.memory_id), rechecks.get(head.memory_id), disputed.get(head.path)
        for rated in passages if check or recheck or against else ():
            if check:
                _add_check(rated, check, overruled)
            if recheck:
                _add_recheck(rated, recheck, now)
            lines = range(rated.unit.start, rated.unit.end)
            rated.disputed_by = next((against[at] for at in lines if at in against), None) if against else None
            if rated.disputed_by or (rated.finding and not rated.finding.supports):
                rated.standing = Standing.DISPUTED
    return files


def by_memory(model: type[R], heads: Sequence[Version]) -> dict[str, R]:
    chunks = db.chunks([head.memory_id for head in heads])
    return {row.pk: row for ids in chunks for row in db.select(model, f"memory_id IN ({db.marks(ids)})", ids)}


def _landed(units: Iterable[Unit]) -> _Landed:
    """Blame loads every proposal of each apply, which would take ten times as long as the rest of a read."""
    applied = list({origin for unit in units for origin in unit.origins if origin.cause == Cause.APPLY})
    landed: _Landed = {}
    for chunk in db.chunks(applied, 500):
        changesets, paths = list({each.changeset_id for each in chunk}), list({each.path for each in chunk})
        where = (
            f"changeset_id IN ({db.marks(changesets)}) AND state IN (%s, %s)"
            f" AND id IN (SELECT proposal_id FROM review_mention WHERE path IN ({db.marks(paths)})) ORDER BY number"
        )
        for proposal in db.select(Proposal, where, [*changesets, State.APPLIED, State.REVERTED, *paths]):
            for change in proposal.changes:
                for line in (line for edit in (change.patch.edits if change.patch else ()) for line in edit.lines):
                    landed.setdefault(
                        (proposal.changeset_id or "", change.new_path or change.path, bare(line)), proposal
                    )
    return landed


def _overruled(checks: Sequence[Check]) -> set[str]:
    """The ids of the corrections that were turned down, and of the sessions that are no longer to be heeded."""
    findings = [finding for check in checks for finding in check.findings.values()]
    corrections = list({finding.proposal_id for finding in findings if finding.proposal_id})
    sessions = list({span.session_id for finding in findings for span in finding.spans})
    return {
        *(p.id for ids in db.chunks(corrections) for p in Proposal.objects.filter(id__in=ids, state__in=_OVERRULED)),
        *(
            s.id
            for ids in db.chunks(sessions)
            for s in db.select(Session, f"excluded AND id IN ({db.marks(ids)})", ids)
        ),
    }


def _by_history(unit: Unit, landed: _Landed) -> Rated:
    lines = zip(unit.origins, unit.document.bare_lines[unit.start : unit.end], strict=True)
    ways = dict.fromkeys((origin, landed.get((origin.changeset_id, origin.path, line))) for origin, line in lines)
    return max((_by_way(unit, *way) for way in ways), key=lambda rated: WEAKNESS[rated.standing])


def _by_way(unit: Unit, origin: Origin, proposal: Proposal | None) -> Rated:
    if proposal is None:
        return Rated(unit, as_written(origin.cause, origin.actor_kind), origin)
    stems = _stems(unit.text)
    bearing = [found for found in proposal.evidence if _is_independent(found) and _bears(found.quote, stems)]
    best = max(bearing, key=lambda f: (f.speaker != Speaker.TOOL, len(stems & _stems(f.quote))), default=None)
    standing = Standing.REVIEWED if not best else Standing.OBSERVED if best.speaker == Speaker.TOOL else Standing.BACKED
    return Rated(unit, standing, origin, proposal, best)


def _is_independent(found: Evidence) -> bool:
    """Quoting memory, injected text or the agent itself is how an error comes to confirm itself."""
    return found.speaker in (Speaker.PERSON, Speaker.DOCUMENT) or bool(found.tool)


def _bears(quote: str, stems: frozenset[str]) -> bool:
    """A proposal can change many lines on one quote. It backs those that share a word, and give no other number."""
    said, saved = ({stem for stem in each if stem.isdecimal()} for each in (_stems(quote), stems))
    return bool(stems & _stems(quote)) and not (said and saved and said.isdisjoint(saved))


@lru_cache(maxsize=256)
def _stems(text: str) -> frozenset[str]:
    words = searchable(text).split()
    telling = [word for word in words if len(word) >= _STEM or not (word.isascii() and word.isalpha())]
    return frozenset(word.lstrip("0")[:_STEM] or "0" for word in telling or words)


def _add_check(rated: Rated, check: Check, overruled: set[str]) -> None:
    if rated.unit.newest.number > check.version_number or (key := rated.unit.key) in check.passed_over:
        return
    finding = check.findings.get(key)
    if finding and overruled & {finding.proposal_id, *(span.session_id for span in finding.spans)}:
        return
    rated.checked_at, rated.finding = check.checked_at, finding
    if finding and finding.supports:
        rated.standing = Standing.SUPPORTED if rated.standing in NEVER_REVIEWED else Standing.BACKED


def _add_recheck(rated: Rated, recheck: Recheck, now: datetime) -> None:
    vouched = [min(origin.written_at for origin in rated.unit.origins)]
    if rated.evidence and rated.evidence.at:
        vouched = [min(*vouched, rated.evidence.at)]  # It is as old as the words that it rests on.
    if rated.finding and rated.finding.supports and rated.checked_at:
        vouched.append(min(min(span.at or vouched[0], rated.checked_at) for span in rated.finding.spans))
    if recheck.confirmed_at and rated.unit.newest.number <= recheck.confirmed_number:
        rated.confirmed = recheck
        vouched.append(recheck.confirmed_at)
        if rated.standing in (*NEVER_REVIEWED, Standing.SUPPORTED):
            rated.standing = Standing.BACKED if rated.standing is Standing.SUPPORTED else Standing.REVIEWED
    if recheck.days:
        rated.due_at = max(vouched) + timedelta(days=recheck.days)
        if rated.due_at <= now:
            rated.standing = Standing.DUE
