"""The audit log as CSV, for a person with a spreadsheet: one row for each file that an event was about."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC

from memoryreview.audit.hashing import canonical
from memoryreview.audit.models import Chain, Event
from memoryreview.audit.verify import seals_in
from memoryreview.redaction.models import Redaction
from memoryreview.review.log import Subject, batches, details_of, subjects
from memoryreview.stores.access import Access, Right
from memoryreview.text.document import BOM
from memoryreview.text.hidden import HIDDEN, code_point
from memoryreview.web.events import told

COLUMNS = (
    *("Event", "Time (UTC)", "Who", "Kind", "What", "Path", "Change", "Proposal", "Comment"),
    *("Action", "Actor id", "Key id", "Details", "Hash"),
)
_MAX_CELL = 32_000
# Where the list separator is ";", a spreadsheet starts a new cell there, quotes or not.
_FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[ "\u00a0\u3000]*+[=+\-@＝＋－＠])""")


def csv_log(chain: Chain, access: Access | None = None) -> Iterator[bytes]:
    """With an `Access`, for its store and within its scope. Without, `chain` is what `people_chain` gave."""
    is_whole = access is None or access.allows(Right.READ)
    # The byte order mark tells Excel that this is UTF-8.
    yield BOM.encode() + _rows([COLUMNS])
    for events, _ in batches(chain):
        for event in events:
            event.details = canonical(details_of(event))
        about = subjects(access, events) if access else [[] for _ in events]
        reasons = _reasons(events) if is_whole else {}
        yield _rows(
            _row(item.event, item.sentence, subject, is_whole)
            for item, found in zip(told(events), about, strict=True)
            for subject in _with_reason(found or [Subject()] * is_whole, reasons.get(item.event.number))
            if is_whole or item.event.action in _OF_ONE_FOLDER
        )


_OF_ONE_FOLDER = ("changeset.committed", "proposals.made", "proposal.decided", "proposal.commented")
"""The actions whose sentences count nothing, and so tell nothing of other folders."""


def _reasons(events: Sequence[Event]) -> dict[int, str]:
    numbers = {row: event.number for event in events for row in seals_in(event) or () if row.startswith("red_")}
    return {numbers[row.id]: row.reason for row in Redaction.objects.filter(id__in=numbers)}


def _with_reason(found: list[Subject], reason: str | None) -> list[Subject]:
    return [replace(subject, comment=reason) for subject in found] if reason else found


def _row(event: Event, sentence: str, subject: Subject, is_whole: bool) -> Sequence[object]:
    number, details, digest = (event.number, event.details, event.hash) if is_whole else ("", "", "")
    return (
        *(number, f"{event.created_at.astimezone(UTC):%Y-%m-%d %H:%M:%S}", event.actor_name, event.actor_kind),
        *(sentence, subject.path, subject.change, subject.proposal, subject.comment),
        *(event.action, event.actor_id, event.actor_key, details[:1000], digest),
    )


def _rows(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([as_text(str(cell)) for cell in row] for row in rows)
    return text.getvalue().encode()


def as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running what follows."""
    return _FORMULA.sub(r"\1'", HIDDEN.sub(lambda found: f"<{code_point(found[0])}>", cell))[:_MAX_CELL]
