"""A chain as JSON Lines, and its check with no database. The hashes cover every field but `of`."""

import io
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from memoryreview.audit.checkpoints import Checkpoint
from memoryreview.audit.hashing import canonical, digest
from memoryreview.audit.seals import Seals, may_reseal
from memoryreview.audit.walk import Walk
from memoryreview.errors import Invalid

MAX_LINE = 512 * 2**20
MAX_FAULTS = 1000
VERSION_PREFIX = "memver_"


class _Attributed(Struct, forbid_unknown_fields=True):
    actor_kind: str
    actor_id: str
    actor_name: str
    actor_key: str
    created_at: str

    def attribution(self) -> list[object]:
        return [self.actor_kind, self.actor_id, self.actor_name, self.actor_key, self.created_at]


class File(_Attributed):
    """A version without its text. From `store_id` on, these are its sealed fields, in their order."""

    id: str
    salt: str
    store_id: str
    number: int
    memory_id: str
    changeset_id: str
    previous_id: str | None
    operation: str
    path: str
    sha256: str
    size: int
    written_at: str | None
    written_exactly: bool
    session_id: str
    origins: str
    redacted_at: str | None
    redacted_by: dict[str, str] | None

    def seal(self) -> str:
        sealed = msgspec.structs.astuple(self)[self.__struct_fields__.index("store_id") :]
        return digest(self.salt, self.id, self.attribution(), sealed)


class Line(_Attributed):
    chain: str
    number: Annotated[int, Meta(ge=1, le=2**62)]
    of: int
    """The chain's length when this was written, so that a download which broke off is noticed."""
    action: str
    details: Any
    seals: dict[str, str]
    files: list[File]
    hash: str

    def hash_after(self, previous: str) -> str:
        parts = (self.attribution(), self.action, canonical(self.details), canonical(self.seals))
        return digest(previous, self.chain, self.number, *parts)


@dataclass
class Checked:
    chain: str = ""
    events: int = 0
    head: str = ""
    faults: list[str] = field(default_factory=list)


def check_export(file: io.BufferedReader, checkpoints: Sequence[Checkpoint] = ()) -> Checked:
    result = Checked()
    result.faults = list(islice(_faults(_lines(file), checkpoints, result), MAX_FAULTS))
    return result


def _faults(lines: Iterator[Line], checkpoints: Sequence[Checkpoint], result: Checked) -> Iterator[str]:
    walk, length = None, 0
    with Seals() as unvouched:
        for line in lines:
            if walk is None:
                walk = Walk(head for checkpoint in checkpoints for head in checkpoint.heads_for(line.chain))
                result.chain = line.chain
            if line.chain != result.chain:
                raise Invalid(f"It holds both {result.chain} and {line.chain}. Check each export by itself.")
            yield from walk.take(line)
            yield from _file_faults(line, unvouched)
            result.events, result.head, length = walk.number, walk.head, max(length, line.of)
        if walk is None:
            raise Invalid("The export is empty.")
        yield from walk.finish(length)
        yield from (f"version {row_id} in audit event {number} was altered" for row_id, number in unvouched.left())


def _file_faults(line: Line, unvouched: Seals) -> Iterator[str]:
    """A version is shown as it is now. Where that is not what its event sealed, a later redaction must vouch for it."""
    if sorted(file.id for file in line.files) != sorted(row for row in line.seals if row.startswith(VERSION_PREFIX)):
        yield f"the files of audit event {line.number} are not those that it sealed"
    for file in line.files:
        if may_reseal(line.action) and unvouched.get(file.id)[0] == line.seals.get(file.id):
            unvouched.pop(file.id)
        if (seal := file.seal()) != line.seals.get(file.id):
            if unvouched.get(file.id)[0] not in ("", seal):
                yield f"version {file.id} in audit event {line.number} was altered"
            unvouched.add({file.id: seal}, line.number, replace=False)


def _lines(file: io.BufferedReader) -> Iterator[Line]:
    text = io.TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]), errors="replace")
    decoder = msgspec.json.Decoder(Line)
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE), ""), 1):
        if line.startswith(('"Event",', "Event,", "Event;")):
            raise Invalid("A CSV export is for reading. Export the log as JSON Lines to verify it.")
        try:
            if line.strip():
                yield decoder.decode(line)
        except (msgspec.DecodeError, RecursionError) as error:
            raise Invalid(f"Line {number} is not an audit event of a JSON Lines export. {error}") from None
