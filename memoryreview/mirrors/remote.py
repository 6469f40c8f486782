"""A store on a team's server, as one side of a reconciliation. The agreed state stays in this machine's data folder."""

import fcntl
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

from memoryreview import db
from memoryreview.client import RemoteStore, Unreachable
from memoryreview.errors import Conflict, Forbidden, Invalid, NotFound, Refusal, TurnedDown
from memoryreview.mirrors.project import Project, memory_root_of, stamp_of
from memoryreview.mirrors.reconcile import Deletions, Synced, reconcile
from memoryreview.mirrors.sides import Agreement, Listing
from memoryreview.mirrors.sources import File
from memoryreview.stores.writes import Write
from memoryreview.text.content import sha256
from memoryreview.transcripts.cleaning import clean_text, cleaned
from memoryreview.transcripts.readers.formats import read_conversations

_FILES_PER_COMMIT = 100
_TURNS_PER_REPORT = 500
_READ_ONE_BY_ONE = 50


class ServerSide:
    def __init__(self, server: RemoteStore) -> None:
        self.server = server
        stores = server.request("GET", "/stores")["stores"]
        self.grants = next(store["grants"] for store in stores if store["id"] == server.id)
        self.closed: set[str] = set()

    def allows(self, right: str, path: str) -> bool:
        return any(right in grant["rights"] and path.startswith(grant["prefix"]) for grant in self.grants)

    def listing(self) -> Listing:
        return Listing({file.path: file.sha256 for file in self.server.files_under("/")})

    def read(self, paths: Collection[str]) -> Mapping[str, str]:
        many = len(paths) > _READ_ONE_BY_ONE
        files = self.server.files_under("/", with_content=True) if many else map(self.server.read, paths)
        return {file.path: file.content for file in files if file and file.path in paths}

    def write(self, writes: Sequence[Write]) -> Mapping[str, str]:
        return {
            path: why for chunk in db.chunks(writes, _FILES_PER_COMMIT) for path, why in self._commit(chunk).items()
        }

    def _commit(self, writes: Sequence[Write]) -> dict[str, str]:
        try:
            self._post("/commits", changes=list(map(_change, writes)), from_folder=True)
        except Unreachable:
            raise
        except Refusal as refusal:
            if len(writes) > 1:
                return {path: why for write in writes for path, why in self._commit([write]).items()}
            if isinstance(refusal, Forbidden):
                self.closed.add(writes[0].path)
            return {writes[0].path: str(refusal)}
        return {}

    def may_write(self, path: str) -> bool:
        """That a path is protected or reserved shows only when a write to it is refused."""
        return self.allows("write", path) and path not in self.closed

    def propose(self, write: Write, title: str, reason: str) -> str:
        try:
            return str(self._post("/proposals", title=title, reason=reason, changes=[_change(write)])["id"])
        except TurnedDown:
            return ""

    def withdraw(self, proposal_id: str) -> None:
        with suppress(Conflict, Forbidden, NotFound):
            self.server.request("POST", f"/proposals/{proposal_id}/withdraw")

    def once_held(self, hashes: Mapping[str, str]) -> Collection[str]:
        found = []
        for path, wanted in hashes.items():
            with suppress(NotFound):
                query = {"store_id": self.server.id, "path": path, "limit": 100}
                versions = self.server.request("GET", "/history", params=query)["versions"]
                found += [path] * any((past["path"], past["sha256"]) == (path, wanted) for past in versions)
        return found

    def states(self, proposal_ids: Collection[str]) -> Mapping[str, str]:
        return {proposal_id: self._state(proposal_id) for proposal_id in proposal_ids}

    def _state(self, proposal_id: str) -> str:
        try:
            proposal = self.server.request("GET", f"/proposals/{proposal_id}")
        except NotFound:
            return "stale"
        return self._state(proposal["replaced_by"]) if proposal["replaced_by"] else str(proposal["state"])

    def report(self, file: File) -> None:
        """Secrets are masked before they leave this machine."""
        with file.open() as stream, suppress(Invalid):
            for conversation in read_conversations(stream, file.name, lambda _: None):
                for turns in db.chunks(conversation.turns, _TURNS_PER_REPORT):
                    messages = msgspec.to_builtins([cleaned(turn) for turn in turns])
                    title, name = clean_text(conversation.title), conversation.external_id
                    with suppress(Conflict):  # The store has them all, from an import or another machine.
                        self._post("/sessions", title=title, external_id=name, messages=messages)

    def _post(self, route: str, **body: object) -> Any:
        return self.server.request("POST", route, json={"store_id": self.server.id, **body})


def _change(write: Write) -> dict[str, str | None]:
    return {"path": write.path, "base_sha256": write.base_sha256, "content": write.content}


class _State(msgspec.Struct):
    memory_root: str
    agreed: dict[str, tuple[str | None, str]] = {}
    transcripts: dict[str, str] = {}


class RemoteLink:
    """A folder and a store on a server. It is also their `Memo`."""

    def __init__(self, server: RemoteStore, folder: Path, home: Path) -> None:
        self.server = server
        self.file = home / f"remote-{sha256(f'{server.id} {folder}')[:24]}.json"
        self.state = self._load() if self.file.exists() else _State(memory_root_of(folder))
        self.project = Project(folder, self.state.memory_root)

    def sync(self, deletions: Deletions = "hold") -> Synced:
        with self._alone():
            ours = ServerSide(self.server)
            transcripts = self.project.look(self.state.agreed.keys() | ours.listing().hashes.keys())
            scoped = _Within(self.project, ours)
            result = reconcile(scoped, ours, self, deletions)
            if ours.closed:
                result = reconcile(scoped, ours, self).after(result)
            if any({"propose", "write"} & set(grant["rights"]) for grant in ours.grants):
                for file in transcripts:
                    if self.state.transcripts.get(file.name) != stamp_of(file):
                        ours.report(file)
                        self.state.transcripts[file.name] = stamp_of(file)
                        self._store()
        return result

    def agreements(self) -> Mapping[str, Agreement]:
        agreed = self.state.agreed.items()
        return {path: Agreement("" if text is None else sha256(text), waiting) for path, (text, waiting) in agreed}

    def texts(self, paths: Collection[str]) -> Mapping[str, str]:
        return {path: text for path in paths if (text := self.state.agreed[path][0]) is not None}

    def save(self, texts: Mapping[str, str | None], waiting: str = "") -> None:
        for path, text in texts.items():
            self.state.agreed[path] = (text, waiting)
            if text is None and not waiting:
                del self.state.agreed[path]
        if texts:
            self._store()

    def _load(self) -> _State:
        return msgspec.json.decode(self.file.read_bytes(), type=_State)

    def _store(self) -> None:
        draft = self.file.with_suffix(".draft")
        draft.write_bytes(msgspec.json.encode(self.state))
        draft.replace(self.file)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        with self.file.with_suffix(".lock").open("ab") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self.state = self._load() if self.file.exists() else self.state
            yield


class _Within:
    """The folder, without what the key may not read: what the server does not list there has not been deleted."""

    def __init__(self, project: Project, ours: ServerSide) -> None:
        self.folder, self.ours = project.notes, ours
        self.read, self.write = project.notes.read, project.notes.write

    def listing(self) -> Listing:
        listing = self.folder.listing()
        outside = [path for path in listing.hashes if not self.ours.allows("read", path)]
        listing.unusable |= dict.fromkeys(outside, "The key may not read this path.")
        return listing
