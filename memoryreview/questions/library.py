"""Keeps a store's questions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from memoryreview import db
from memoryreview.audit.chain import record
from memoryreview.errors import Conflict, Invalid, NotFound, TooLarge
from memoryreview.questions.files.entries import MAX_QUESTIONS, Entry, merged, same_question
from memoryreview.questions.models import Question
from memoryreview.stores.access import Access, Right
from memoryreview.stores.models import Store
from memoryreview.text.content import check_text


@dataclass(frozen=True)
class Saved:
    added: int
    changed: int
    unchanged: int
    removed: int

    @property
    def sentence(self) -> str:
        return "Questions: " + ", ".join(f"{number:,} {what}" for what, number in vars(self).items() if number) + "."


def may_read_questions(access: Access) -> bool:
    """They are about the whole store, and a run's answers draw on its sessions."""
    return access.allows(Right.READ) and access.allows(Right.TRANSCRIPTS)


def require_reader(access: Access) -> None:
    access.require(Right.READ)
    access.require(Right.TRANSCRIPTS)


def questions_of(access: Access) -> QuerySet[Question]:
    require_reader(access)
    return Question.objects.filter(store=access.store).order_by("position")


def open_question(access: Access, question_id: str) -> Question:
    check_text(question_id, "The question's id")
    if question := questions_of(access).filter(id=question_id).first():
        return question
    raise NotFound("There is no such question.")


def save_questions(access: Access, entries: Iterable[Entry], *, replace: bool = False) -> Saved:
    """A question that is there already takes the new facts. With `replace`, all others go."""
    access.require(Right.MANAGE)
    wanted = merged(entries)
    with access.locked() as store:
        existing = {same_question(question.text): question for question in store.questions.all()}
        last = max((question.position for question in existing.values()), default=0)
        new: list[Question] = []
        changed = []
        for entry in wanted:
            if not (question := existing.pop(same_question(entry.question), None)):
                position = last + len(new) + 1
                new.append(
                    Question(
                        id=db.new_id("qst"), store=store, position=position, text=entry.question, facts=entry.facts
                    )
                )
            elif (question.text, question.facts) != (entry.question, entry.facts):
                question.text, question.facts = entry.question, entry.facts
                changed.append(question)
        gone = [question.id for question in existing.values()] if replace else []
        if len(wanted) + len(existing) - len(gone) > MAX_QUESTIONS:
            raise TooLarge(f"A store keeps {MAX_QUESTIONS:,} questions at most.")
        Question.objects.bulk_create(new)
        Question.objects.bulk_update(changed, ["text", "facts"], batch_size=200)
        store.questions.filter(id__in=gone).delete()
        saved = Saved(len(new), len(changed), len(wanted) - len(new) - len(changed), len(gone))
        if new or changed or gone:
            _record(access, store, saved)
    return saved


def add_question(access: Access, text: str, facts: Sequence[str]) -> Saved:
    """Typing a question that is there already adds to its facts."""
    access.require(Right.MANAGE)
    typed = merged([Entry(text, list(facts))])
    with access.locked() as store:
        earlier = [q for q in store.questions.all() if same_question(q.text) == same_question(typed[0].question)]
        return save_questions(access, [*(Entry(question.text, question.facts) for question in earlier), *typed])


def edit_question(access: Access, question_id: str, text: str, facts: Sequence[str]) -> None:
    access.require(Right.MANAGE)
    (entry,) = merged([Entry(text, list(facts))])
    with access.locked() as store:
        question = open_question(access, question_id)
        others = store.questions.exclude(id=question.id).values_list("text", flat=True)
        if same_question(entry.question) in map(same_question, others):
            raise Conflict("The store has that question already. Add the facts there.")
        question.text, question.facts = entry.question, entry.facts
        question.save()
        _record(access, store, Saved(0, 1, 0, 0))


def delete_question(access: Access, question_id: str) -> None:
    """Past runs keep their results for it."""
    access.require(Right.MANAGE)
    with access.locked() as store:
        open_question(access, question_id).delete()
        _record(access, store, Saved(0, 0, 0, 1))


def _record(access: Access, store: Store, saved: Saved) -> None:
    if store.archived_at:
        raise Invalid("This store is archived, so its questions stay as they are.")
    record(store, access.actor, "questions.changed", added=saved.added, changed=saved.changed, removed=saved.removed)
