"""Prints the tables of docs/benchmarks.md: `python -m benchmarks [SECTION]...`, or all of them."""

import platform
import sqlite3
import subprocess
import sys
import time
from importlib import import_module

import psutil

from benchmarks.corpus import seeded

SECTIONS = {"versus": "versus", "imports": "alone", "limits": "alone", "scale": "scale", "growth": "growth"}
"""The module that has the function of each name."""


def main(names: list[str]) -> None:
    if not set(names) <= set(SECTIONS):
        sys.exit(f"The sections are {', '.join(SECTIONS)}.")
    git = subprocess.check_output(["git", "--version"], text=True).split()[2]
    print(
        f"{platform.system()} on {psutil.cpu_count()} {platform.machine()} cores, Python {platform.python_version()}, "
        f"SQLite {sqlite3.sqlite_version}, git {git}. Times are in ms: the median, then p95 in brackets."
    )
    for name in names or SECTIONS:
        seeded.seed(name)
        start = time.monotonic()
        getattr(import_module(f"benchmarks.{SECTIONS[name]}"), name)()
        print(f"({name} took {time.monotonic() - start:.0f} s)", file=sys.stderr)


if __name__ == "__main__":
    main(sys.argv[1:])
