"""git, vouch and basic-memory behind the same few calls. They run over pipes, and open no port."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.clients import MCP_VERSION
from benchmarks.scratch import KEPT, save

VOUCH, BASIC_MEMORY = "vouch-kb==1.5.0", "basic-memory==0.24.1"


def installed(requirement: str) -> Path:
    """The `bin` folder of the package's own environment."""
    environment = KEPT / "peers" / requirement.partition("=")[0]
    if not (done := environment / requirement).exists():
        subprocess.run([_python(), "-m", "venv", environment], check=True)
        subprocess.run([environment / "bin/pip", "install", "--quiet", requirement], check=True, stdout=sys.stderr)
        done.touch()
    return environment / "bin"


def _python() -> str:
    """basic-memory needs Python 3.12."""
    named = (shutil.which(f"python3.{minor}") for minor in (12, 13, 14))
    own = sys.executable if sys.version_info >= (3, 12) else None
    if python := next(filter(None, (os.environ.get("PEER_PYTHON"), own, *named)), None):
        return python
    sys.exit("The peers need Python 3.12 or newer. Name one: PEER_PYTHON=/path/to/python make bench")


def _home(folder: Path) -> dict[str, str]:
    folder.mkdir(parents=True, exist_ok=True)
    return {"PATH": os.environ["PATH"], "HOME": str(folder)}


class Git:
    """With its defaults, under which a commit is not synced to disk."""

    def __init__(self, folder: Path, texts: Mapping[str, str]) -> None:
        self.folder, self.env = folder, _home(folder) | {"GIT_CONFIG_NOSYSTEM": "1"}
        self.program = shutil.which("git") or "git"
        save(folder, texts)
        self.run("init", "-q")
        # A background `git gc` would slow whoever came next.
        for setting in (("user.name", "Agent"), ("user.email", "agent@example.com"), ("gc.auto", "0")):
            self.run("config", *setting)

    def run(self, *arguments: str) -> bytes:
        return subprocess.check_output([self.program, *arguments], cwd=self.folder, env=self.env)

    def commit(self, path: str = "/.") -> None:
        self.run("add", path[1:])
        self.run("commit", "-qm", "Update notes")

    def tune(self) -> None:
        self.run("gc", "-q")
        self.run("commit-graph", "write", "--reachable", "--changed-paths", "--no-progress")

    def write(self, path: str, text: str) -> None:
        (self.folder / path[1:]).write_text(text)
        self.commit(path)

    def read(self, path: str) -> bytes:
        return self.run("show", f"HEAD:{path[1:]}")

    def listing(self, folder: str) -> bytes:
        return self.run("ls-tree", "HEAD", folder[1:])

    def history(self, path: str) -> bytes:
        return self.run("log", "--format=%H %an %aI", "--", path[1:])

    def blame(self, path: str) -> bytes:
        return self.run("blame", "--", path[1:])

    def search(self, words: str) -> bytes:
        """Unranked, and only the names: the least that it can be asked for."""
        return self.run("grep", "-lF", "--all-match", *(f"-e{word}" for word in words.split()))


class _Piped:
    """A server that reads and writes a line of JSON for each message."""

    process: subprocess.Popen[bytes]

    @contextmanager
    def _serving(self, command: list[Any], folder: Path, env: dict[str, str]) -> Iterator[None]:
        pipe = subprocess.PIPE
        with (
            (folder / "server.log").open("w") as log,
            subprocess.Popen(command, cwd=folder, env=env, stdin=pipe, stdout=pipe, stderr=log) as self.process,
        ):
            try:
                yield
            finally:
                self.process.terminate()

    def _tell(self, **message: object) -> None:
        self.process.stdin.write(json.dumps(message).encode() + b"\n")
        self.process.stdin.flush()

    def _ask(self, **message: object) -> Any:
        self._tell(id="1", **message)
        while "id" not in (answer := json.loads(self.process.stdout.readline())):
            pass
        if "error" in answer or answer["result"].get("isError"):
            raise RuntimeError(answer)
        return answer["result"]


class Vouch(_Piped):
    """Through its JSONL server, its lightest transport, with search pinned to FTS5. A note is a page."""

    _CONFIG = "version: 1\nreview:\n  approver_role: trusted-agent\nretrieval:\n  backend: fts5\n"

    @contextmanager
    def serving(self, folder: Path, texts: Mapping[str, str]) -> Iterator["Vouch"]:
        program, env = installed(VOUCH) / "vouch", _home(folder)
        subprocess.run([program, "init"], cwd=folder, env=env, check=True, capture_output=True)
        (folder / ".vouch/config.yaml").write_text(self._CONFIG)
        pages = {f"/{_slug(p)}.md": f"---\nid: {_slug(p)}\ntitle: {_slug(p)}\n---\n{text}" for p, text in texts.items()}
        save(folder / ".vouch/pages", pages)
        subprocess.run([program, "index"], cwd=folder, env=env, check=True, capture_output=True)
        with self._serving([program, "serve", "--transport", "jsonl"], folder, env):
            yield self

    def call(self, method: str, **params: object) -> Any:
        return self._ask(method=f"kb.{method}", params=params)

    def read(self, path: str) -> object:
        return self.call("read_page", page_id=_slug(path))

    def listing(self, folder: str) -> object:
        """It has no way to ask for fewer than all."""
        return self.call("list_pages")

    def search(self, words: str) -> object:
        return self.call("search", query=words, limit=10)

    def propose(self, path: str, text: str) -> str:
        return self.call("propose_page", title=_slug(path), body=text, slug_hint=_slug(path))["proposal_id"]


def _slug(path: str) -> str:
    return Path(path).stem


class BasicMemory(_Piped):
    """Through MCP on stdio, with text search only. Analytics, updates, model downloads and the watcher are off."""

    _SETTINGS = {
        "BASIC_MEMORY_AUTO_UPDATE": "false",
        "BASIC_MEMORY_FORCE_LOCAL": "true",
        "BASIC_MEMORY_INDEX_CHANGES": "false",
        "BASIC_MEMORY_LOG_LEVEL": "ERROR",
        "BASIC_MEMORY_NO_PROMOS": "1",
        "BASIC_MEMORY_SKIP_INITIALIZATION_SYNC": "true",
        "FASTMCP_CHECK_FOR_UPDATES": "off",
        "FASTMCP_TELEMETRY_MODE": "off",
        "HF_HUB_OFFLINE": "1",
    }

    @contextmanager
    def serving(self, folder: Path, texts: Mapping[str, str]) -> Iterator["BasicMemory"]:
        program, notes = installed(BASIC_MEMORY) / "basic-memory", folder / "notes"
        env = _home(folder) | self._SETTINGS | {"BASIC_MEMORY_HOME": str(notes)}
        # Indexing takes it minutes, so the folder is kept between runs. Nothing here writes to it.
        if not (done := folder / "indexed").exists():
            save(notes, texts)
            subprocess.run([program, "reindex", "--search"], cwd=folder, env=env, check=True, stdout=sys.stderr)
            done.touch()
        with self._serving([program, "mcp"], folder, env):
            client = {"protocolVersion": MCP_VERSION, "capabilities": {}, "clientInfo": {"name": "b", "version": "1"}}
            self._ask(jsonrpc="2.0", method="initialize", params=client)
            self._tell(jsonrpc="2.0", method="notifications/initialized")
            yield self

    def call(self, tool: str, **arguments: object) -> Any:
        params = {"name": tool, "arguments": {"project": "main", "output_format": "json", **arguments}}
        return self._ask(jsonrpc="2.0", method="tools/call", params=params)

    def read(self, path: str) -> object:
        return self.call("read_note", identifier=path[1:])

    def listing(self, folder: str) -> object:
        return self.call("list_directory", dir_name=folder.rstrip("/"), page_size=100)

    def search(self, words: str) -> object:
        return self.call("search_notes", query=words, search_type="text", page_size=10)
