from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from memoryreview.dreams.claude.client import Unanswered

T = TypeVar("T")
R = TypeVar("R")
_MAX_HALVINGS = 3


def in_parts(
    items: Sequence[T], ask: Callable[[Sequence[T]], R], give_up: Callable[[Sequence[T], str], None], depth: int = 0
) -> Iterator[R]:
    """Asks about all the items at once. What goes unanswered is halved, so that one item costs few others."""
    try:
        yield ask(items)
    except Unanswered as why:
        if len(items) < 2 or depth == _MAX_HALVINGS:
            give_up(items, str(why))
        else:
            for half in (items[: len(items) // 2], items[len(items) // 2 :]):
                yield from in_parts(half, ask, give_up, depth + 1)
