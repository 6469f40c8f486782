from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

import click
from django.conf import settings

from memoryreview.cli.common import Result, prints
from memoryreview.dreams.models import DEFAULT_MODEL
from memoryreview.errors import Invalid
from memoryreview.evaluation.cases import read_cases
from memoryreview.evaluation.scoring import Score, score
from memoryreview.worker.running import see_through

_COLUMNS = ("cases", "solved", "harmed", "proposals", "tokens")


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--engine", type=click.Choice(["local", "claude"], case_sensitive=False), default="local", show_default=True
)
@click.option("--model", default=DEFAULT_MODEL, show_default=True, help="For --engine claude.")
@prints
def evaluate(files: tuple[Path, ...], engine: str, model: str) -> Result:
    """It uses a scratch database. `--engine claude` sends the cases to the API, at your cost."""
    if engine == "claude" and not settings.ANTHROPIC_API_KEY:
        raise Invalid("--engine claude needs ANTHROPIC_API_KEY.")
    cases = [case for path in files for case in read_cases(path)]
    scores = [score(case, model if engine == "claude" else None, see_through) for case in cases]
    group = attrgetter("tier", "kind")
    kinds = [{"tier": t, "kind": k, **_sums(list(some))} for (t, k), some in groupby(sorted(scores, key=group), group)]
    data = {
        "engine": engine,
        **_sums(scores),
        "kinds": kinds,
        "results": [{**asdict(s), "solved": s.solved} for s in scores],
    }
    return Result(data, _lines(scores, [*kinds, {"tier": "", "kind": "all", **_sums(scores)}]))


def _sums(scores: Sequence[Score]) -> dict[str, int]:
    rows = [(1, each.solved, bool(each.harm), len(each.proposals), each.tokens) for each in scores]
    return {name: sum(row[at] for row in rows) for at, name in enumerate(_COLUMNS)}


def _lines(scores: Sequence[Score], rows: Sequence[dict[str, Any]]) -> Iterator[str]:
    for each in scores:
        if not each.solved:
            yield f"{'HARMED' if each.harm else 'missed'}  {each.id}: {'; '.join([*each.harm, *each.missed])}"
    for row in ({name: name for name in ("tier", "kind", *_COLUMNS)}, *rows):
        yield f"{row['kind']:<12}{row['tier']:<10}" + "".join(f"{row[name]:>10}" for name in _COLUMNS)
