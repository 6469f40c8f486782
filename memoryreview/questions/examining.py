"""Has Claude answer from what was read, without the facts; then has that answer graded, without the reading."""

from collections.abc import Sequence

from pydantic import BaseModel

from memoryreview.audit.models import digest
from memoryreview.dreams.claude.client import Claude, Unanswered
from memoryreview.dreams.claude.material import tagged
from memoryreview.dreams.claude.prompting import prompt
from memoryreview.questions.facts import Fact, Wording
from memoryreview.questions.models import Question
from memoryreview.questions.reading import Piece
from memoryreview.questions.scoring import Answered
from memoryreview.text.words import shorten
from memoryreview.transcripts.cleaning import clean_text

_ANSWER_CHARACTERS = 4000


class Reply(BaseModel):
    answer: str


class Marked(BaseModel):
    number: int
    quote: str
    held: bool


class Marking(BaseModel):
    facts: list[Marked]


class Examination:
    """Two ways that read the same are asked once, so chance cannot set them apart."""

    def __init__(self, claude: Claude, left_out: list[str]) -> None:
        self.claude, self.left_out = claude, left_out
        self._answers: dict[str, Answered | None] = {}

    def __call__(self, question: Question, read: Sequence[Piece]) -> Answered | None:
        reading = tagged("reading", [{"from": piece.label, "text": piece.text} for piece in read])
        if (key := digest(question.id, reading)) not in self._answers:
            self._answers[key] = self._examine(question, reading)
        return self._answers[key]

    def _examine(self, question: Question, reading: str) -> Answered | None:
        asked = tagged("question", [question.text])
        try:
            answer = self.claude.ask(prompt("answer"), [f"{reading}\n\n{asked}"], Reply).answer
            answer = clean_text(answer)[:_ANSWER_CHARACTERS]
            facts = tagged("facts", [{"number": n, "fact": fact} for n, fact in enumerate(question.facts, 1)])
            marking = self.claude.ask(prompt("mark"), [f"{asked}\n\n{facts}\n\n{tagged('answer', [answer])}"], Marking)
        except Unanswered as why:
            note = f"“{shorten(question.text, 80)}” was scored by search in at least one way, because {why}."
            self.left_out += [note] * (note not in self.left_out)
            return None
        # The grader's word counts only with a quote that is really in the answer.
        held = {marked.number for marked in marking.facts if marked.held and Fact(marked.quote).is_in(Wording(answer))}
        return Answered(answer, [number in held for number in range(1, len(question.facts) + 1)])
