"""Takes samples in turns, and prints them as markdown."""

import math
import statistics
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from benchmarks.corpus import seeded

Work = Callable[..., object]
_LEAST_SAMPLES = 3


class Times(list[float]):
    """In milliseconds."""

    @property
    def median(self) -> float:
        return statistics.median(self)

    @property
    def p95(self) -> float:
        return statistics.quantiles(self, n=20, method="inclusive")[-1] if len(self) > 1 else self[0]

    def __str__(self) -> str:
        return f"{figure(self.median)} ({figure(self.p95)})"


def timed(work: Work, *arguments: Any) -> float:
    start = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - start) * 1000


def race(
    contenders: Mapping[str, Work], inputs: Sequence[tuple[Any, ...]], *, turn: int = 10, seconds: float = math.inf
) -> dict[str, Times]:
    """Gives each the same inputs, the first to warm up. They take turns in random order, so noise falls on all alike.

    One that has used up its seconds drops out."""
    times = {name: Times() for name in contenders}
    for work in contenders.values():
        work(*inputs[0])
    for start in range(1, len(inputs), turn):
        for name in seeded.sample(list(contenders), len(contenders)):
            for arguments in inputs[start : start + turn]:
                if len(times[name]) < _LEAST_SAMPLES or sum(times[name]) < seconds * 1000:
                    times[name].append(timed(contenders[name], *arguments))
    return times


def figure(value: float) -> str:
    return f"{value:,.{0 if value >= 20 else 1 if value >= 2 else 2}f}"


def verdict(target: str, is_met: bool) -> str:
    return f"{target}: {'met' if is_met else '**missed**'}"


def table(title: str, heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints each row as soon as it is measured."""
    print(f"\n### {title}\n")
    for cells in (heads, ["---"] * len(heads)):
        _row(cells)
    for cells in rows:
        _row(cells)


def _row(cells: Sequence[object]) -> None:
    print("|" + "".join(f" {cell} |".replace("  |", " |") for cell in cells), flush=True)
