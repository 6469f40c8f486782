"""The graded facts that a planned change would take out of memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from memoryreview.dreams.local.vocabulary import Terms, terms
from memoryreview.questions import material
from memoryreview.questions.facts import Fact, Wording
from memoryreview.questions.library import may_read_questions
from memoryreview.questions.models import Question
from memoryreview.questions.reading import Text, labelled_terms, statements, subjects
from memoryreview.stores.access import Access
from memoryreview.text.merge import Outcome
from memoryreview.text.words import shorten


@dataclass(frozen=True)
class Loss:
    question: str
    """Empty for whoever may not read the questions."""
    fact: str
    path: str
    certain: bool
    """Otherwise a copy stays that may be about the same thing, though it has fewer of the question's words."""
    elsewhere: str = ""
    """The file in which the same words stay."""
    remains: str = ""

    @property
    def sentence(self) -> str:
        asked = f", which answers “{self.question}”" if self.question else ""
        stays = f" The same words stay in {self.elsewhere}: “{self.remains}”" if self.elsewhere else ""
        return f"{'Would' if self.certain else 'May'} lose “{self.fact}” from {self.path}{asked}.{stays}"


@dataclass(frozen=True)
class _Copy:
    text: Text
    statement: str
    nearby: Terms
    """Those of the statement, its headings and its file's name."""


def lost_facts(access: Access, planned: Sequence[Outcome]) -> list[Loss]:
    """Judged by the files that the reader may see, and naming only facts that stand in those."""
    if not planned or not (questions := list(access.store.questions.order_by("position"))):
        return []
    found = losses(questions, planned, cache(lambda: material.notes(access)))
    return [loss if may_read_questions(access) else replace(loss, question="") for loss in found]


def losses_json(found: Sequence[Loss]) -> dict[str, Any]:
    return {
        name: [{"question": x.question, "fact": x.fact, "path": x.path} for x in found if x.certain == certain]
        for name, certain in (("lost_facts", True), ("facts_at_risk", False))
    }


def losses(
    questions: Iterable[Question], planned: Sequence[Outcome], notes: Callable[[], Sequence[Text]]
) -> list[Loss]:
    """`notes` are loaded only once a fact is seen to go from the changed files."""
    before = list(material.as_notes((file.path, file.before) for file in planned))
    written = material.after([], planned)
    changed = {file.path for file in planned}
    found = []
    for question in questions:
        for fact in map(Fact, question.facts):
            if not (old := list(_copies(fact, before))):
                continue
            new = list(_copies(fact, written))
            if _loss(question.text, fact, old, new):
                others = list(_copies(fact, [text for text in notes() if text.name not in changed]))
                if loss := _loss(question.text, fact, old + others, new + others):
                    found.append(loss)
    return sorted(found, key=lambda loss: not loss.certain)


def _copies(fact: Fact, texts: Sequence[Text]) -> Iterator[_Copy]:
    for text in fact.among(texts):
        for label, body in text.sections:
            # A fact can also stand in a heading, or run over two sentences.
            found = [one.body for one in fact.among(list(map(Wording, statements(body))))]
            for statement in found or [body] * fact.is_in(Wording(f"{label}\n{body}")):
                yield _Copy(text, statement, frozenset(labelled_terms(label, statement)))


def _loss(question: str, fact: Fact, old: Sequence[_Copy], new: Sequence[_Copy]) -> Loss | None:
    """Another contract's "30 days" is no copy, so each is weighed by the words of the question that are near it."""
    asked, about = terms(question) - terms(fact.text), subjects(question)

    def fit(copy: _Copy) -> tuple[int, int]:
        return len(about & copy.nearby), len(asked & copy.nearby)

    best = max(old, key=fit)
    if not new:
        return Loss(question, fact.text, best.text.name, certain=True)
    if fit(kept := max(new, key=fit)) >= fit(best):
        return None
    is_alike = fit(kept)[0] == fit(best)[0] and (asked - about) & kept.nearby
    if is_alike and (about & kept.nearby or len(new) >= len(old)):
        return None
    unnamed = about & best.nearby - kept.nearby
    unrelated = not asked & kept.text.terms
    # A name elsewhere in the copy's own file may still be its subject, unless that is the file that loses it.
    other_subject = bool(unnamed) and (kept.text.name == best.text.name or not unnamed & kept.text.terms)
    return Loss(
        question, fact.text, best.text.name, unrelated or other_subject, kept.text.name, shorten(kept.statement, 160)
    )
