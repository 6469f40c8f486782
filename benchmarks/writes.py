"""One client's authenticated, durable 2 KB updates over /v1, against `git add` and `git commit`.

Run as `python -m benchmarks.writes`. Everything happens in a scratch folder.
"""

import hashlib
import http.client
import json
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import anthropic

from benchmarks.scratch import NOTE_BYTES, Scratch, note, seeded

NOTES = 2000
ROUNDS = 20
WRITES_PER_ROUND = 20
GIT = "git add + git commit"

Writer = Callable[[str, str, str], object]
"""Takes a note's path, the hash of its old text, and its new text."""


def git_writer(scratch: Scratch) -> Writer:
    scratch.git("init", "-q")
    # A background `git gc` would slow whichever writer came next.
    for setting in (("user.name", "Agent"), ("user.email", "agent@example.com"), ("gc.auto", "0")):
        scratch.git("config", *setting)
    scratch.git("add", ".")
    scratch.git("commit", "-qm", "Add notes")

    def write(path: str, base: str, text: str) -> None:
        scratch.save(path, text)
        scratch.git("add", path[1:])
        scratch.git("commit", "-qm", "Update a note")

    return write


@contextmanager
def api_writers(port: int, key: str, store_id: str) -> Iterator[dict[str, Writer]]:
    client = anthropic.Anthropic(api_key=key, base_url=f"http://127.0.0.1:{port}", max_retries=0)
    connection, memories = http.client.HTTPConnection("127.0.0.1", port), client.beta.memory_stores.memories
    ids = {item.path: item.id for item in memories.list(store_id, limit=100) if item.type == "memory"}

    def bare(path: str, base: str, text: str) -> None:
        body = json.dumps({"content": text, "precondition": {"type": "content_sha256", "content_sha256": base}})
        connection.request(
            "POST", f"/v1/memory_stores/{store_id}/memories/{ids[path]}", body.encode(), {"x-api-key": key}
        )
        if "memory_version_id" not in (answer := json.load(connection.getresponse())):
            raise RuntimeError(answer)

    def sdk(path: str, base: str, text: str) -> None:
        memories.update(
            ids[path],
            memory_store_id=store_id,
            content=text,
            precondition={"type": "content_sha256", "content_sha256": base},
        )

    with client, closing(connection):
        yield {"/v1, http.client": bare, "/v1, anthropic SDK": sdk}


def measure(writers: dict[str, Writer], texts: dict[str, str]) -> dict[str, list[float]]:
    """Milliseconds for each write. The writers take turns, so that other load falls on all alike."""
    times: dict[str, list[float]] = {name: [] for name in writers}
    paths = iter(seeded.sample(list(texts), len(texts)))
    for _ in range(1 + ROUNDS):
        for name, write in writers.items():
            for path, text in [(next(paths), note()) for _ in range(WRITES_PER_ROUND)]:
                base, start = hashlib.sha256(texts[path].encode()).hexdigest(), time.perf_counter()
                write(path, base, text)
                times[name].append((time.perf_counter() - start) * 1000)
    return {name: taken[WRITES_PER_ROUND:] for name, taken in times.items()}  # The first round warms up.


def report(times: dict[str, list[float]]) -> None:
    print(f"{ROUNDS * WRITES_PER_ROUND} updates each, among {NOTES:,} notes of {NOTE_BYTES:,} bytes")
    print(f"{'':22}{'median ms':>10}{'p95 ms':>8}{'writes/s':>10}{'x git (median)':>16}{'x git (rate)':>14}")
    for name, taken in times.items():
        median, p95 = statistics.median(taken), statistics.quantiles(taken, n=20)[-1]
        ratios = f"{statistics.median(times[GIT]) / median:16.1f}{sum(times[GIT]) / sum(taken):14.1f}"
        print(f"{name:22}{median:10.2f}{p95:8.2f}{1000 / statistics.mean(taken):10.0f}{ratios}")


def main() -> None:
    texts = {f"/topic-{n % 40}/note-{n}.md": note() for n in range(NOTES)}
    with tempfile.TemporaryDirectory() as folder:
        scratch = Scratch(Path(folder))
        for path, text in texts.items():
            scratch.save(path, text)
        store_id = scratch.run("import", "--store", "notes", str(scratch.notes))["store_id"]
        key = scratch.run("key", "add", "writer", "--grant", "notes:read,write")["key"]
        with scratch.serving() as port, api_writers(port, key, store_id) as writers:
            report(measure({GIT: git_writer(scratch), **writers}, texts))


if __name__ == "__main__":
    main()
