"""Charts, laid out in percentages for `parts/chart.html` and `parts/bars.html`. They need no script."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

Points = Sequence[tuple[datetime, float]]
_MOST_DOTS = 24


class Line(NamedTuple):
    name: str
    latest: str
    points: str
    dots: list[tuple[str, str, str]]
    """Across, down, and the value in words."""


@dataclass(frozen=True)
class Chart:
    title: str
    lines: list[Line]
    top: str
    start: datetime
    end: datetime
    limit: str
    """How far down the dashed line is, if there is one."""


def chart(
    title: str,
    series: Mapping[str, Points],
    *,
    spell: Callable[[float], str] = "{:,.0f}".format,
    top: float = 0,
    limit: float | None = None,
    steps: bool = False,
) -> Chart | None:
    """Up to three lines over time, oldest point first. With `steps`, a value holds until the next. None if empty."""
    if not (everything := [point for points in series.values() for point in points]):
        return None
    start, end = min(at for at, _ in everything), max(at for at, _ in everything)
    top = max(top, limit or 0, *(value for _, value in everything)) or 1

    def down(value: float) -> str:
        return f"{100 - 100 * value / top:.1f}"

    lines = []
    for name, points in series.items():
        dots = [
            (f"{100 * ((at - start) / (end - start) if end > start else 1):.1f}", down(v), spell(v)) for at, v in points
        ]
        path = [f"{x},{dots[n - 1][1]} " * (steps and n > 0) + f"{x},{y}" for n, (x, y, _) in enumerate(dots)]
        shown = dots if len(dots) <= _MOST_DOTS and not steps else dots[-1:]
        lines.append(Line(name, dots[-1][2] if dots else "none", " ".join(path), shown))
    return Chart(title, lines, spell(top), start, end, "" if limit is None else down(limit))


class Part(NamedTuple):
    """`look` is one of good, bad, warn, accent and plain."""

    name: str
    amount: float
    look: str = "accent"


class Bar(NamedTuple):
    label: str
    parts: Sequence[Part]
    note: str = ""
    """The figure in words, since colour alone must not carry it."""
    url: str = ""


def bars(rows: Sequence[Bar], *, whole: float = 0) -> list[tuple[Bar, list[tuple[Part, str, str]]]]:
    """Each part with its offset and width. The longest bar, or else `whole`, fills the row."""
    whole = max([whole, *(sum(part.amount for part in row.parts) for row in rows)]) or 1
    laid_out = []
    for row in rows:
        placed, at = [], 0.0
        for part in row.parts:
            width = 100 * part.amount / whole
            placed.append((part, f"{at:.1f}", f"{width:.1f}"))
            at += width
        laid_out.append((row, placed))
    return laid_out
