"""One store on a server, through its HTTP API."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

import httpx2

from memoryreview.errors import Conflict, Forbidden, Invalid, NotFound, Refusal, TurnedDown


class Overtaken(Conflict):
    """A file changed between the read and the write."""


class Unreachable(Refusal):
    pass


class File(NamedTuple):
    path: str
    size: int
    sha256: str
    content: str
    """Empty in a listing that did not ask for it."""


class Change(NamedTuple):
    path: str
    base_sha256: str | None
    content: str | None
    new_path: str | None = None


class RemoteStore:
    def __init__(self, url: str, key: str, name_or_id: str) -> None:
        self._name_or_id = name_or_id
        if not (key := key.strip()).isascii() or not key.isprintable():  # An error would otherwise repeat the key.
            raise Invalid("The key holds a character that no key has. Copy it again.")
        try:
            self._http = httpx2.Client(base_url=f"{url.rstrip('/')}/api", headers={"x-api-key": key}, timeout=60)
        except httpx2.InvalidURL as error:
            raise Invalid(f"That is not a server's address: {error}") from None

    def close(self) -> None:
        self._http.close()

    def read(self, path: str) -> File | None:
        query = {"store_id": self.id, "path": path}
        with suppress(NotFound):
            return _file(self.request("GET", "/file", params=query))
        return None

    def files_under(self, folder: str, *, with_content: bool = False) -> list[File]:
        files: list[File] = []
        query = {"store_id": self.id, "prefix": folder, "content": with_content, "after": ""}
        while query["after"] is not None:
            page = self.request("GET", "/files", params=query)
            files += map(_file, page["files"])
            query["after"] = page["next"]
        return files

    def commit(self, changes: Sequence[Change]) -> str | None:
        """All or nothing. Returns the proposal's id if the changes went to review instead."""
        body = {"store_id": self.id, "changes": [change._asdict() for change in changes], "or_propose": True}
        try:
            done = self.request("POST", "/commits", json=body)
        except NotFound as gone:
            raise (Overtaken(str(gone)) if changes[0].base_sha256 else gone) from None
        return str(done["id"]) if "state" in done else None

    @cached_property
    def id(self) -> str:
        stores = self.request("GET", "/stores")["stores"]
        found = [store["id"] for store in stores if self._name_or_id in (store["id"], store["name"])]
        if not found:
            raise Invalid(f"This key can enter no store called {self._name_or_id!r}.")
        if len(found) > 1:
            raise Invalid(f"{len(found)} stores are called {self._name_or_id!r}. Use an id: {', '.join(found)}.")
        return str(found[0])

    def request(self, method: str, route: str, **options: Any) -> Any:
        try:
            response = self._http.request(method, route, **options)
            if response.is_success:
                return response.json()
            kind, message = itemgetter("type", "message")(response.json()["error"])
        except (httpx2.HTTPError, ValueError, KeyError, TypeError) as error:
            unsure = " View the file to see whether the change was made." * (method == "POST")
            raise Unreachable(f"The memory server gave no usable answer ({error}).{unsure}") from error
        if kind == "memory_precondition_failed_error":
            raise Overtaken(message)
        if kind == "turned_down_error":
            raise TurnedDown(message)
        kinds = {400: Invalid, 403: Forbidden, 404: NotFound, 409: Conflict, 413: Invalid}
        raise kinds.get(response.status_code, Unreachable)(message)


def _file(version: dict[str, Any]) -> File:
    return File(version["path"], version["size"], version["sha256"], version.get("content") or "")
