"""Checks an export. Nothing here may load Django's settings, which would make a data folder."""

import json
from dataclasses import asdict
from io import BufferedReader

import click

from memoryreview.audit.checkpoints import Checkpoint
from memoryreview.audit.exports import check_export
from memoryreview.text.hidden import HIDDEN

checkpoint_option = click.option(
    "--checkpoint",
    "checkpoints",
    type=click.File("rb"),
    multiple=True,
    callback=lambda _context, _option, files: list(map(Checkpoint.read, files)),
    help="Also check against this earlier checkpoint.",
)


@click.command("verify-export")
@click.argument("file", type=click.File("rb"))
@checkpoint_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.pass_context
def verify_export(context: click.Context, file: BufferedReader, checkpoints: list[Checkpoint], as_json: bool) -> None:
    """FILE is a JSON Lines export, or - for standard input. Only a checkpoint shows that it is not a forgery."""
    result = check_export(file, checkpoints)
    faults = [HIDDEN.sub("?", fault) for fault in result.faults]
    if as_json or context.find_root().params["as_json"]:
        click.echo(json.dumps({"ok": not faults, **asdict(result)}))
    else:
        also = ", and match the checkpoint" * bool(checkpoints)
        verified = f"All {result.events:,} events of {result.chain} verify{also}. The head is {result.head}."
        click.echo("\n".join(faults) or HIDDEN.sub("?", verified))
    if faults:
        raise click.ClickException(f"The export does not verify: {faults[0]}")
