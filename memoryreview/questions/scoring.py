"""Marks each fact of each question, three ways."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from memoryreview.audit.models import digest
from memoryreview.dreams.local.vocabulary import Terms
from memoryreview.questions.facts import Fact, Wording
from memoryreview.questions.losses import losses
from memoryreview.questions.material import Material
from memoryreview.questions.models import Graded, Mark, Question, Scored, Way
from memoryreview.questions.reading import Piece, Shelf, Text, labelled_terms, subjects

_OPENING_CHARACTERS = 500


@dataclass(frozen=True)
class Answered:
    text: str
    held: Sequence[bool]
    """For each fact."""


Examiner = Callable[[Question, Sequence[Piece]], Answered | None]
"""Answers from what was read, and has that graded. None leaves it to search."""

Trace = dict[str, dict[str, object]]
"""By way: where it read, and what was answered."""


def score(
    questions: Sequence[Question], material: Material, budget: int, examiner: Examiner | None = None
) -> Iterator[tuple[Scored, Trace]]:
    ways, asked = material.ways, [question.text for question in questions]
    shelves = {way: Shelf(texts, asked) for way, texts in ways.items() if way != Way.ACCEPTED or material.planned}
    shelves.setdefault(Way.ACCEPTED, shelves[Way.MEMORY])
    titles = _titles(material.documents, [*ways[Way.MEMORY], *ways[Way.ACCEPTED]])
    # A run and the apply preview must not disagree, where another subject's copy of the words would hide a loss.
    gone = {(x.question, x.fact) for x in losses(questions, material.planned, lambda: material.notes) if x.certain}
    for question in questions:
        about = subjects(question.text) & titles
        readings = {way: shelf.read(question.text, budget) for way, shelf in shelves.items()}
        answers = {way: examiner(question, read) if examiner and read else None for way, read in readings.items()}
        graded = []
        for at, fact in enumerate(map(Fact, question.facts)):
            marks = {way: _search(fact, about, readings[way], shelves[way].texts) for way in Way}
            if (question.text, fact.text) in gone and marks[Way.ACCEPTED] == Mark.FOUND:
                marks[Way.ACCEPTED] = Mark.ABSENT
            for way, answer in answers.items():
                if answer and answer.held[at] != (marks[way] == Mark.FOUND):
                    marks[way] = Mark.FOUND if answer.held[at] else Mark.UNANSWERED
            graded.append(Graded(fact.text, marks))
        reading = digest([piece.shown for piece in readings[Way.MEMORY]]) if examiner else ""
        yield Scored(question.text, graded, reading), _trace(readings, answers)


def _titles(documents: Sequence[Text], notes: Sequence[Text]) -> Terms:
    """The terms that some text is about. A contract names its parties as it opens."""
    openings = (labelled_terms(text.name, text.body[:_OPENING_CHARACTERS]) for text in documents)
    headings = (labelled_terms(text.sections[0][0]) for text in notes if text.sections)
    return frozenset(term for title in (*openings, *headings) for term in title)


def _search(fact: Fact, about: Terms, read: Sequence[Piece], texts: Sequence[Text]) -> Mark:
    """Where the question names a subject that has a text of its own, one that never mentions it does not count."""

    def counts(text: Text) -> bool:
        return not about or bool(about & text.terms)

    if any(fact.is_in(Wording(piece.shown)) and counts(piece.source) for piece in read):
        return Mark.FOUND
    return Mark.UNREAD if any(map(counts, fact.among(texts))) else Mark.ABSENT


def _trace(readings: Mapping[Way, Sequence[Piece]], answers: Mapping[Way, Answered | None]) -> Trace:
    return {
        way.value: {
            "read": list(dict.fromkeys(piece.source.name for piece in readings[way]))[:10],
            "answer": answer.text if (answer := answers[way]) else "",
        }
        for way in Way
    }
