"""What every command shares: a ready database, `--store`, `--json` and safe printing."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import wraps
from typing import Any

import click
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from memoryreview.jobs.locks import alone_everywhere
from memoryreview.operations.encoding import require_utf8
from memoryreview.operations.tables import refuse_later_release
from memoryreview.text.hidden import HIDDEN, code_point

store_option = click.option("--store", required=True, metavar="S", help="The store's name or id.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


@dataclass(frozen=True)
class Result:
    data: object
    lines: Iterable[str]
    """The same for a person."""
    failure: str = ""


def prepare_database() -> None:
    require_utf8()
    if _needs_migrating():
        with alone_everywhere():
            if connection.vendor == "sqlite":
                connection.cursor().execute("PRAGMA journal_mode=WAL")
            call_command("migrate", verbosity=0, skip_checks=True)


def _needs_migrating() -> bool:
    executor = MigrationExecutor(connection)
    refuse_later_release(executor.loader)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def wants_json() -> bool:
    context = click.get_current_context()
    return bool(context.params["as_json"] or context.find_root().params["as_json"])


def prints(function: Callable[..., Result]) -> Callable[..., None]:
    @json_option
    @wraps(function)
    def command(as_json: bool, **options: Any) -> None:
        prepare_database()
        result = function(**options)
        if wants_json():
            click.echo(json.dumps(result.data))
        else:
            for line in result.lines:
                say(line)
        if result.failure:
            raise click.ClickException(visible(result.failure))

    return command


def visible(text: str) -> str:
    """Memory can hold escape sequences, which a terminal would obey."""
    return HIDDEN.sub(lambda found: f"<{code_point(found[0])}>", text)


def say(line: str, color: str | None = None) -> None:
    click.secho(visible(line), fg=color, err=wants_json())
