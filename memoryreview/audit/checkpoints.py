"""A checkpoint is a chain's head at one moment. Kept elsewhere, it exposes a chain that was rewritten or cut short."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import IO, Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from memoryreview.errors import Invalid
from memoryreview.text.content import decode
from memoryreview.text.document import BOM

MAX_BYTES = 64 * 2**20


class Head(Struct, frozen=True):
    chain: Annotated[str, Meta(pattern=r"^[a-z0-9_]{1,64}\Z")]
    length: Annotated[int, Meta(ge=1)]
    hash: Annotated[str, Meta(pattern=r"^[0-9a-fA-F]{64}\Z")]


class Checkpoint(Struct, frozen=True):
    memoryreview_checkpoint: Literal[1]
    """The format's version."""
    made_at: datetime
    heads: Annotated[list[Head], Meta(min_length=1)]

    @classmethod
    def of(cls, heads: Iterable[Head]) -> "Checkpoint":
        return cls(1, datetime.now(UTC).replace(microsecond=0), list(heads))

    @classmethod
    def read(cls, file: IO[bytes]) -> "Checkpoint":
        if len(data := file.read(MAX_BYTES + 1)) > MAX_BYTES:
            raise Invalid(f"That is not a checkpoint: it is over {MAX_BYTES // 2**20} MB.")
        try:
            return msgspec.json.decode(decode(data).removeprefix(BOM), type=cls)
        except (msgspec.DecodeError, RecursionError, Invalid) as error:
            raise Invalid(f"That is not a checkpoint. {error}") from None

    def text(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self)).decode() + "\n"

    def heads_for(self, chain_id: str) -> list[Head]:
        if heads := [head for head in self.heads if head.chain == chain_id]:
            return heads
        raise Invalid(f"That checkpoint is of {self.heads[0].chain}, not of {chain_id}.")
