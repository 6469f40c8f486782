"""The index as an agent loads it: down to its cut-off line."""

from collections.abc import Sequence
from dataclasses import dataclass

from memoryreview.dreams.policy import policy_of
from memoryreview.stores.access import Access, Right
from memoryreview.stores.current import heads
from memoryreview.text.diff import Row
from memoryreview.text.document import Document
from memoryreview.text.index import Budget, loaded_end, units
from memoryreview.text.merge import Outcome
from memoryreview.text.paths import INDEX_PATH


@dataclass(frozen=True)
class Loaded:
    document: Document
    budget: Budget

    @property
    def lines(self) -> int:
        return len(self.document.lines) - self.document.body_start

    @property
    def units(self) -> int:
        return units(self.document.bare_lines[self.document.body_start :])

    @property
    def percent(self) -> float:
        """Of whichever limit is nearer."""
        return 100 * max(self.lines / self.budget.lines, self.units / self.budget.units)

    def halves(self) -> tuple[list[Row], list[Row]]:
        """The rows above the cut-off line, and those below."""
        rows = [Row("same", at, at, [(False, line)]) for at, line in enumerate(self.document.bare_lines, 1)]
        end = loaded_end(self.document, self.budget)
        return rows[self.document.body_start : end], rows[end:]


@dataclass(frozen=True)
class Loads:
    before: Loaded
    after: Loaded

    @property
    def pushed_out(self) -> list[str]:
        """Lines that were loaded or are new, and that would stand below the cut-off."""
        unloaded = {row.spans[0][1] for row in self.before.halves()[1]}
        return [line for row in self.after.halves()[1] if (line := row.spans[0][1]).strip() and line not in unloaded]


def loads(access: Access, files: Sequence[Outcome]) -> Loads | None:
    """None where there is no index that the reader may see."""
    if not access.allows(Right.READ, INDEX_PATH):
        return None
    head = heads(access.store, [INDEX_PATH]).get(INDEX_PATH)
    before = head.content if head else ""
    changed = {file.path: "" for file in files} | {file.new_path or file.path: file.after or "" for file in files}
    after, budget = changed.get(INDEX_PATH, before), policy_of(access.store).index_budget
    return Loads(*(Loaded(Document.parse(text), budget) for text in (before, after))) if before or after else None
