"""A file as the parts that have a standing, each with the versions that brought its lines in."""

import hashlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from memoryreview import db
from memoryreview.stores.lineage import line_origins
from memoryreview.stores.models import Version
from memoryreview.text.document import Document
from memoryreview.text.passages import passages


class Origin(NamedTuple):
    """The little of a version that standing needs. Not a model, because a file can have a thousand."""

    written_at: datetime
    """Failing that, when it was committed."""
    number: int
    cause: str
    actor_kind: str
    actor_name: str
    changeset_id: str
    session_id: str
    salt: str
    path: str


def origins_of(store_id: str, numbers: Collection[int]) -> dict[int, Origin]:
    found = {}
    for chunk in db.chunks(sorted(numbers)):
        for written, created, *rest in db.fetch(
            "SELECT v.written_at, v.created_at, v.number, c.cause, v.actor_kind, v.actor_name, c.id, v.session_id,"
            " v.salt, v.path FROM stores_version v JOIN stores_changeset c ON c.id = v.changeset_id"
            f" WHERE v.store_id = %s AND v.number IN ({db.marks(chunk)})",
            [store_id, *chunk],
        ):
            found[rest[0]] = Origin(min(written or created, created), *rest)
    return found


@dataclass(frozen=True, slots=True)
class Unit:
    document: Document
    start: int
    end: int
    origins: Sequence[Origin]
    """One for each line."""

    @property
    def text(self) -> str:
        return "\n".join(self.document.bare_lines[self.start : self.end])

    @property
    def newest(self) -> Origin:
        return max(self.origins, key=lambda origin: origin.number)

    @property
    def key(self) -> str:
        """The same while its words and headings are. Redaction changes the salt, so it cannot confirm a guess."""
        named = "\n".join([self.newest.salt, *self.document.trails[self.start], "", self.text])
        return hashlib.blake2b(named.encode(), digest_size=12).hexdigest()


def units_of(heads: Sequence[Version]) -> list[list[Unit]]:
    """For each of one store's versions, from the top."""
    numbers = [line_origins(head) for head in heads]
    known = origins_of(heads[0].store_id, set().union(*numbers)) if heads else {}
    return [list(_units(Document.parse(head.content), each, known)) for head, each in zip(heads, numbers, strict=True)]


def _units(document: Document, numbers: Sequence[int], known: Mapping[int, Origin]) -> Iterator[Unit]:
    """Passages, and any heading or front matter that is newer than the passage below it, and so stands alone."""
    at, last = 0, len(numbers)
    for start, end in [*((passage.start, passage.end) for passage in passages(document)), (last, last)]:
        below = max(numbers[start:end] or numbers[at - 1 : at], default=0)
        for between in range(at, start):
            line = document.bare_lines[between].strip()
            if numbers[between] > below and any(map(str.isalnum, line)) and not line.startswith("modified:"):
                yield Unit(document, between, between + 1, [known[numbers[between]]])
        if start < end:
            yield Unit(document, start, end, [known[number] for number in numbers[start:end]])
        at = end
