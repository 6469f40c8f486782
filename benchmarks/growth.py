"""Commands, pages and calls on one store, and on another ten times its size.

Run as `python -m benchmarks.growth`. Everything happens in scratch folders.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from benchmarks.scratch import COMMAND, WORDS, Scratch, note, seeded, sentence

SIZES = (1_000, 10_000)
FILES_PER_SESSION = 10
EXCHANGES = 16
_PASSWORD = "a benchmark's password"


def fill(scratch: Scratch, files: int) -> None:
    texts = [note() for _ in range(files)]
    for number, text in enumerate(texts):
        repeated = seeded.choice(texts).partition("\n")[0] + "\n" if number % 50 == 0 else ""
        scratch.save(f"/topic-{number % 40}/note-{number}.md", f"# {sentence(3)}\n\n{repeated}{text}")
    for number in range(files // FILES_PER_SESSION):
        messages = []
        for exchange in range(EXCHANGES):
            opening = "Remember that the" if exchange == 0 else seeded.choice(["Please", "Can you", "No, the", "Now"])
            command = {"command": f"{seeded.choice(['make', 'git', 'npm run'])} {sentence(2)}"}
            messages += [
                {"role": "user", "content": f"{opening} {sentence(3)} is {sentence(8)}."},
                {"role": "tool", "name": "Bash", "input": command, "content": sentence(150), "is_error": exchange == 5},
                {"role": "assistant", "content": sentence(60)},
            ]
        dated = [{**message, "timestamp": f"2026-11-{number % 28 + 1:02}T10:00:00Z"} for message in messages]
        scratch.save(f"/session-{number}.json", json.dumps({"id": str(number), "messages": dated}))


@contextmanager
def signed_in(scratch: Scratch) -> Iterator[httpx.Client]:
    add = [*COMMAND, "user", "add", "owner", "--admin", "--password-stdin"]
    subprocess.run(add, env=scratch.env, input=_PASSWORD, text=True, check=True, capture_output=True)
    key = {"x-api-key": scratch.run("key", "add", "reader", "--grant", "s")["key"]}
    with (
        scratch.serving() as port,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=key, timeout=60) as client,
    ):
        token = client.get("/accounts/login/").cookies["csrftoken"]
        client.post("/accounts/login/", data={"username": "owner", "password": _PASSWORD, "csrfmiddlewaretoken": token})
        yield client


def milliseconds(action: Callable[[], httpx.Response]) -> float:
    start = time.perf_counter()
    action().raise_for_status()
    return (time.perf_counter() - start) * 1000


def measure(scratch: Scratch) -> dict[str, float]:
    figures: dict[str, float] = {}

    def command(name: str, *arguments: str) -> None:
        """Start-up included."""
        start = time.perf_counter()
        process = subprocess.Popen([*COMMAND, name, *arguments], env=scratch.env, stdout=subprocess.DEVNULL)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        assert process.returncode == 0
        figures[f"{name}, s"] = time.perf_counter() - start
        figures[f"{name}, peak MB"] = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)

    scratch.run("verify")
    command("import", "--store", "s", str(scratch.notes))
    command("dream", "--store", "s")
    command("verify")
    command("export", "--store", "s", str(scratch.notes.with_name("out")))
    with signed_in(scratch) as client:
        store = client.get("/api/stores").json()["stores"][0]["id"]
        root, word = f"/stores/{store}", WORDS[200]
        addresses = {
            **{
                f"{page or 'overview'} page": f"{root}/{page}" + "/" * bool(page)
                for page in ("", "review", "files", "sessions")
            },
            "/api/file": f"/api/file?store_id={store}&path=/topic-1/note-1.md",
            "/api/files, 100": f"/api/files?store_id={store}",
            "/api/search": f"/api/search?store_id={store}&q={word}",
            "/v1 list, 100": f"/v1/memory_stores/{store}/memories?limit=100",
        }
        for name, address in addresses.items():
            figures[f"{name}, ms"] = statistics.median(milliseconds(lambda: client.get(address)) for _ in range(30))  # noqa: B023
        dream = client.post(f"{root}/dreams/", headers={"X-CSRFToken": client.cookies["csrftoken"]}).headers["location"]
        during = []
        while "data-polls" in client.get(dream).text:
            during.append(milliseconds(lambda: client.get(f"{root}/review/")))
            time.sleep(0.05)
        figures["review page during a dream, p95 ms"] = statistics.quantiles(during, n=20)[-1]
    return figures


def main() -> None:
    results = []
    for files in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            fill(scratch := Scratch(Path(folder)), files)
            results.append(measure(scratch))
    small, large = results
    print(f"{'Files (a tenth as many sessions)':38}{SIZES[0]:>9,}{SIZES[1]:>9,}{'ratio':>7}")
    for name in small:
        print(f"{name:38}{small[name]:9.1f}{large[name]:9.1f}{large[name] / small[name]:7.1f}")


if __name__ == "__main__":
    main()
