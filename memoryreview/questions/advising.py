"""Turns missed facts and reviewers' rejections into one proposed change to the store's writing guidelines."""

from collections.abc import Sequence

from pydantic import BaseModel

from memoryreview.dreams.claude.client import Claude, ModelFailed, Unanswered
from memoryreview.dreams.claude.material import tagged
from memoryreview.dreams.claude.prompting import prompt
from memoryreview.dreams.history import history_rows
from memoryreview.dreams.ledger import NotAllowed
from memoryreview.dreams.policy import GUIDELINES_PATH, TEXTS, guidelines_of
from memoryreview.dreams.run import Run
from memoryreview.questions.facts import Fact, Wording
from memoryreview.questions.models import Scored, Way
from memoryreview.review.drafts import Draft, FileChange, Kind
from memoryreview.review.models import WAITING, Proposal, State
from memoryreview.review.queue import visible_proposals
from memoryreview.stores.current import heads
from memoryreview.text.document import bare_lines
from memoryreview.text.patch import Patch
from memoryreview.text.typed import as_edited
from memoryreview.text.words import shorten
from memoryreview.transcripts.models import Session

_MAX_MISSED = 60
_MAX_RULES = 5
_NEW_FILE = "# Writing guidelines\n\n"


class Rule(BaseModel):
    replaces: str
    rule: str


class Advice(BaseModel):
    reason: str
    rules: list[Rule]
    title: str


def advise(run: Run, claude: Claude, results: Sequence[Scored]) -> list[Proposal]:
    """Whatever goes wrong here, the scores that were paid for are kept."""
    access = run.access
    if visible_proposals(access).filter(state__in=WAITING, mentions__path=GUIDELINES_PATH).exists():
        return []
    missed = [
        {"question": scored.question, "fact": g.fact, "memory": g.marks[Way.ACCEPTED], "sources": g.marks[Way.SOURCES]}
        for scored in results
        for g in scored.facts
        if not g.found(Way.ACCEPTED)
    ]
    lent = set(Session.objects.filter(store__in=access.lenders).values_list("id", flat=True))
    rejected = [{**row, "id": None} for row in history_rows(access, withheld=lent) if row["state"] == State.REJECTED]
    if not missed and not rejected:
        return []
    bases = heads(access.store, [GUIDELINES_PATH])
    before = bases[GUIDELINES_PATH].content if bases else ""
    parts = [
        tagged("guidelines", [guidelines_of(access)]),
        tagged("missed", missed[:_MAX_MISSED]),
        tagged("rejected", rejected),
    ]
    try:
        advice = claude.ask(prompt("advise"), ["\n\n".join(parts)], Advice)
    except (NotAllowed, ModelFailed, Unanswered) as why:
        run.dream.left_out.append(f"No change to the guidelines was drafted: {str(why).rstrip('.')}.")
        return []
    if (after := _rewritten(before, _general(run, advice.rules[:_MAX_RULES], results))) is None:
        return []
    if len(after) > TEXTS["guidelines"]:
        run.dream.dropped.append((advice.title, f"The guidelines would pass {TEXTS['guidelines']:,} characters."))
        return []
    basis = f"Drawn from a run of the questions. Facts missed: {len(missed):,}. Proposals rejected: {len(rejected):,}."
    change = FileChange(GUIDELINES_PATH, Patch.between(before, after))
    title = shorten(f"Guidelines: {advice.title}", 200)
    warning = "Once applied, this file instructs every later dream that uses a model."
    return run.checked([Draft(Kind.EDIT, title, f"{advice.reason}\n\n{basis}", (change,), warnings=(warning,))], bases)


def _general(run: Run, rules: Sequence[Rule], results: Sequence[Scored]) -> list[Rule]:
    """A rule that gives away a graded figure would teach to the test. Plain words may be there by chance."""
    figures = [Fact(g.fact) for scored in results for g in scored.facts if any(map(str.isdigit, g.fact))]
    kept = []
    for rule in rules:
        wording = Wording(rule.rule)
        if any(len(fact.text) > 2 and fact.is_in(wording) for fact in figures):
            run.dream.dropped.append((rule.rule, "A guideline must not hold the answer to a question."))
        elif rule.rule.strip():
            kept.append(rule)
    return kept


def _rewritten(before: str, rules: Sequence[Rule]) -> str | None:
    """None where the rules add nothing."""

    def plain(line: str) -> str:
        return " ".join(line.strip().removeprefix("- ").split())

    original = bare_lines(before or _NEW_FILE)
    lines = list(original)
    for rule in rules:
        known = list(map(plain, lines))
        if plain(rule.rule) not in known:
            at = known.index(old) if (old := plain(rule.replaces)) and old in known else len(lines)
            lines[at : at + 1] = [f"- {plain(rule.rule)}"]
    return None if lines == original else as_edited(before, "".join(f"{line}\n" for line in lines))
