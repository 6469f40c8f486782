"""A hosted store's files, as one side of a reconciliation."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Literal

import anthropic
from anthropic.types.beta.memory_stores import BetaManagedAgentsMemory

from memoryreview.errors import TooMany
from memoryreview.mirrors.hosted.client import refusal_of
from memoryreview.mirrors.sides import Listing
from memoryreview.stores.writes import Write

_FULL_PAGE = 20
_MAX_FAULTS_IN_A_ROW = 3
_ERASED = "Its text on the host was redacted here, so it is not taken in again. Change or delete it on the host."


class HostedSide:
    def __init__(
        self, client: anthropic.Anthropic, store_id: str, erased: Collection[str], agreed: Collection[str]
    ) -> None:
        """`erased` holds the ids of hosted versions whose text must not come back; `agreed` holds paths."""
        self.api, self.store_id, self.erased, self.agreed = client.beta.memory_stores.memories, store_id, erased, agreed
        self.memories: dict[str, BetaManagedAgentsMemory] = {}
        self.faults, self.last_fault = 0, ""

    def listing(self) -> Listing:
        self._list("basic")
        return Listing(
            {path: memory.content_sha256 for path, memory in self.memories.items()},
            {
                path: _ERASED
                for path, memory in self.memories.items()
                if memory.memory_version_id in self.erased and path not in self.agreed
            },
        )

    def _list(self, view: Literal["basic", "full"]) -> None:
        listed = self.api.list(self.store_id, view=view, limit=100 if view == "basic" else _FULL_PAGE)
        self.memories = {item.path: item for item in listed if item.type == "memory"}

    def read(self, paths: Collection[str]) -> Mapping[str, str]:
        lacking = [memory for path in paths if (memory := self.memories.get(path)) and memory.content is None]
        if len(lacking) > 1 + len(self.memories) // _FULL_PAGE:
            self._list("full")
        else:
            for listed in lacking:
                with suppress(anthropic.NotFoundError):
                    memory = self.api.retrieve(listed.id, memory_store_id=self.store_id, view="full")
                    if memory.path == listed.path:
                        self.memories[memory.path] = memory
        return {path: m.content for path in paths if (m := self.memories.get(path)) and m.content is not None}

    def write(self, writes: Sequence[Write]) -> Mapping[str, str]:
        """One whose answer is lost counts as failed. The next round finds both sides equal, and sends nothing."""
        failed = {}
        for write in writes:
            if self.faults >= _MAX_FAULTS_IN_A_ROW:
                failed[write.path] = f"Not sent yet. {self.last_fault}"
                continue
            try:
                self._send(write)
                self.faults = 0
            except anthropic.ConflictError as error:
                is_race = error.type == "memory_precondition_failed_error"
                failed[write.path] = "It changed on the host meanwhile." if is_race else str(refusal_of(error))
            except (anthropic.BadRequestError, anthropic.NotFoundError, anthropic.PermissionDeniedError) as error:
                failed[write.path] = str(refusal_of(error))
            except (anthropic.APIError, TooMany) as error:
                refusal = error if isinstance(error, TooMany) else refusal_of(error)
                self.faults += _MAX_FAULTS_IN_A_ROW if isinstance(refusal, TooMany) else 1
                failed[write.path] = self.last_fault = str(refusal)
        return failed

    def _send(self, write: Write) -> None:
        if write.base_sha256 is None:
            self.api.create(self.store_id, path=write.path, content=write.content)
            return
        memory_id = self.memories[write.path].id
        if write.content is None:
            with suppress(anthropic.NotFoundError):
                self.api.delete(memory_id, memory_store_id=self.store_id, expected_content_sha256=write.base_sha256)
        else:
            self.api.update(
                memory_id,
                memory_store_id=self.store_id,
                content=write.content,
                precondition={"type": "content_sha256", "content_sha256": write.base_sha256},
            )
