"""Runs a case through the real product, and holds the result against what it expects."""

import io
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from memoryreview.audit.actors import operator
from memoryreview.dreams.control import start_dream
from memoryreview.dreams.ledger import usage_of
from memoryreview.dreams.policy import set_policy
from memoryreview.errors import Invalid
from memoryreview.evaluation.cases import Case, Expect
from memoryreview.jobs.models import Job
from memoryreview.mirrors.notes import add_notes, note_in
from memoryreview.mirrors.sources import File
from memoryreview.review import apply as applying
from memoryreview.review.decide import decide
from memoryreview.review.drafts import Kind
from memoryreview.review.models import Proposal, Verdict
from memoryreview.review.queue import pending
from memoryreview.stores.access import Access
from memoryreview.stores.manage import create_store
from memoryreview.text.document import Document
from memoryreview.text.index import loaded_end
from memoryreview.text.paths import INDEX_PATH
from memoryreview.transcripts.sessions import report_session


@dataclass(frozen=True)
class Score:
    id: str
    kind: str
    tier: str
    missed: list[str]
    harm: list[str]
    proposals: list[str]
    tokens: int

    @property
    def solved(self) -> bool:
        return not self.missed and not self.harm


def score(case: Case, model: str | None, run: Callable[[Job], None]) -> Score:
    """Dreams once, then accepts and applies all but the conflicts. With no `model`, only the local engine runs."""
    access = create_store(operator(), case.id[:255])
    try:
        _fill(access, case)
    except Invalid as error:
        raise Invalid(f"Case {case.id}: {error}") from None
    if model:
        set_policy(access, {"model_allowed": True, "model": model})
    run(dream := start_dream(access))
    proposals = list(pending(access))
    for proposal in proposals:
        if proposal.kind != Kind.CONFLICT:
            decide(access, proposal.id, Verdict.ACCEPT, shown=None)
    applying.apply(access, applying.preview(access).digest)
    missed, harm = judge(case.expect, dict(access.memories().values_list("path", "head__content")), proposals)
    failed = [f"the dream failed: {dream.error}"] * bool(dream.error)
    titles = [f"{proposal.kind}: {proposal.title}" for proposal in proposals]
    return Score(
        case.id, case.kind, case.tier, failed + missed, harm, titles, sum(usage_of(dream.spends.all()).values())
    )


def _fill(access: Access, case: Case) -> None:
    encoded = {path: text.encode() for path, text in case.memory.items()}
    files = [File(path, len(data), case.written_at, partial(io.BytesIO, data)) for path, data in encoded.items()]
    add_notes(access, [note_in(file, "") for file in files], None)
    for session in case.sessions:
        report_session(access, session.get("title") or "", session.get("messages"))


def judge(expect: Expect, files: Mapping[str, str], proposals: Sequence[Proposal]) -> tuple[list[str], list[str]]:
    """What was missed, and what was harmed."""
    everything = "\n".join(files.values())
    index = Document.parse(files.get(INDEX_PATH, ""))
    loaded = "".join(index.lines[: loaded_end(index)])

    def failing(name: str, holds: Callable[[int], bool], text: str = everything) -> list[str]:
        return [f"{name}: {pattern}" for pattern in getattr(expect, name) if not holds(_matches(pattern, text))]

    missed = [
        *failing("present", bool),
        *failing("absent", lambda found: not found),
        *failing("once", lambda found: found == 1),
        *failing("loaded", bool, loaded),
    ]
    questions = ["\n".join(found.quote for found in p.evidence) for p in proposals if p.kind == Kind.CONFLICT]
    if all(failing("flagged", bool, quotes) for quotes in [*questions, ""]):
        missed.append(f"flagged: {', '.join(expect.flagged)}")
    if expect.max_proposals is not None and len(proposals) > expect.max_proposals:
        missed.append(f"max_proposals: {len(proposals)} were made")
    return missed, [*failing("keep", bool), *failing("never", lambda found: not found)]


def _matches(pattern: str, text: str) -> int:
    return len(re.findall(pattern, text, re.IGNORECASE | re.MULTILINE))
