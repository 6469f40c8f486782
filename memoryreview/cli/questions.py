from collections.abc import Iterator
from pathlib import Path

import click

from memoryreview.audit.actors import operator
from memoryreview.cli.common import Result, prints, store_option
from memoryreview.cli.reviewing import headline
from memoryreview.dreams.ledger import usage_of
from memoryreview.errors import Invalid
from memoryreview.jobs.models import Status
from memoryreview.questions import library, runs
from memoryreview.questions.files.reading import MAX_BYTES, read_questions
from memoryreview.questions.models import DEFAULT_BUDGET, Scorecard, Way
from memoryreview.review.models import Proposal
from memoryreview.review.queue import proposals_json
from memoryreview.stores.access import find_store
from memoryreview.text.counting import counted
from memoryreview.worker.running import see_through


@click.group()
def questions() -> None:
    pass


@questions.command("import")
@store_option
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Remove the questions that are not in these files.")
@prints
def import_files(store: str, files: tuple[Path, ...], replace: bool) -> Result:
    """Load questions from CSV or YAML."""
    access, read = find_store(operator(), store), []
    for file in files:
        with file.open("rb") as stream:
            read.append(read_questions(file.name, stream.read(MAX_BYTES + 1)))
    saved = library.save_questions(access, [entry for each in read for entry in each.entries], replace=replace)
    notes = [note for each in read for note in each.notes]
    return Result(vars(saved) | {"notes": notes}, [*notes, saved.sentence])


@questions.command()
@store_option
@click.argument("question")
@click.argument("facts", metavar="FACT...", nargs=-1, required=True)
@prints
def add(store: str, question: str, facts: tuple[str, ...]) -> Result:
    """Add a question, with the facts that a good answer must hold."""
    saved = library.add_question(find_store(operator(), store), question, facts)
    return Result(vars(saved), [saved.sentence])


@questions.command("list")
@store_option
@prints
def list_questions(store: str) -> Result:
    """Show the questions and their facts."""
    found = list(library.questions_of(find_store(operator(), store)))
    lines = [line for q in found for line in (f"{q.id}  {q.text}", *(f"  - {fact}" for fact in q.facts))]
    data = [{"id": question.id, "question": question.text, "facts": question.facts} for question in found]
    return Result({"questions": data}, lines or [runs.NO_QUESTIONS])


@questions.command()
@store_option
@click.argument("question_id", metavar="ID")
@prints
def remove(store: str, question_id: str) -> Result:
    """Remove a question."""
    library.delete_question(find_store(operator(), store), question_id)
    return Result({"removed": question_id}, ["Removed."])


@questions.command()
@store_option
@click.option("--budget", default=DEFAULT_BUDGET, show_default=True, help="Characters read for each question.")
@click.option("--local", is_flag=True, help="Score by search, even where Claude is allowed.")
@prints
def run(store: str, budget: int, local: bool) -> Result:
    """Score the questions three ways. Exits 1 on a regression."""
    access = find_store(operator(), store)
    see_through(dream := runs.start_run(access, budget, local=local).dream)
    card = runs.runs_of(access).get(dream=dream)
    made = list(Proposal.objects.filter(dream_id=dream.id))
    data = runs.run_json(card) | {"proposals": proposals_json(made)}
    if dream.status != Status.COMPLETED:
        return Result(data, [], f"The run ended as {dream.status}. {dream.error}")
    failure = ""
    if lost := data["regressions"]:
        failure = (
            f"Regression in {counted(len(lost), 'fact')}. The first: “{lost[0]['fact']}”, for “{lost[0]['question']}”"
        )
    return Result(data, [*_lines(card), *map(headline, made)], failure)


def _lines(card: Scorecard) -> Iterator[str]:
    ways = [way for way in Way if card.sizes[way] or way != Way.SOURCES]
    for scored in card.results:
        if missed := [g for g in scored.facts if not g.found(Way.MEMORY) or not g.found(Way.ACCEPTED)]:
            yield scored.question
        for graded in missed:
            note = "LOST " if graded.lost else "WOULD BE LOST " if graded.dropped else ""
            yield f"  {note}“{graded.fact}”: " + ", ".join(f"{way} {graded.marks[way]}" for way in ways)
    yield from (f"{way.label:<24}{card.found[way]:>6,} of {card.facts:,}" for way in Way)
    dream = card.dream
    tokens = counted(sum(usage_of(dream.spends.all()).values()), "token")
    method = f"by {dream.model_used}, for {tokens}" if dream.model_used else "by search"
    yield f"Scored {method}, reading {card.budget:,} characters for each question."
    yield from (*dream.left_out, *(finding.sentence for finding in runs.findings(card)))
    if any(graded.lost for scored in card.results for graded in scored.facts):
        yield "If the loss was meant, edit the question, or run `memoryreview questions baseline`."


@questions.command()
@store_option
@prints
def baseline(store: str) -> Result:
    """Take the latest run's losses as meant, so that later runs pass."""
    access = find_store(operator(), store)
    if not (card := runs.runs_of(access).filter(dream__status=Status.COMPLETED).first()):
        raise Invalid("No run of the questions has completed yet.")
    runs.settle(access, card)
    return Result({"id": card.pk}, ["Later runs are compared with the latest one as it stands."])
