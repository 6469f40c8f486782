"""A question as it was typed or read from a file, and what it may hold."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from memoryreview.errors import Invalid, TooLarge
from memoryreview.questions.facts import Fact
from memoryreview.text.content import check_label
from memoryreview.text.secrets import mask
from memoryreview.text.words import shorten

MAX_QUESTIONS = 2000
MAX_FACTS = 100
MAX_QUESTION = 1000
MAX_FACT = 500

QUESTION_NAMES = {"question", "questions", "q", "query", "prompt", "frage", "fragen", "pregunta", "preguntas"}
FACT_NAMES = {"fact", "facts", "fakt", "fakten", "hecho", "hechos", "fait", "faits"}
# These stand for the facts only where nothing is called so.
ANSWER_NAMES = {"answer", "answers", "a", "expected", "must", "term", "terms", "antwort", "respuesta", "réponse"}


@dataclass
class Entry:
    question: str
    facts: list[str]
    line: int = 0


def same_question(text: str) -> str:
    return text.casefold().rstrip("?？ ")


def merged(entries: Iterable[Entry]) -> list[Entry]:
    """Tidied and checked. A question that comes twice gets the facts of both."""
    found: dict[str, Entry] = {}
    for entry in entries:
        where = f"Line {entry.line}: " if entry.line else ""
        if not (question := _tidy(entry.question, f"{where}The question", MAX_QUESTION)):
            raise Invalid(f"{where}The question is empty.")
        kept = found.setdefault(same_question(question), Entry(question, [], entry.line))
        for fact in filter(None, (_tidy(fact, f"{where}A fact", MAX_FACT) for fact in entry.facts)):
            if not Fact(fact).has_words:
                raise Invalid(f"{where}The fact “{fact}” has no word or figure to look for.")
            kept.facts += [fact] * (fact.casefold() not in map(str.casefold, kept.facts))
            if len(kept.facts) > MAX_FACTS:
                raise TooLarge(f"{where}A question takes {MAX_FACTS} facts at most.")
        if len(found) > MAX_QUESTIONS:
            raise TooLarge(f"A store keeps {MAX_QUESTIONS:,} questions at most.")
    if empty := next((entry for entry in found.values() if not entry.facts), None):
        where = f"Line {empty.line}: " if empty.line else ""
        raise Invalid(
            f"{where}“{shorten(empty.question, 80)}” has no facts. Give at least one that an answer must hold."
        )
    return list(found.values())


def _tidy(text: str, what: str, limit: int) -> str:
    text = " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").split())
    check_label(text, what, limit)
    return mask(text)
