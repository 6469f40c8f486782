import os
import sys
from collections.abc import Iterable
from pathlib import Path

import click

from memoryreview.audit.actors import operator
from memoryreview.audit.checkpoints import Checkpoint
from memoryreview.audit.verify import head_of
from memoryreview.cli.common import Result, prepare_database, prints, wants_json
from memoryreview.cli.exports import checkpoint_option
from memoryreview.review.log import json_lines
from memoryreview.review.verify import audited_store, checkpoint_of_all, people_chain, prove, store_chain, verify_all
from memoryreview.stores.access import find_store
from memoryreview.text.counting import counted

one_store_option = click.option("--store", metavar="S", help="Only this store's chain.")


@click.command()
@one_store_option
@checkpoint_option
@prints
def verify(store: str | None, checkpoints: list[Checkpoint]) -> Result:
    if store:
        faults = prove(store_chain(find_store(operator(), store)), checkpoints).faults
    else:
        faults = verify_all(operator(), checkpoints)
    also = ", and match the checkpoint" * bool(checkpoints)
    verified = f"{'Its' if store else 'Every'} chain and all content verify{also}."
    failure = f"{counted(len(faults), 'fault')}. The first: {faults[0]}" if faults else ""
    return Result({"ok": not faults, "faults": faults}, faults or [verified], failure)


@click.command()
@one_store_option
@click.option("--json", "as_json", is_flag=True, help="It is one JSON object either way.")
def checkpoint(store: str | None, as_json: bool) -> None:
    """Keep it where this machine cannot change it, and give it to `verify --checkpoint` later."""
    prepare_database()
    if store:
        made = Checkpoint.of([head_of(store_chain(find_store(operator(), store)))])
    else:
        made = checkpoint_of_all(operator())
    click.echo(made.text(), nl=False)


@click.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--store", metavar="S", help="The store's name or id. A deleted store is named by its id.")
@click.option("--people", is_flag=True, help="The chain of people, agents and keys, instead of a store's.")
@click.option("--format", "kind", type=click.Choice(["jsonl", "csv"], case_sensitive=False), help="By default, FILE's.")
@prints
def audit(file: Path | None, store: str | None, people: bool, kind: str | None) -> Result:
    """Without FILE it goes to standard output. CSV is for reading; JSON Lines is for `verify-export`."""
    from memoryreview.web.spreadsheet import csv_log  # Its sentences load every page.

    if bool(store) == people:
        raise click.UsageError("Give --store or --people.")
    if wants_json() and not file:
        raise click.UsageError("With --json, give a FILE for the log.")
    access = audited_store(operator(), store) if store else None
    chain = store_chain(access) if access else people_chain(operator())
    kind = kind or ("csv" if file and file.suffix.lower() == ".csv" else "jsonl")
    parts = csv_log(chain, access) if kind == "csv" else json_lines(chain)
    if not file:
        sys.stdout.buffer.writelines(parts)
        return Result({}, [])
    _write(file, parts)
    return Result({"file": str(file), "format": kind, "chain": chain.id}, [f"Wrote the audit log to {file}."])


def _write(file: Path, parts: Iterable[bytes]) -> None:
    """It names people and paths, so it is private. It never replaces a file: an earlier export is evidence."""
    with open(file, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as output:
        try:
            output.writelines(parts)
        except BaseException:
            file.unlink()
            raise
