import sys
from collections.abc import Iterator, Sequence
from typing import cast

import click

from memoryreview import db
from memoryreview.audit.actors import operator
from memoryreview.cli.common import Result, prints, say, store_option
from memoryreview.errors import Invalid
from memoryreview.questions.losses import losses_json, lost_facts
from memoryreview.review import apply as applying
from memoryreview.review.decide import decide
from memoryreview.review.models import Proposal, State, Verdict
from memoryreview.review.plan import ideas_of
from memoryreview.review.queue import RISKIEST_FIRST, open_proposal, proposals_json, visible_proposals
from memoryreview.review.risk import as_changes, vanishing
from memoryreview.review.undoing.carrying import carry_out
from memoryreview.review.undoing.plans import revert_proposal
from memoryreview.stores.access import find_store
from memoryreview.stores.models import Changeset
from memoryreview.text.counting import counted
from memoryreview.text.diff import unified
from memoryreview.text.merge import Outcome
from memoryreview.text.patch import Patch

ids_argument = click.argument("ids", metavar="ID...", nargs=-1, required=True)
comment_option = click.option("--comment", default="", help="Kept with the decision.")


@click.command()
@store_option
@click.option("--state", type=click.Choice([*State.values, "all"], case_sensitive=False), default="pending")
@prints
def proposals(store: str, state: str) -> Result:
    visible = visible_proposals(find_store(operator(), store)).order_by(*RISKIEST_FIRST)
    found = list(visible if state == "all" else visible.filter(state=state))
    return Result({"proposals": proposals_json(found)}, _in_full(found) if found else ["No proposals."])


def headline(proposal: Proposal) -> str:
    return f"{proposal.id}  {proposal.kind:<10}  {proposal.title}"


def _in_full(found: Sequence[Proposal]) -> Iterator[str]:
    for proposal, idea in zip(found, ideas_of(found), strict=True):
        yield from (headline(proposal), f"  {proposal.reason}")
        yield from (f"  Warning: {warning}" for warning in (*proposal.warnings, proposal.state_reason) if warning)
        yield from (f"  {quoted.speaker}: “{quoted.quote}”" for quoted in proposal.evidence)
        for change in idea.changes:
            yield from _diff(change.path, change.new_path, change.base, change.after, change.patch)
        yield ""


def _diff(
    path: str, new_path: str | None, before: str | None, after: str | None, patch: Patch | None = None
) -> Iterator[str]:
    fate = " (new)" if before is None else " (deleted)" if after is None else f" → {new_path}" if new_path else ""
    yield f"  {path}{fate}"
    yield from (f"    {line}" for line in unified(before or "", after or "", patch))


@click.command()
@ids_argument
@comment_option
@prints
def accept(ids: tuple[str, ...], comment: str) -> Result:
    return _decide(ids, Verdict.ACCEPT, comment, "Nothing is live until you apply.")


@click.command()
@ids_argument
@comment_option
@prints
def reject(ids: tuple[str, ...], comment: str) -> Result:
    return _decide(ids, Verdict.REJECT, comment, "A dream will not propose the same again without new evidence.")


def _decide(ids: Sequence[str], verdict: Verdict, comment: str, consequence: str) -> Result:
    """All or none, so that a mistyped id leaves nothing half done."""
    with db.writing():
        decided = [
            decide(open_proposal(operator(), proposal_id)[0], proposal_id, verdict, shown=None, comment=comment)
            for proposal_id in dict.fromkeys(ids)
        ]
    state = decided[0].state
    line = f"{state.capitalize()} {counted(len(decided), 'proposal')}. {consequence}"
    return Result({state: [proposal.id for proposal in decided]}, [line])


@click.command()
@store_option
@click.option("--yes", is_flag=True, help="Apply without asking.")
@prints
def apply(store: str, yes: bool) -> Result:
    access = find_store(operator(), store)
    plan = applying.preview(access)
    stale = [f"Stale: {p.title} ({plan.stale[p.id]})" for p in plan.proposals if p.id in plan.stale]
    losses = lost_facts(access, plan.files)
    lost = [loss.sentence for loss in losses]
    if plan.proposals and not yes:
        warnings = [*stale, *vanishing(access, as_changes(plan.files), replacing=True), *lost]
        _confirm(plan.files, warnings, "apply", counted(len(plan.landing), "proposal"))
    result = applying.apply(access, plan.digest)
    data = applying.applied_json(result) | losses_json(losses)
    done = (
        f"Applied {counted(len(result.applied), 'proposal')} to {counted(len(data['files']), 'file')} as {data['id']}."
    )
    return Result(data, [*stale, *lost * yes, done if result.changeset else "Nothing to apply."])


@click.command()
@click.argument("proposal_id")
@click.option("--yes", is_flag=True, help="Revert without asking.")
@prints
def revert(proposal_id: str, yes: bool) -> Result:
    access, proposal = open_proposal(operator(), proposal_id)
    undo = revert_proposal(access, proposal.id)
    if undo.files and not yes:
        _confirm(undo.files, vanishing(access, as_changes(undo.files)), "revert", f"proposal #{proposal.number}")
    changeset = cast(Changeset, carry_out(access, lambda: revert_proposal(access, proposal.id), undo.digest))
    files = applying.files_json(changeset)
    line = f"Reverted proposal #{proposal.number} in {counted(len(files), 'file')} as {changeset.id}."
    return Result({"id": changeset.id, "reverted": [proposal.id], "files": files}, [line])


def _confirm(files: Sequence[Outcome], warnings: Sequence[str], verb: str, what: str) -> None:
    for file in files:
        for line in _diff(file.path, file.new_path, file.before, file.after):
            say(line, {"    +": "green", "    -": "red"}.get(line[:5]))
    for line in warnings:
        say(line, "yellow")
    if not sys.stdin.isatty():
        raise Invalid(f"Nothing has changed. Add --yes to {verb} as previewed.")
    click.confirm(f"{verb.capitalize()} {what}?", abort=True, err=True)
