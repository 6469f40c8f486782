"""Has Claude write proposals, has each one graded in a fresh context, and sends back those that fall short."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from memoryreview.dreams.claude.briefing import Briefing, Observation, Outcome
from memoryreview.dreams.claude.client import Claude, Unanswered
from memoryreview.dreams.claude.edits import as_draft
from memoryreview.dreams.claude.material import Sources, file_row, tagged
from memoryreview.dreams.claude.prompting import prompt
from memoryreview.dreams.claude.shapes import Consolidated, Grade, Written
from memoryreview.dreams.snapshot import Snapshot
from memoryreview.errors import Conflict, Forbidden, Invalid
from memoryreview.review.drafts import Draft
from memoryreview.review.records import Evidence
from memoryreview.text.diff import unified
from memoryreview.text.merge import Change
from memoryreview.text.secrets import mask


def evidence_row(found: Evidence, sources: Sources) -> dict[str, object]:
    source = sources.turn(found.session_id, found.position) if found.session_id else found.path or found.source_name
    time = found.at and (f"{found.at:%a %Y-%m-%d %H:%M:%S} UTC" if found.session_id else f"{found.at:%Y-%m-%d}")
    return {"source": source, "who": found.speaker.value, "tool": found.tool, "time": time, "quote": found.quote}


def diff_rows(changes: Sequence[Change]) -> list[dict[str, object]]:
    """Whole texts are masked before they are compared: a secret can span lines that a diff would part."""
    return [
        {
            "path": change.path,
            "file": "new" if change.base is None else "deleted" if change.after is None else None,
            "lines": list(unified(mask(change.base or ""), mask(change.after or ""))),
        }
        for change in changes
    ]


class Writer:
    """One set of files and observations, and the proposals that come of it."""

    def __init__(
        self,
        snapshot: Snapshot,
        briefing: Briefing,
        claude: Claude,
        paths: Sequence[str],
        observations: Sequence[Observation],
    ) -> None:
        self.snapshot, self.briefing, self.claude, self.sources = snapshot, briefing, claude, Sources()
        observed = (
            {
                "what": o.what,
                "earlier": o.earlier or None,
                "quotes": [evidence_row(e, self.sources) for e in o.evidence],
            }
            for o in observations
        )
        self.context = [
            tagged("guidance", [briefing.guidance]),
            tagged("files", (file_row(snapshot.notes[path]) for path in sorted(paths))),
            tagged("observations", observed),
            tagged("history", briefing.history),
        ]
        others = len(snapshot.notes) - len(paths)
        self.setting = f"Today is {snapshot.now:%A %Y-%m-%d}." + f" The store has {others:,} more files." * bool(others)

    def write(self) -> list[Written]:
        return self._ask(self.setting)

    def revise(self, draft: object, feedback: object) -> Written | None:
        asked = [self.setting, prompt("revise"), tagged("draft", [draft]), tagged("feedback", [feedback])]
        return next(iter(self._ask("\n\n".join(asked))), None)

    def _ask(self, question: str) -> list[Written]:
        return self.claude.ask(
            prompt("ground", "standards", "consolidate"), [*self.context, question], Consolidated
        ).proposals

    def vetted(self, written: Written, outcome: Outcome) -> Iterator[Draft]:
        """Yields the draft once it passes both the server's checks and the grader."""
        title = written.title
        try:
            for round_number in range(1, self.briefing.rounds + 1):
                try:
                    draft = as_draft(written, self.snapshot.notes, self.sources)
                    grade = self._grade(draft, self.briefing.check(draft))
                except (Invalid, Forbidden) as fault:
                    why = str(fault)
                else:
                    if grade.verdict == "satisfied":
                        after = f" in round {round_number}" * (round_number > 1)
                        yield replace(draft, grade=f"Satisfied{after}. {grade.summary}")
                        return
                    why = (
                        " ".join(f"{failure.criterion}: {failure.remedy}" for failure in grade.failures)
                        or grade.summary
                    )
                    why = f"The grader asked for revision. {why}"
                if round_number == self.briefing.rounds or not (revised := self.revise(written.model_dump(), why)):
                    break
                written = revised.model_copy(update={"question": written.question})
        except Conflict as repeat:
            why = str(repeat)
        except Unanswered as cause:
            why = f"It could not be graded or revised, because {cause}."
            cited = (self.sources.quote(cited.source, "").session_id for cited in written.evidence)
            outcome.unread.update(filter(None, cited))
        outcome.dropped.append((title, why))

    def _grade(self, draft: Draft, evidence: Sequence[Evidence]) -> Grade:
        texts = {
            change.path: note.document.text
            for change in draft.changes
            if (note := self.snapshot.notes.get(change.path))
        }
        changes = [Change(change.path, texts.get(change.path), change.patch) for change in draft.changes]
        heading = {"kind": draft.kind.value, "today": f"{self.snapshot.now:%Y-%m-%d}"}
        sources = Sources()
        case = [
            tagged("diff", [heading, *diff_rows(changes)]),
            tagged("evidence", (evidence_row(e, sources) for e in evidence)),
        ]
        parts = [tagged("rubric", [self.briefing.rubric]), "\n\n".join(case)]
        return self.claude.ask(prompt("ground", "grade"), parts, Grade)
