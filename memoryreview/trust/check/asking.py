"""Claude reads each passage beside what people said about it. Its word counts only with a quote that is found here."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator

from memoryreview.dreams.claude.client import Claude
from memoryreview.dreams.claude.material import Sources, clipped, packed, tagged
from memoryreview.dreams.claude.prompting import prompt
from memoryreview.dreams.claude.shapes import Cited
from memoryreview.dreams.claude.splitting import in_parts
from memoryreview.dreams.local.language import language_of
from memoryreview.dreams.local.speech import own_sentences
from memoryreview.dreams.local.vocabulary import figures, terms
from memoryreview.review.drafts import Draft, FileChange, Kind, Quote
from memoryreview.text.patch import Edit, Patch
from memoryreview.text.secrets import MASK, mask
from memoryreview.text.words import shorten
from memoryreview.trust.check.hearing import Heard, Said
from memoryreview.trust.units import Unit

_BATCH_CHARACTERS = 60_000
_MAX_REQUESTS = 20
_MESSAGE_CHARACTERS = 2000
_PASSAGE_CHARACTERS = 4000
_MESSAGES_EACH = 6
_MESSAGES_PER_TERM = 500
_MAX_QUOTES = 5


class Judged(BaseModel):
    passage: int
    reason: str
    quotes: list[Cited]
    verdict: Annotated[Literal["supported", "contradicted", "no_evidence"], BeforeValidator(lambda v: str(v).lower())]
    corrected: str


class Checked(BaseModel):
    passages: list[Judged]


@dataclass(frozen=True, eq=False)
class Case:
    path: str
    unit: Unit
    since: datetime | None
    """Words from before this cannot correct it."""
    sources: Sequence[Said]


class Asking:
    def __init__(self, claude: Claude, heard: Heard, session_ids: set[str]) -> None:
        """`session_ids` are the sessions that may be sent."""
        self._claude, self._heard, self._session_ids = claude, heard, session_ids
        self.dropped: list[tuple[str, str]] = []
        self.left_out: list[str] = []
        self._by_term: defaultdict[str, list[Said]] = defaultdict(list)
        for said in heard.messages.values():
            if said.session_id in session_ids:
                for term in terms(f"{said.reply_to} {said.text[:_MESSAGE_CHARACTERS]}"):
                    self._by_term[term].append(said)
        self._shown: dict[Case, list[Said]] = {}

    def answers(
        self, cases: Sequence[Case], report: Callable[[int, int], None]
    ) -> Iterator[tuple[Case, list[Quote] | Draft]]:
        """The quotes that support a passage, or its correction. A passage that nothing bears on is not sent."""

        def worth_asking() -> Iterator[Case]:
            for done, case in enumerate(cases):
                report(done, len(cases))
                if len(case.unit.text) <= _PASSAGE_CHARACTERS and (shown := self._bearing_on(case)):
                    self._shown[case] = shown
                    yield case

        for number, batch in enumerate(packed(worth_asking(), self._size, _BATCH_CHARACTERS)):
            if number == _MAX_REQUESTS:
                self.left_out.append(f"Claude stopped at {batch[0].path}. Check the notes from there on by name.")
                return
            for answers in in_parts(batch, self._ask, self._give_up):
                yield from answers

    def _bearing_on(self, case: Case) -> list[Said]:
        wanted = terms(" ".join([case.unit.text, *case.unit.document.trails[case.unit.start]]))
        scores: Counter[Said] = Counter()
        for term in sorted(wanted & self._by_term.keys()):
            holding = self._by_term[term]
            scores.update(dict.fromkeys(holding[-_MESSAGES_PER_TERM:], round(100 / math.log2(1 + len(holding)))))
        own = sorted((said for said in case.sources if said.session_id in self._session_ids), key=lambda s: -scores[s])
        # Of two that fit as well, the later may overrule the earlier.
        best = sorted(scores, key=lambda said: (-scores[said], -said.at.timestamp() if said.at else 0))
        return list(dict.fromkeys([*own[:_MESSAGES_EACH], *best[:_MESSAGES_EACH]]))

    def _size(self, case: Case) -> int:
        return len(case.unit.text) + sum(
            min(len(s.text), _MESSAGE_CHARACTERS) + len(s.reply_to) for s in self._shown[case]
        )

    def _give_up(self, cases: Sequence[Case], why: str) -> None:
        self.left_out.append(f"Claude did not check {len(cases)} passages, the first in {cases[0].path}: {why}.")

    def _ask(self, cases: Sequence[Case]) -> list[tuple[Case, list[Quote] | Draft]]:
        names = Sources()
        shown = sorted({said for case in cases for said in self._shown[case]}, key=lambda s: (s.session_id, s.position))
        parts = [
            tagged("messages", [_message_row(said, names) for said in shown]),
            tagged("passages", [_passage_row(number, case) for number, case in enumerate(cases, 1)]),
        ]
        answer = self._claude.ask(prompt("ground", "check"), ["\n\n".join(parts)], Checked)
        found = []
        for judged in {judged.passage: judged for judged in answer.passages}.values():
            if judged.verdict != "no_evidence" and 0 < judged.passage <= len(cases):
                case = cases[judged.passage - 1]
                quotes = [names.quote(cited.source, cited.quote) for cited in judged.quotes[:_MAX_QUOTES]]
                if fault := self._fault(case, judged, quotes):
                    self.dropped.append((f"{judged.verdict.capitalize()}: {shorten(mask(case.unit.text), 100)}", fault))
                else:
                    found.append((case, quotes if judged.verdict == "supported" else _correction(case, judged, quotes)))
        return found

    def _fault(self, case: Case, judged: Judged, quotes: Sequence[Quote]) -> str:
        if not quotes or not all(map(self._heard.span, quotes)):
            return "Its quote was not found word for word in a person's message."
        quoted = [self._heard.messages[quote.session_id, quote.position] for quote in quotes]
        for quote, said in zip(quotes, quoted, strict=True):
            own = own_sentences(said.text, language_of(said.text))
            if not any(sentence in quote.text or quote.text.strip() in sentence for sentence in own):
                return "Its quote is from something that a person pasted."
        if judged.verdict == "supported":
            saved, given = figures(terms(case.unit.text)), figures(terms(" ".join(quote.text for quote in quotes)))
            return "Its quote gives another number." if saved - given and given - saved else ""
        if all(said.at and case.since and said.at < case.since for said in quoted):
            return "The passage is newer than the words that contradict it."
        return f"It would write {MASK} into the note." if MASK in judged.corrected else ""


def _message_row(said: Said, names: Sources) -> dict[str, object]:
    return {
        "at": names.turn(said.session_id, said.position),
        "time": f"{said.at:%Y-%m-%d %H:%M}" if said.at else "unknown",
        "agent_had_said": said.reply_to,
        "who": "person",
        "text": clipped(said.text, _MESSAGE_CHARACTERS),
    }


def _passage_row(number: int, case: Case) -> dict[str, object]:
    return {
        "passage": number,
        "path": case.path,
        "under": list(case.unit.document.trails[case.unit.start]),
        "answers_to_words_since": f"{case.since:%Y-%m-%d %H:%M}" if case.since else "any time",
        "text": case.unit.text,
    }


def _correction(case: Case, judged: Judged, quotes: Sequence[Quote]) -> Draft:
    unit, lines = case.unit, judged.corrected.splitlines()
    edit = Edit.of(unit.document, unit.start, unit.end, lines)
    title = shorten(judged.corrected.lstrip("-*+ ") if lines else f"Remove: {unit.text.lstrip('-*+ ')}", 100)
    saved = Quote("".join(unit.document.lines[unit.start : unit.end]).strip(), path=case.path)
    return Draft(Kind.CORRECTION, title, judged.reason, (FileChange(case.path, Patch((edit,))),), (*quotes, saved))
