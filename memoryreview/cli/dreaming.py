from collections.abc import Iterator
from typing import Any

import click

from memoryreview.audit.actors import operator
from memoryreview.cli.common import Result, prints
from memoryreview.cli.reviewing import headline
from memoryreview.dreams.control import dreamable_stores, start_dream
from memoryreview.dreams.ledger import usage_of
from memoryreview.dreams.models import Dream, Mode
from memoryreview.jobs.models import Status
from memoryreview.review.models import Proposal
from memoryreview.review.queue import RISKIEST_FIRST, proposals_json
from memoryreview.stores.access import find_store, open_store
from memoryreview.text.counting import counted
from memoryreview.trust.results import results_json, start_check
from memoryreview.worker.running import see_through


@click.command()
@click.option("--store", metavar="S", help="The store's name or id.")
@click.option("--all", "everywhere", is_flag=True, help="Every store, one after another.")
@click.option("--session", "sessions", multiple=True, metavar="ID", help="Read only these, from their start.")
@click.option("--instructions", default="", help="For Claude, where the store allows it.")
@click.option("--check", is_flag=True, help="Check the notes against the transcripts instead.")
@click.option("--path", "paths", multiple=True, metavar="PATH", help="With --check: only these files or folders.")
@prints
def dream(
    store: str | None,
    everywhere: bool,
    sessions: tuple[str, ...],
    instructions: str,
    check: bool,
    paths: tuple[str, ...],
) -> Result:
    if (sessions or instructions) if check else paths:
        raise click.UsageError("--path goes with --check; --session and --instructions go without it.")
    if bool(store) == everywhere:
        raise click.UsageError("Give either --store or --all.")
    stores = [find_store(operator(), store)] if store else dreamable_stores(operator())
    ended = []
    for access in stores:
        job = start_check(access, paths) if check else start_dream(access, sessions or None, instructions)
        see_through(job)
        ended.append((job, list(Proposal.objects.filter(dream_id=job.id).order_by(*RISKIEST_FIRST))))
    data = [_json(*each) for each in ended]
    faults = [
        f"The dream on {j.store.name} ended as {j.status}. {j.error}" for j, _ in ended if j.status != Status.COMPLETED
    ]
    return Result(
        data[0] if store else {"dreams": data}, [line for each in ended for line in _lines(*each)], " ".join(faults)
    )


def _json(job: Dream, made: list[Proposal]) -> dict[str, Any]:
    return {
        "id": job.id,
        "store_id": job.store_id,
        "status": job.status,
        "model": job.model_used or None,
        "usage": usage_of(job.spends.all()),
        "held_back": job.held_back,
        "left_out": job.left_out,
        "dropped": [{"title": title, "why": why} for title, why in job.dropped],
        "proposals": proposals_json(made),
    } | ({"passages": _checked(job)} if job.mode == Mode.CHECK else {})


def _checked(job: Dream) -> list[dict[str, Any]]:
    return results_json(open_store(operator(), job.store_id), job)


def _lines(job: Dream, made: list[Proposal]) -> Iterator[str]:
    if job.status == Status.COMPLETED:
        if job.mode == Mode.CHECK:
            yield from _check_lines(job)
        yield from (*map(headline, made), *job.left_out)
        held = f" {sum(job.held_back.values()):,} more wait for the next dream." if job.held_back else ""
        yield f"The dream on {job.store.name} made {counted(len(made), 'proposal')}.{held}"


def _check_lines(job: Dream) -> Iterator[str]:
    for found in _checked(job):
        for quoted in found["evidence"]:
            yield f"{found['path']}:{found['line']}  {found['verdict']}: “{' '.join(quoted['quote'].split())}”"
    totals, rest = job.totals, job.totals.no_evidence
    yield f"{totals.supported:,} supported, {totals.contradicted:,} contradicted, {rest:,} with no evidence."
