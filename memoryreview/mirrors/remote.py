"""A store on a team's server, as one side of a reconciliation. The agreed state stays in this machine's data folder."""

import fcntl
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from memoryreview import db
from memoryreview.client import RemoteStore, Unreachable
from memoryreview.errors import Conflict, Forbidden, Invalid, NotFound, Refusal, TurnedDown
from memoryreview.mirrors.disk import drafting
from memoryreview.mirrors.importing import Skipped, conversations_in, oldest_first
from memoryreview.mirrors.project import Project, memory_root_of
from memoryreview.mirrors.reconcile import Deletions, Synced, reconcile
from memoryreview.mirrors.sides import Agreement, Listing
from memoryreview.mirrors.sources import File, shown
from memoryreview.stores.writes import Write
from memoryreview.text.content import sha256
from memoryreview.transcripts.cleaning import clean_text, cleaned
from memoryreview.transcripts.conversation import Conversation

_FILES_PER_COMMIT = 100
_TURNS_PER_REPORT = 100
_READ_ONE_BY_ONE = 50


class ServerSide:
    def __init__(self, server: RemoteStore) -> None:
        self.server = server
        stores = server.request("GET", "/stores")["stores"]
        self.grants = next(store["grants"] for store in stores if store["id"] == server.id)
        self.closed: set[str] = set()
        self._all_texts: dict[str, str] | None = None

    def allows(self, right: str, path: str) -> bool:
        return any(right in grant["rights"] and path.startswith(grant["prefix"]) for grant in self.grants)

    def listing(self) -> Listing:
        self._all_texts = None
        return Listing({file.path: file.sha256 for file in self.server.files_under("/")})

    def read(self, paths: Collection[str]) -> Mapping[str, str]:
        if len(paths) <= _READ_ONE_BY_ONE:
            return {file.path: file.content for file in map(self.server.read, paths) if file}
        if self._all_texts is None or not self._all_texts.keys() >= set(paths):
            self._all_texts = {file.path: file.content for file in self.server.files_under("/", with_content=True)}
        return {path: self._all_texts[path] for path in paths if path in self._all_texts}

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
        return [path for path in hashes if hashes[path] in (past["sha256"] for past in self._history(path, limit=100))]

    def recent_texts(self, path: str, most: int) -> Sequence[str]:
        return [past["content"] for past in self._history(path, limit=most, content=True) if past["sha256"]]

    def _history(self, path: str, **query: object) -> list[Any]:
        try:
            page = self.server.request("GET", "/history", params={"store_id": self.server.id, "path": path, **query})
        except NotFound:
            return []
        return [past for past in page["versions"] if past["path"] == path]

    def states(self, proposal_ids: Collection[str]) -> Mapping[str, str]:
        return {proposal_id: self._state(proposal_id) for proposal_id in proposal_ids}

    def _state(self, proposal_id: str) -> str:
        try:
            proposal = self.server.request("GET", f"/proposals/{proposal_id}")
        except NotFound:
            return "stale"
        return self._state(proposal["replaced_by"]) if proposal["replaced_by"] else str(proposal["state"])

    def report(self, conversation: Conversation, sent: set[int]) -> set[str]:
        """Returns the session's id, if it took anything. Secrets are masked before they leave this machine."""
        title, name, ids = clean_text(conversation.title), conversation.external_id, set()
        # The server goes by a session's name, and would take an opening that two unnamed ones share only once.
        turns = [replace(turn, key=name * conversation.is_unnamed + turn.key) for turn in conversation.turns]
        for chunk in db.chunks([turn for turn in turns if hash(turn.key) not in sent], _TURNS_PER_REPORT):
            messages = msgspec.to_builtins(list(map(cleaned, chunk)))
            with suppress(Conflict):  # The store has them all, from an import or another machine.
                ids.add(self._post("/sessions", title=title, external_id=name, messages=messages)["id"])
            sent.update(hash(turn.key) for turn in chunk)
        return ids

    def _post(self, route: str, **body: object) -> Any:
        return self.server.request("POST", route, json={"store_id": self.server.id, **body})


def _change(write: Write) -> dict[str, str | None]:
    return {"path": write.path, "base_sha256": write.base_sha256, "content": write.content, "new_path": write.new_path}


class _State(msgspec.Struct):
    memory_root: str
    agreed: dict[str, tuple[str | None, str]] = {}
    transcripts: dict[str, str] = {}
    skipped: Skipped = []


class RemoteLink:
    """A folder and a store on a server. It is also their `Memo`."""

    def __init__(self, server: RemoteStore, folder: Path, home: Path) -> None:
        self.server = server
        self.file = home / f"remote-{sha256(f'{server.id} {folder}')[:24]}.json"
        self.state = self._load() if self.file.exists() else _State(memory_root_of(folder))
        self.project = Project(folder, self.state.memory_root)
        self._sent: set[int] = set()  # So that a watched transcript is not sent whole each time it grows.

    def sync(self, deletions: Deletions = "hold") -> Synced:
        with self._alone():
            ours = ServerSide(self.server)
            known = () if self.state.memory_root else self.state.agreed.keys() | ours.listing().hashes.keys()
            transcripts = self.project.look(known)
            scoped = _Within(self.project, ours)
            result = reconcile(scoped, ours, self, deletions)
            if ours.closed:
                result = reconcile(scoped, ours, self).after(result)
            if any({"propose", "write"} & set(grant["rights"]) for grant in ours.grants):
                result.sessions = self._report(ours, transcripts)
                present = {shown(file.name) for file in transcripts}
                result.skipped += [item for item in self.state.skipped if item["path"] in present]
        return result

    def _report(self, ours: ServerSide, files: Sequence[File]) -> int:
        state, session_ids = self.state, set()
        if not (changed := [file for file in files if state.transcripts.get(shown(file.name)) != file.stamp]):
            return 0
        try:
            for file in oldest_first(changed):
                name, skipped = shown(file.name), Skipped()
                for conversation in conversations_in(file, skipped, mention_empty=False):
                    try:
                        session_ids |= ours.report(conversation, self._sent)
                    except Invalid as refusal:
                        skipped.append({"path": name, "why": str(refusal)})
                state.skipped = [item for item in state.skipped if item["path"] != name] + skipped
                state.transcripts[name] = file.stamp
        finally:
            self._store()
        return len(session_ids)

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
        with drafting(self.file, lambda: None) as stream:
            stream.write(msgspec.json.encode(self.state))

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
