"""An installation in a scratch folder, and seeded text to fill it with."""

import json
import os
import random
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import accumulate
from pathlib import Path
from typing import Any

NOTE_BYTES = 2048
COMMAND = [sys.executable, "-m", "memoryreview"]
seeded = random.Random(0)
WORDS = ["".join(seeded.choices("etaoinshrdlucmfwyp", k=seeded.randint(2, 9))) for _ in range(5000)]
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def sentence(words: int) -> str:
    return " ".join(seeded.choices(WORDS, cum_weights=_ZIPF, k=words))


def note() -> str:
    lines = (f"- {sentence(seeded.randint(6, 24))}.\n" for _ in range(60))
    return "".join(lines)[: NOTE_BYTES - 1] + "\n"


class Scratch:
    def __init__(self, folder: Path) -> None:
        self.notes = folder / "notes"
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "CLAUDE_CONFIG_DIR": str(folder / "claude"),
            "MEMORYREVIEW_HOME": str(folder / "data"),
            "GIT_CONFIG_NOSYSTEM": "1",
        }

    def save(self, path: str, text: str) -> None:
        file = self.notes / path[1:]
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)

    def git(self, *arguments: str) -> None:
        subprocess.run(["git", *arguments], cwd=self.notes, env=self.env, check=True, stdout=subprocess.DEVNULL)

    def run(self, *arguments: str) -> Any:
        return json.loads(subprocess.check_output([*COMMAND, *arguments, "--json"], env=self.env))

    @contextmanager
    def serving(self) -> Iterator[int]:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        with subprocess.Popen([*COMMAND, "serve", f"--port={port}"], env=self.env, stdout=subprocess.DEVNULL) as server:
            try:
                while server.poll() is None:
                    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                        break
                    time.sleep(0.1)
                yield port
            finally:
                server.terminate()
