"""An installation in a scratch folder."""

import http.client
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

COMMAND = [sys.executable, "-m", "memoryreview"]
ROOT = Path(__file__).resolve().parent.parent
KEPT = Path(os.environ.get("BENCH_FOLDER") or ROOT / ".bench").resolve()
"""For what is slow to make: the peers' environments and the large installations."""
PASSWORD = "a benchmark's password"


class Scratch:
    def __init__(self, folder: Path) -> None:
        self.folder, self.notes = folder, folder / "notes"
        self.env = {
            "PATH": os.environ["PATH"],
            "PYTHONPATH": str(ROOT),
            "HOME": str(folder),
            "CLAUDE_CONFIG_DIR": str(folder / "claude"),
            "MEMORYREVIEW_HOME": str(folder / "data"),
        }

    @classmethod
    @contextmanager
    def new(cls) -> Iterator["Scratch"]:
        # Not in the system's folder, which may be in memory, where a durable write costs nothing.
        KEPT.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=KEPT) as folder:
            yield cls(Path(folder))

    def save(self, path: str, text: str) -> None:
        save(self.notes, {path: text})

    def run(self, *arguments: object, typed: str = "") -> Any:
        command = [*COMMAND, *map(str, arguments), "--json"]
        return json.loads(subprocess.check_output(command, env=self.env, input=typed.encode()))

    def admit(self, store: str) -> str:
        """Adds the admin `owner`, and an agent with every right in the store. Returns the agent's key."""
        self.run("user", "add", "owner", "--admin", "--password-stdin", typed=PASSWORD)
        return self.run("key", "add", "agent", "--grant", f"{store}:read,propose,write,transcripts")["key"]

    @contextmanager
    def serving(self) -> Iterator[int]:
        """Gives the port, once the server says that it is ready."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        with subprocess.Popen([*COMMAND, "serve", f"--port={port}"], env=self.env, stdout=subprocess.DEVNULL) as server:
            self.server_pid = server.pid
            try:
                while not _is_ready(port):
                    if server.poll() is not None:
                        raise RuntimeError("The server did not start.")
                    time.sleep(0.02)
                yield port
            finally:
                server.terminate()


def _is_ready(port: int) -> bool:
    with suppress(OSError), closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    return False


def save(folder: Path, texts: Mapping[str, str]) -> None:
    for path, text in texts.items():
        file = folder / path[1:]
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
