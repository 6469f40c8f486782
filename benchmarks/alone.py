"""Imports against their yardsticks, and the work that has a limit in time or memory instead of a peer."""

import gc
import json
import subprocess
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks import corpus
from benchmarks.clients import Agent, Person
from benchmarks.corpus import seeded
from benchmarks.peers import Git
from benchmarks.scratch import COMMAND, Scratch, save
from benchmarks.timing import Times, figure, table, timed, verdict
from benchmarks.versus import NOTES, Rows
from memoryreview.text.content import MAX_CONTENT_BYTES
from memoryreview.text.diff import compare

ROUNDS = 5
TRANSCRIPT_MB = 50
PROPOSALS = 500


def imports() -> None:
    heads = ["Work", "memoryreview", "Yardstick", "Its time", "Ratio", "Target"]
    table("Imports", heads, (measure() for measure in (_folder, _transcript)))


def _import(small: Path, full: Path) -> float:
    """Into a new installation, less what the same command takes for next to nothing."""
    with Scratch.new() as scratch:
        scratch.run("import", "--store", "first", small)
        start_up, whole = (timed(scratch.run, "import", "--store", path.name, path) for path in (small, full))
    return whole - start_up


def _compared(work: str, ours: Times, yardstick: str, theirs: Times, target: float) -> list[object]:
    ratio = theirs.median / ours.median
    return [work, ours, yardstick, theirs, f"{figure(ratio)}×", verdict(f"{target}×", ratio >= target)]


def _folder() -> list[object]:
    texts, ours, theirs = corpus.notes(NOTES), Times(), Times()
    with Scratch.new() as scratch:
        save(scratch.notes, texts)
        save(scratch.folder / "one", corpus.notes(1))
        for number in range(ROUNDS):
            ours.append(_import(scratch.folder / "one", scratch.notes))
            theirs.append(timed(Git(scratch.folder / f"git-{number}", texts).commit))
    return _compared(f"A folder of {NOTES:,} notes", ours, "`git add` + `git commit`", theirs, 1)


def _transcript() -> list[object]:
    def parse() -> None:
        with full.open() as lines:
            for line in lines:
                json.loads(line)

    ours, theirs = Times(), Times()
    with Scratch.new() as scratch:
        small, full = scratch.folder / "small.jsonl", scratch.folder / "full.jsonl"
        small.write_text("".join(corpus.transcript(1)))
        full.write_text("".join(corpus.transcript(TRANSCRIPT_MB * 10**6)))
        for _ in range(ROUNDS):
            ours.append(_import(small, full))
            theirs.append(timed(parse))
    return _compared(f"A transcript of {TRANSCRIPT_MB} MB", ours, "`json.loads` of each line", theirs, 0.2)


def limits() -> None:
    parts = (_applying(), _diffs(), _starting())
    table("Limits", ["Work", "Measured", "Target"], (row for part in parts for row in part))


def _limited(work: str, value: float, limit: float, unit: str = "ms") -> list[object]:
    return [work, f"{figure(value)} {unit}", verdict(f"{limit:,} {unit}", value <= limit)]


def _applying() -> Rows:
    texts = corpus.notes(NOTES)
    with Scratch.new() as scratch:
        save(scratch.notes, texts)
        store_id, key = scratch.run("import", "--store", "notes", scratch.notes)["store_id"], scratch.admit("notes")
        with scratch.serving() as port:
            agent, person, waits, done = Agent(port, key, store_id), Person(port, store_id), Times(), threading.Event()
            paths = seeded.sample(list(texts), PROPOSALS)
            scratch.run("accept", *(agent.propose(path, texts[path], corpus.edited(texts[path])) for path in paths))

            def keep_writing() -> None:
                while not done.wait(0.02):
                    waits.append(timed(lambda: agent.post(f"{agent.v1}/memories", path=f"/{len(waits)}", content="a")))

            previews = Times(timed(person.preview) for _ in range(3))
            previewed, writer = person.preview(), threading.Thread(target=keep_writing)
            writer.start()
            applying = timed(person.apply, previewed)
            done.set()
            writer.join()
    yield _limited(f"Preview {PROPOSALS} proposals", previews.median, 2000)
    yield _limited(f"Apply {PROPOSALS} proposals", applying, 2000)
    yield _limited("Longest wait of a writer meanwhile", max(waits), 2000)


def _diffs() -> Rows:
    gc.set_threshold(50_000)  # As the settings have it.
    typical = Times()
    for _ in range(40):
        before = after = corpus.note(MAX_CONTENT_BYTES - 2000)
        for _ in range(seeded.randint(1, 30)):
            at = seeded.randrange(len(after))
            after = after[:at] + corpus.sentence(seeded.randint(0, 9)) + after[at + seeded.randint(0, 60) :]
        typical.append(timed(compare, before, after))
    hard = {name: Times(timed(compare, *pair) for _ in range(3)).median for name, pair in _hard_pairs()}
    worst = max(hard, key=hard.__getitem__)
    yield _limited("Word diff of 100 KB with up to 30 edits, median", typical.median, 30)
    yield _limited(f"Word diff, the worst of {len(hard)} hard pairs ({worst})", hard[worst], 300)


def _hard_pairs() -> Iterator[tuple[str, tuple[str, str]]]:
    def full(text: str) -> str:
        return text.encode()[:MAX_CONTENT_BYTES].decode(errors="ignore")

    def drawn(*pieces: str) -> tuple[str, str]:
        before, after = (full("".join(seeded.choices(pieces, k=MAX_CONTENT_BYTES))) for _ in range(2))
        return before, after

    lines = [f"- {corpus.sentence(12)}.\n" for _ in range(1500)]
    text, prose = full("".join(lines)), corpus.sentence(20_000)
    yield "unrelated texts", (text, corpus.note(MAX_CONTENT_BYTES - 2000))
    yield "shuffled lines", (text, full("".join(seeded.sample(lines, len(lines)))))
    yield "every line changed", (text, full(text.replace(".\n", " too.\n")))
    yield "one line, often changed", (full(prose), full(prose.replace(" the ", " a ")))
    yield "one line, unrelated", (full(prose), full(corpus.sentence(20_000)))
    yield "one line of two words", drawn("a ", "b ")
    yield "one unspaced line", drawn(*corpus.vocabulary("unspaced")[:50])
    yield "one line of emoji", drawn("👩‍👩‍👧", "🇩🇪", "👍🏽")
    yield "one-letter lines", drawn("a\n", "b\n", "\n")
    yield "headings only", drawn(*(f"{'#' * level} {word}\n" for level in (1, 2, 3) for word in "abc"))


def _starting() -> Rows:
    with Scratch.new() as scratch:
        save(scratch.notes, corpus.notes(NOTES))
        store_id, key = scratch.run("import", "--store", "notes", scratch.notes)["store_id"], scratch.admit("notes")
        helping = Times(
            timed(lambda: subprocess.check_output([*COMMAND, "--help"], env=scratch.env)) for _ in range(10)
        )
        yield _limited("`--help`", helping.median, 300)
        starts = Times()
        for _ in range(ROUNDS):
            start = time.perf_counter()
            with scratch.serving():
                starts.append((time.perf_counter() - start) * 1000)
        yield _limited("Server ready", starts.median, 2000)
        with scratch.serving() as port:
            yield _limited("Idle memory, just started", _idle_megabytes(scratch.server_pid), 300, "MB")
            agent, person = Agent(port, key, store_id), Person(port, store_id)
            agent.api("search", q="the")
            agent.tool("list_memories")
            dream = person.submit(f"{person.root}/dreams/")
            while b"data-polls" in person.page(dream):
                time.sleep(0.2)
            person.page(f"{person.root}/review/")
            time.sleep(12)  # The worker starts afresh after ten idle seconds.
            used = _idle_megabytes(scratch.server_pid)
            yield _limited("Idle memory, after pages, `/api`, MCP and a dream", used, 300, "MB")


def _idle_megabytes(pid: int) -> float:
    """The resident sizes of all its processes. Memory that they share counts for each."""
    time.sleep(3)
    server = psutil.Process(pid)
    return sum(process.memory_info().rss for process in (server, *server.children(recursive=True))) / 2**20
