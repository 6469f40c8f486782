"""Sequences of calls that keep succeeding, in one session after another."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from memoryreview.dreams.local.calls import (
    Call,
    Effect,
    commands,
    head,
    in_general,
    only_asks,
    only_looks,
    session_count,
    tally,
)
from memoryreview.dreams.local.filing import Filing
from memoryreview.review.drafts import Draft, Kind
from memoryreview.text.words import shorten

_SESSIONS = 3
_SHORTEST, _LONGEST = 3, 8
_OWN_STEPS = 2
"""How many steps must be more than routine."""
# What any agent does unprompted: look things up, install, check, commit and answer.
_ROUTINE = re.compile(
    r"(?:git (?!tag)|gh pr|(?:rm|cp|mv|touch|chmod|source|export|curl|ruff|black|prettier|eslint|mypy|pyright|tsc)\b).*"
    r"|(?:py|vi)test.*|jest|rspec|\w+ (?:tests?|lint|clippy|vet|fmt|format|(?:type)?check|install|ci|build|dev|start)"
    r"|(?:\w*_)?(?:fetch|open|click|navigate|screenshot|reply|note|comment|close|freebusy|send_e?mail)(?:_\w*)?"
)

Step = tuple[str, Call]


class Workflows:
    def __init__(self) -> None:
        self._sessions: list[list[Step]] = []

    def hear(self, calls: Sequence[Call]) -> None:
        steps: list[Step] = []
        for call in calls:
            if call.effect is Effect.ACTS and call.is_shell:
                parts = (part for part in commands(call.words) if not (only_looks(part) or only_asks(head(part))))
                steps += [(head(part), call if part == call.words else replace(call, words=part)) for part in parts]
            elif call.effect is Effect.ACTS:
                steps.append((call.words[0], call))
        self._sessions.append(steps)

    def drafts(self, filing: Filing) -> Iterator[Draft]:
        """Of sequences that share their telling steps, only the one that accounts for most calls."""
        taken: set[str] = set()
        for names, runs in sorted(self._sequences().items(), key=lambda pair: -len(pair[0]) * len(pair[1])):
            own = {name for name in names if not (_ROUTINE.fullmatch(name.lower()) or only_asks(name))}
            if len(own - taken) >= _OWN_STEPS:
                taken |= own
                if any(run[-1].is_unread for run in runs):
                    yield from _draft(runs, filing)

    def _sequences(self) -> dict[tuple[str, ...], list[list[Call]]]:
        """Each recurring sequence with its runs. A step that few sessions have is the task's own, and is skipped."""
        spread = Counter(name for steps in self._sessions for name in {name for name, _ in steps})
        sessions = [[step for step in steps if spread[step[0]] >= _SESSIONS and step[0]] for steps in self._sessions]
        starts = [(steps, at) for steps in sessions for at in range(len(steps))]
        found = {}
        for length in range(_SHORTEST, _LONGEST + 1):
            places = defaultdict(list)
            for steps, at in starts:
                names = tuple(name for name, call in steps[at : at + length] if not call.failed)
                if len(names) == length and len(set(names)) >= length - 1:
                    places[names].append((steps, at))
            starts = []
            for names, among in places.items():
                if len(among) >= _SESSIONS and session_count([steps[at][1] for steps, at in among]) >= _SESSIONS:
                    found[names] = [[call for _, call in steps[at : at + length]] for steps, at in among]
                    starts += among
        return found


def _draft(runs: list[list[Call]], filing: Filing) -> Iterator[Draft]:
    steps = [in_general([call.words for call in step]) for step in zip(*runs, strict=True)]
    if len(set(steps)) < _SHORTEST or filing.has(" ".join(steps).split()):
        return
    sequence = " → ".join(f"`{step}`" for step in steps)
    line = filing.language.phrases["workflow"].format(sequence)
    changes, warnings = filing.file(" ".join(steps), line, filing.language, "project")
    reason = (
        f"These {len(steps)} steps succeeded in this order {tally([run[0] for run in runs])}, and no note has them."
    )
    shown = [*runs[-1], *(run[-1] for run in runs[-2:-5:-1])]
    quotes = tuple(dict.fromkeys(call.quote for call in shown if call.quote.text))
    if quotes:
        yield Draft(Kind.WORKFLOW, shorten(line, 100), reason, changes, quotes, warnings=warnings)
