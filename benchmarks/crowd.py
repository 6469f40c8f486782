"""Hundreds of agents at once on PostgreSQL, with two web processes, two Celery workers, dreams and applies.

Run as `python -m benchmarks.crowd`. It fails on a 5xx, an unanswered request, a deadlock, or any check of the drill.
"""

import statistics
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import click
import psutil
import pytest

from benchmarks.drill.programs import Stuck
from benchmarks.drill.run import findings, print_findings, scratch_site, settle, work_done
from benchmarks.drill.site import Site
from benchmarks.drill.traffic import Mix, Traffic
from benchmarks.drill.web import NO_ANSWER

_WARM_UP_SECONDS = 5
_CLIENTS = "SELECT count(*) - 1 FROM pg_stat_activity WHERE backend_type = 'client backend'"


def megabytes(site: Site) -> Counter[str]:
    """By kind of program. On Linux, a page that processes share is split among them."""
    used = Counter[str]()
    for name, program in site.programs.items():
        for process in program.family():
            with suppress(psutil.Error):
                memory = process.memory_full_info()
                used[name.partition("-")[0]] += getattr(memory, "pss", memory.rss) / 1e6
    return used


def processor_seconds(site: Site) -> Counter[str]:
    """By kind of program, with the children that have ended."""
    used = Counter[str]()
    for name, program in site.programs.items():
        for process in program.family():
            with suppress(psutil.Error):
                used[name.partition("-")[0]] += sum(process.cpu_times()[:4])
    return used


def measure(site: Site, traffic: Traffic, seconds: float) -> None:
    connections, memory = 0, Counter[str]()
    with traffic.flowing():
        time.sleep(_WARM_UP_SECONDS)
        with traffic.tally.lock:
            traffic.tally.seconds.clear()
        start, own_cpu, cpu = time.monotonic(), time.process_time(), processor_seconds(site)
        while time.monotonic() - start < seconds:
            connections, memory = max(connections, site.sql(_CLIENTS)[0][0]), memory | megabytes(site)
            time.sleep(1)
        with traffic.tally.lock:
            times = {what: list(taken) for what, taken in sorted(traffic.tally.seconds.items())}
        elapsed, own_cpu = time.monotonic() - start, time.process_time() - own_cpu
        cpu = processor_seconds(site) - cpu
    times["all"] = [each for taken in times.values() for each in taken]
    print(f"{'':14}{'requests':>9}{'a second':>10}{'median ms':>11}{'p95 ms':>8}{'p99 ms':>8}")
    for what, taken in times.items():
        if len(taken) > 1:
            cuts = [1000 * cut for cut in statistics.quantiles(taken, n=100, method="inclusive")]
            print(f"{what:14}{len(taken):9,}{len(taken) / elapsed:10.1f}{cuts[49]:11.0f}{cuts[94]:8.0f}{cuts[98]:8.0f}")
    print(f"The agents themselves took {own_cpu / elapsed:.2f} of {psutil.cpu_count()} cores.")
    print("Processor ms a request:", ", ".join(f"{name} {1000 * s / len(times['all']):.1f}" for name, s in cpu.items()))
    print(f"Most connections to PostgreSQL: {connections}")
    print("Most memory, MB:", ", ".join(f"{name} {used:.0f}" for name, used in memory.items()))


def deadlocks(site: Site) -> int:
    """A connection may keep its count to itself until it ends, so this stops the installation."""
    site.retire(*site.webs, *site.workers)
    time.sleep(1)
    return int(site.sql("SELECT sum(deadlocks) FROM pg_stat_database")[0][0])


@click.command(help=__doc__)
@click.option("--agents", default=200, type=click.IntRange(1), show_default=True)
@click.option("--stores", default=20, type=click.IntRange(1), show_default=True)
@click.option("--seconds", default=60, type=click.IntRange(1), show_default=True)
@click.option("--rest", default=0.0, show_default=True, help="Mean seconds between one agent's actions.")
@click.option("--port", default=8170, show_default=True, help="It takes the first free ports from here.")
def main(agents: int, stores: int, seconds: int, rest: float, port: int) -> None:
    mix = Mix(read=55, search=15, write=26, propose=2, report=2, long_sessions=0.05, topics=20, rest=rest)
    with tempfile.TemporaryDirectory() as logs, scratch_site(True, Path(logs), port) as site:
        traffic, stuck = Traffic(site.web_ports, site.start(stores, agents), mix, stores, seed=1), []
        print(f"{agents} agents and {stores} reviewers in {stores} stores, for {seconds} s", flush=True)
        measure(site, traffic, seconds)
        print(work_done(site, traffic), flush=True)
        statuses = Counter(traffic.tally.statuses)
        print("Statuses:", dict(sorted(statuses.items())))
        try:
            settle(site, traffic)
        except Stuck as error:
            stuck.append(str(error))
        wrong = findings(site, traffic) | {
            "waits in vain": stuck,
            "errors in the logs": site.log_lines('"level":"error"'),
        }
        counts = {
            "5xx answers": sum(times for status, times in statuses.items() if status >= 500),
            "requests without an answer": statuses[NO_ANSWER],
            "deadlocks, by PostgreSQL's counter": deadlocks(site),
        }
    print(*(f"{times:6}  {what}" for what, times in counts.items()), sep="\n")
    sys.exit(not print_findings(wrong) or any(counts.values()))


if __name__ == "__main__":
    try:
        main()
    except pytest.skip.Exception as missing_program:
        sys.exit(missing_program.msg)
