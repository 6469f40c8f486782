"""Verifies, exports and redacts stores of growing size: `python -m benchmarks.proof [VERSIONS]...`."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator

from benchmarks import corpus
from benchmarks.scratch import COMMAND, Scratch
from benchmarks.timing import table

SIZES = (2_000, 20_000)
RARE, COMMON = "zanzibar", "timbuktu"


def fill(versions: int) -> None:
    """A quarter are imported. Each of the rest is an event of its own, and a fifth of those hold `COMMON`."""
    from benchmarks.populate import Cause, Write, commit, db, open_store, operator, populate, read_file

    access = open_store(operator(), populate(versions // 4, versions // 4)["store_id"])
    paths = list(access.memories().values_list("path", flat=True))
    for numbers in db.chunks(range(versions - access.store.version_count)):
        with access.locked():
            for number in numbers:
                head = read_file(access, paths[number % len(paths)])
                word = RARE if number == 1 else COMMON if number % 5 == 0 else "nothing"
                commit(access, [Write(head.path, head.sha256, f"{corpus.note()}- About {word}.\n")], Cause.EDIT)


def measure(versions: int) -> Iterator[tuple[str, str]]:
    with Scratch.new() as scratch:
        subprocess.run([sys.executable, "-m", "benchmarks.proof", "fill", str(versions)], env=scratch.env, check=True)
        store, export = ("--store", "notes"), scratch.folder / "audit.jsonl"
        redact = ("redact", *store, "--reason", "a benchmark", "--yes", "--text")
        for name, arguments in {
            "`checkpoint` (start-up alone)": ("checkpoint",),
            "`verify`": ("verify",),
            "`audit`, JSON Lines": ("audit", *store, export),
            "`audit`, CSV": ("audit", *store, export.with_suffix(".csv")),
            "`verify-export`": ("verify-export", export),
            "`redact`, text in one version": (*redact, RARE),
            "`redact`, text in 15% of versions": (*redact, COMMON),
            "`verify` after that": ("verify",),
        }.items():
            start = time.perf_counter()
            process = subprocess.Popen([*COMMAND, *map(str, arguments)], env=scratch.env, stdout=subprocess.DEVNULL)
            _, process.returncode, usage = os.wait4(process.pid, 0)
            assert process.returncode == 0
            megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
            seconds, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
            yield name, f"{seconds:.1f} s ({cpu:.1f} CPU), {megabytes:.0f} MB"


if __name__ == "__main__":
    if sys.argv[1:2] == ["fill"]:
        fill(int(sys.argv[2]))
    else:
        sizes = list(map(int, sys.argv[1:])) or SIZES
        results = [dict(measure(size)) for size in sizes]
        rows = ([name, *(result[name] for result in results)] for name in results[0])
        table("Proof and redaction", ["Versions", *(f"{size:,}" for size in sizes)], rows)
