from contextlib import ExitStack
from pathlib import Path

import click

from memoryreview.audit.actors import operator
from memoryreview.cli.common import Result, prints, say, store_option
from memoryreview.cli.reviewing import headline
from memoryreview.errors import Invalid
from memoryreview.mirrors.rewrites import hosted
from memoryreview.mirrors.rewrites.folders import folder_rewrite
from memoryreview.mirrors.rewrites.proposing import propose_rewrite
from memoryreview.mirrors.rewrites.stores import store_rewrite
from memoryreview.mirrors.sources import from_disk
from memoryreview.review.queue import proposals_json
from memoryreview.stores.access import find_store
from memoryreview.text.counting import counted


# Claude Code's project folders have names that begin with a dash.
@click.command(context_settings={"ignore_unknown_options": True})
@store_option
@click.argument("path", required=False, type=click.Path(path_type=Path, readable=False))
@click.option("--from-store", metavar="T", help="Another store, such as a dream's output.")
@click.option("--hosted-dream", metavar="ID", help="A Dream on Anthropic's side. Waits for it to end.")
@click.option("--start-hosted-dream", is_flag=True, help="Start one on the linked hosted store. It costs tokens.")
@click.option("--model", default=hosted.DEFAULT_MODEL, show_default=True, help="For the dream that is started.")
@prints
def compare(
    store: str,
    path: Path | None,
    from_store: str | None,
    hosted_dream: str | None,
    start_hosted_dream: bool,
    model: str,
) -> Result:
    """PATH is a folder or zip that holds the whole of the rewritten memory. The store itself does not change."""
    if sum(map(bool, (path, from_store, hosted_dream, start_hosted_dream))) != 1:
        raise click.UsageError("Give one of PATH, --from-store, --hosted-dream and --start-hosted-dream.")
    access = find_store(operator(), store)
    if path:
        if path.is_file() and path.suffix.lower() != ".zip":
            raise Invalid(f"{path} is a single file. Give the folder or zip that holds the whole rewrite.")
        with ExitStack() as closing:
            rewrite = folder_rewrite(access, from_disk(path, closing), path.resolve().name)
    elif from_store:
        rewrite = store_rewrite(access, find_store(operator(), from_store))
    else:
        if not hosted_dream:
            hosted_dream = hosted.start_hosted_dream(access, model)
            say(f"Started a dream, which can take hours. If you stop waiting, go on with --hosted-dream {hosted_dream}")
        rewrite = hosted.hosted_rewrite(access, hosted_dream, wait=True)
    result = propose_rewrite(access, rewrite)
    lines = [
        *map(headline, result.proposals),
        *(f"Left out: {item['title'] or item['path']}: {item['why']}" for item in result.skipped),
        f"Queued {counted(len(result.proposals), 'proposal')} from {rewrite.origin}.",
    ]
    return Result({"proposals": proposals_json(result.proposals), "skipped": result.skipped}, lines)
