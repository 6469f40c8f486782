"""Starts a check of the notes, and reads back what it found."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from memoryreview import db
from memoryreview.dreams.control import start_in_mode
from memoryreview.dreams.models import Dream, Mode
from memoryreview.errors import Invalid, NotFound
from memoryreview.stores.access import Access, Right, under
from memoryreview.stores.current import heads
from memoryreview.stores.models import Version
from memoryreview.text.content import check_text
from memoryreview.text.passages import MARKER
from memoryreview.text.paths import as_path, as_prefix
from memoryreview.transcripts.models import Message
from memoryreview.trust.models import Check, Span
from memoryreview.trust.rating import Rated, rate

MAX_CHOSEN = 1000


def start_check(access: Access, chosen: Sequence[str] = ()) -> Dream:
    """Of these files and folders, or else of all notes."""
    access.require(Right.DECIDE)
    check_text("".join(chosen), "A path")
    if len(chosen) > MAX_CHOSEN:
        raise Invalid(f"A check takes {MAX_CHOSEN:,} files or folders at most. Name their folder, or check them all.")
    paths = sorted({as_path(typed).rstrip("/") for typed in chosen})
    for path in set(paths) - heads(access.store, paths).keys() - {""}:
        if not access.memories().filter(under(as_prefix(path))).exists():
            raise NotFound(f"There is no file or folder at {path}.")
    return start_in_mode(access, Mode.CHECK, paths if paths and "" not in paths else None)


@dataclass(frozen=True)
class Quoted:
    span: Span
    text: str
    """Empty once the message has been deleted or redacted."""
    reported_by: str = ""
    store_id: str = ""


def quoted(passages: Iterable[Rated]) -> dict[Span, Quoted]:
    """The words behind these passages' findings. As in a proposal, whoever may read the file may read its quotes."""
    spans = {span for rated in passages if rated.finding for span in rated.finding.spans}
    found = {span: Quoted(span, "") for span in spans}
    for chunk in db.chunks(list(spans), 300):
        messages = Message.objects.filter(
            session__in={span.session_id for span in chunk}, position__in={span.position for span in chunk}, role="user"
        )
        fields = ("session", "position", "content", "session__actor_name", "session__store")
        rows = {row[:2]: row[2:] for row in messages.values_list(*fields)}
        for span in chunk:
            content, *source = rows.get((span.session_id, span.position), ("",))
            if len(content) == span.message_length:
                found[span] = Quoted(span, content[span.start : span.end], *source)
    return found


def checked_files(access: Access, dream: Dream) -> QuerySet[Check]:
    """Those that no later check has covered, with the worst news first."""
    checks = dream.checks.filter(access.scope(field="memory__path"), memory__path__isnull=False)
    return checks.order_by("-contradicted", "-supported", "memory__path").select_related("memory")


@dataclass(frozen=True)
class Result:
    path: str
    rated: Rated
    quotes: list[Quoted]

    @property
    def words(self) -> str:
        text = self.rated.unit.text
        return text[marker.end() :] if (marker := MARKER.match(text)) else text

    @property
    def verdict(self) -> str:
        finding = self.rated.finding
        return "no_evidence" if not finding else "supported" if finding.supports else "contradicted"


def results(access: Access, checks: Sequence[Check]) -> list[Result]:
    """For the passages of these files that are still as they were checked."""
    ids = [check.memory.head_id for check in checks]
    by_id = Version.objects.in_bulk(ids)
    current = [by_id[version_id] for version_id in ids]
    passages = [
        (head.path, rated)
        for head, each in zip(current, rate(access.store, current), strict=True)
        for rated in each
        if rated.checked_at
    ]
    quotes = quoted(rated for _, rated in passages)
    return [Result(path, r, [quotes[span] for span in r.finding.spans] if r.finding else []) for path, r in passages]


def results_json(access: Access, dream: Dream) -> list[dict[str, Any]]:
    return [
        {
            "path": result.path,
            "line": result.rated.unit.start + 1,
            "text": result.rated.unit.text,
            "verdict": result.verdict,
            "proposal_id": result.rated.finding and result.rated.finding.proposal_id,
            "evidence": [{"quote": quote.text, "session_id": quote.span.session_id} for quote in result.quotes],
        }
        for checks in db.chunks(list(checked_files(access, dream)))
        for result in results(access, checks)
    ]
