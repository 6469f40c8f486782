"""Injects faults into a scratch installation under load, then checks that nothing was lost. See docs/faults.md."""

import shutil
import signal
import sys
import tempfile
import time
from pathlib import Path

import click
import pytest

from benchmarks.drill.run import drill, print_findings, scratch_site, work_done

SETUPS = {"sqlite": "SQLite, embedded workers", "postgresql": "PostgreSQL, Redis, Celery"}
_LEASE_SECONDS = 2


@click.command(help=__doc__)
@click.option("--on", "setups", type=click.Choice(list(SETUPS)), multiple=True, help="One set-up.  [default: both]")
@click.option("--faults", default=105, type=click.IntRange(1), show_default=True, help="For each set-up.")
@click.option("--only", default="", metavar="TEXT", help="Only the faults whose name holds this.")
@click.option("--seed", default=1, show_default=True)
@click.option("--port", default=8170, show_default=True, help="It takes the first free ports from here.")
@click.option("--keep-logs", is_flag=True, help="Also when it passes.")
@click.option("--no-mount", is_flag=True, help="Use a file-size limit, even where a tmpfs could be mounted.")
def main(
    setups: tuple[str, ...], faults: int, only: str, seed: int, port: int, keep_logs: bool, no_mount: bool
) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    logs, passed = Path(tempfile.mkdtemp(prefix="memoryreview-drill-logs-")), True
    for setup in setups or SETUPS:
        print(f"\n{SETUPS[setup]}: {faults} faults, seed {seed}. Logs are in {logs / setup}", flush=True)
        start = time.monotonic()
        with scratch_site(setup == "postgresql", logs / setup, port, _LEASE_SECONDS, not no_mount) as site:
            outcome = drill(site, faults, seed, only)
            print(*(f"{times:6}  {kind}" for kind, times in sorted(outcome.struck.items())), sep="\n")
            print(work_done(site, outcome.traffic), f"It took {time.monotonic() - start:.0f} s, and found:", sep="\n")
            passed &= print_findings(outcome.wrong)
    if not passed:
        sys.exit(f"\nFailed. The logs are kept in {logs}")
    if not keep_logs:
        shutil.rmtree(logs)
    print("\nPassed.")


try:
    main()
except pytest.skip.Exception as missing_program:
    sys.exit(missing_program.msg)
