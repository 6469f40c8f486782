"""Did the fix work? How often the failure that a `mistake` proposal quotes came up, before it was applied and since."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import comb

from django.db.models import QuerySet
from django.db.models.functions import Coalesce, Right

from memoryreview import db
from memoryreview.dreams.policy import lenders
from memoryreview.dreams.snapshot import Transcript
from memoryreview.review.drafts import Kind
from memoryreview.review.models import Proposal, State
from memoryreview.review.queue import visible_proposals
from memoryreview.review.records import Speaker
from memoryreview.stores import access as rights
from memoryreview.text.terms import searchable
from memoryreview.transcripts.conversation import Turn
from memoryreview.transcripts.models import Message, Session

SESSIONS_EACH_SIDE = 200
FEWEST_SESSIONS = 5
_CHANCE = 0.05
_OUTPUT_CHARACTERS = 2000
_ALIKE = 0.8


class Outcome(StrEnum):
    UNKNOWN = "It quotes no failed tool call that is still kept, so there is nothing to count"
    TOO_FEW = "Too few sessions since to tell"
    GONE = "It has not happened since"
    RARER = "It happens less often"
    PERSISTS = "It still happens, with no clear drop"


@dataclass(frozen=True)
class Period:
    sessions: int
    failures: int
    failing: int
    """Sessions with at least one."""

    @property
    def rate(self) -> float:
        return self.failures / self.sessions if self.sessions else 0


@dataclass(frozen=True)
class Effect:
    proposal: Proposal
    before: Period
    since: Period

    @property
    def outcome(self) -> Outcome:
        before, since = self.before, self.since
        if not before.failures:
            return Outcome.UNKNOWN
        if since.sessions < FEWEST_SESSIONS:
            return Outcome.TOO_FEW
        if _chance_of_so_few(before, since) < _CHANCE:
            return Outcome.RARER if since.failures else Outcome.GONE
        return Outcome.PERSISTS if since.failures else Outcome.TOO_FEW


def _chance_of_so_few(before: Period, since: Period) -> float:
    """If the fix had changed nothing: Fisher's exact test, one-sided, on sessions with and without the failure."""
    failing, sessions = before.failing + since.failing, before.sessions + since.sessions
    ways = sum(comb(since.sessions, n) * comb(before.sessions, failing - n) for n in range(since.failing + 1))
    return ways / comb(sessions, failing)


@dataclass(frozen=True)
class _Failure:
    """A program, and the words of what it said."""

    programs: frozenset[str]
    words: frozenset[str]

    def covers(self, other: "_Failure") -> bool:
        return bool(self.programs & other.programs) and len(self.words & other.words) > _ALIKE * len(self.words)


def applied_fixes(access: rights.Access) -> QuerySet[Proposal]:
    """The latest first. The counts come from transcripts, so they are for those who may read them."""
    fixes = visible_proposals(access).filter(kind=Kind.MISTAKE, state=State.APPLIED, changeset__isnull=False)
    fixes = fixes.select_related("changeset").order_by("-changeset__number", "number")
    return fixes if access.allows(rights.Right.TRANSCRIPTS) else fixes.none()


def effect_of(access: rights.Access, proposal: Proposal) -> Effect | None:
    is_fix = (proposal.kind, proposal.state) == (Kind.MISTAKE, State.APPLIED)
    return next(iter(effects(access, list(applied_fixes(access).filter(id=proposal.id)))), None) if is_fix else None


def effects(access: rights.Access, fixes: Sequence[Proposal]) -> list[Effect]:
    if not fixes:
        return []
    kept = Session.objects.filter(store__in=[access.store.id, *lenders(access.store)], deleted_at=None, excluded=False)
    sessions = list(
        kept.annotate(began=Coalesce("started_at", "created_at")).order_by("began").values_list("id", "began")
    )
    periods = []
    for fix in fixes:
        assert fix.changeset
        # A session that was under way had read memory before the fix.
        quoted, at = {found.session_id for found in fix.evidence}, fix.changeset.created_at
        before = [each for each, began in sessions if began < at and each not in quoted]
        before += [each for each, _ in sessions if each in quoted]
        since = [each for each, began in sessions if began >= at and each not in quoted]
        periods.append((before[-SESSIONS_EACH_SIDE:], since[-SESSIONS_EACH_SIDE:]))
    failed = _failed_calls({each for sides in periods for side in sides for each in side})
    found = []
    for fix, sides in zip(fixes, periods, strict=True):
        examples = _examples(fix, failed)
        found.append(Effect(fix, *(_period(side, examples, failed) for side in sides)))
    return found


_Failed = dict[str, dict[int, tuple[str, _Failure]]]
"""By session, then by position: the end of the output, and what failed."""


def _failed_calls(session_ids: set[str]) -> _Failed:
    from memoryreview.dreams.local.calls import calls, commands, head, only_looks  # Its patterns are slow to compile.

    failed: _Failed = defaultdict(dict)
    for chunk in db.chunks(list(session_ids)):
        messages = Message.objects.filter(is_error=True, session__in=chunk, role="tool")
        rows = messages.values_list("session", "position", "name", "input", Right("content", _OUTPUT_CHARACTERS))
        for session_id, position, tool, given, output in rows:
            called = calls(Transcript(session_id, "", [Turn("tool", output, None, tool, given, True)]))
            parts = [part for call in called if call.is_shell for part in commands(call.words) if not only_looks(part)]
            programs = frozenset(head(part).partition(" ")[0] for part in parts) or frozenset([tool])
            failed[session_id][position] = output, _Failure(programs, _words(output))
    return failed


def _words(text: str) -> frozenset[str]:
    """Ports, line numbers and ids differ each time. An error code is kept only where there is nothing else."""
    words = searchable(text).split()
    return frozenset([word for word in words if not re.search(r"\d", word)] or words)


def _examples(fix: Proposal, failed: _Failed) -> list[_Failure]:
    """What the quoted failures have in common is the fault; the rest belongs to each one's task."""
    examples = list(_quoted_failures(fix, failed))
    common = frozenset.intersection(*(example.words for example in examples)) if examples else frozenset()
    return [_Failure(e.programs, common) if 2 * len(common) >= len(e.words) else e for e in examples]


def _quoted_failures(fix: Proposal, failed: _Failed) -> Iterator[_Failure]:
    by_place: dict[tuple[str, int], list[str]] = defaultdict(list)
    for found in fix.evidence:
        if found.speaker == Speaker.TOOL and (found.position or 0) in failed.get(found.session_id or "", ()):
            by_place[found.session_id or "", found.position or 0].append(found.quote)
    for (session_id, position), quotes in by_place.items():
        output, failure = failed[session_id][position]
        # A proposal may quote the command rather than what it said.
        told = [quote for quote in quotes if quote in output] or output.strip().splitlines()[-1:]
        if words := _words(" ".join(told)):
            yield _Failure(failure.programs, words)


def _period(session_ids: Sequence[str], examples: Sequence[_Failure], failed: _Failed) -> Period:
    counts = Counter(
        session_id
        for session_id in session_ids
        for _, failure in failed.get(session_id, {}).values()
        if any(example.covers(failure) for example in examples)
    )
    return Period(len(session_ids), counts.total(), len(counts))
