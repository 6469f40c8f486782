"""Backs up and restores one store, and another ten times its size, on SQLite and on PostgreSQL.

Run as `python -m benchmarks.backups`. Everything happens in scratch folders.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

from benchmarks.corpus import note
from benchmarks.drill.run import scratch_site
from benchmarks.drill.site import Site
from benchmarks.scratch import COMMAND, Scratch


def timed(env: dict[str, str], *arguments: object) -> dict[str, float]:
    """Start-up included. PostgreSQL's own processor time and memory are not."""
    start = time.perf_counter()
    process = subprocess.Popen([*COMMAND, *map(str, arguments)], env=env, stdout=subprocess.DEVNULL)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    assert process.returncode == 0
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return {"s": time.perf_counter() - start, "CPU s": usage.ru_utime + usage.ru_stime, "peak MB": peak}


def measure(site: Site, folder: Path, files: int) -> dict[str, float]:
    scratch = Scratch(folder)
    for number in range(files):
        scratch.save(f"/topic-{number % 100}/note-{number}.md", note())
    sqlite = site.env | {"MEMORYREVIEW_HOME": str(folder / "first"), "DATABASE_URL": "", "REDIS_URL": ""}
    timed(sqlite, "import", "--store", "s", scratch.notes)
    site.sql(f"CREATE DATABASE files_{files}")
    postgresql = sqlite | {"DATABASE_URL": f"{site.env['DATABASE_URL'].rpartition('/')[0]}/files_{files}"}
    steps = {
        "backup of SQLite": (sqlite, "backup", folder / "one"),
        "restore to PostgreSQL": (postgresql, "restore", folder / "one"),
        "backup of PostgreSQL": (postgresql, "backup", folder / "two"),
        "restore to SQLite": (sqlite | {"MEMORYREVIEW_HOME": str(folder / "second")}, "restore", folder / "two"),
    }
    figures: dict[str, float] = {}
    for name, (env, *arguments) in steps.items():
        figures |= {f"{name}, {unit}": figure for unit, figure in timed(env, *arguments).items()}
    return figures | {
        "the backup, MB": (folder / "one").stat().st_size / 2**20,
        "in SQLite, MB": (folder / "second/memoryreview.sqlite3").stat().st_size / 2**20,
        "in PostgreSQL, MB": site.sql(f"SELECT pg_database_size('files_{files}')")[0][0] / 2**20,
    }


@click.command(help=__doc__)
@click.option("--files", default=3_000, type=click.IntRange(1), show_default=True, help="In the smaller store.")
@click.option("--port", default=8160, show_default=True, help="It takes the first free ports from here.")
def main(files: int, port: int) -> None:
    with tempfile.TemporaryDirectory() as folder, scratch_site(True, Path(folder, "logs"), port) as site:
        site.start(stores=1, agents=1)
        small, large = (measure(site, Path(folder, str(size)), size) for size in (files, 10 * files))
    print(f"{'Files of 2 KB':32}{files:>9,}{10 * files:>9,}{'ratio':>7}")
    for name in small:
        print(f"{name:32}{small[name]:9.1f}{large[name]:9.1f}{large[name] / small[name]:7.1f}")


if __name__ == "__main__":
    main()
