"""The dream mode that scores a store's questions."""

from collections.abc import Sequence

import msgspec

from memoryreview.dreams.run import Run
from memoryreview.dreams.snapshot import Phase
from memoryreview.errors import Invalid
from memoryreview.questions.library import questions_of
from memoryreview.questions.material import load
from memoryreview.questions.models import Scorecard, Way
from memoryreview.questions.runs import NO_QUESTIONS, comparable, mark_lost
from memoryreview.questions.scoring import score
from memoryreview.review.models import Proposal


def run_questions(run: Run) -> None:
    dream, access = run.dream, run.access
    run.lease.report(Phase.ORIENT, 0, 0)
    if not (questions := list(questions_of(access))):
        raise Invalid(NO_QUESTIONS)
    card = Scorecard.objects.filter(dream=dream).first() or Scorecard()
    card.dream, material, examiner = dream, load(access), None
    if claude := None if card.local else run.claude():
        from memoryreview.questions.examining import Examination  # The SDK is slow to import.

        material, examiner = material.masked(), Examination(claude, dream.left_out)
    results = []
    card.answer_data = []
    for scored, trace in score(questions, material, card.budget, examiner):
        results.append(scored)
        card.answer_data.append(trace)
        run.lease.report(Phase.GATHER, len(results), len(questions))
    advice: Sequence[Proposal] = ()
    if claude:
        from memoryreview.questions.advising import advise

        run.lease.report(Phase.CONSOLIDATE, 0, 0)
        advice = advise(run, claude, results)

    graded = [fact for scored in results for fact in scored.facts]
    card.facts, card.proposals = len(graded), material.proposals
    card.found = {way.value: sum(fact.found(way) for fact in graded) for way in Way}
    card.sizes = {way.value: sum(len(text.body) for text in texts) for way, texts in material.ways.items()}
    dream.files_read, dream.sessions_read = len(material.notes), len(material.sessions)
    if material.sessions_left_out:
        dream.left_out.append(
            f"The sources were too large to search whole: {material.sessions_left_out:,} older sessions were left out."
        )
    with run.finishing():
        if previous := comparable(card).first():
            mark_lost(results, previous)
        card.result_data = msgspec.json.decode(msgspec.json.encode(results))
        card.save()
        run.queue(advice)
