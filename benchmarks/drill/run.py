"""One drill: traffic, faults in a seeded order, time to settle, then the checks."""

import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.drill import checks
from benchmarks.drill.disks import small_disk
from benchmarks.drill.faults import Faults
from benchmarks.drill.programs import Stuck, wait_for
from benchmarks.drill.site import Site
from benchmarks.drill.traffic import Mix, Traffic
from benchmarks.drill.web import Failed

STORES, AGENTS, REVIEWERS = 3, 6, 2
MIX = Mix(read=0, search=1, write=14, propose=3, report=1, long_sessions=0.2, topics=1, rest=0.25)
_TRIES = 10
# With no pause at all, a slow machine interrupts every dream until it gives up, and little is proved about them.
_IN_A_ROW = 3
_BOTH_APPLIED = "SELECT count(DISTINCT actor_kind) FROM review_proposal WHERE state = 'applied'"


@dataclass
class Outcome:
    struck: Counter[str]
    traffic: Traffic
    wrong: dict[str, list[str]]
    """By check."""


@contextmanager
def scratch_site(team: bool, logs: Path, first_port: int, lease: float = 30, may_mount: bool = False) -> Iterator[Site]:
    data = Path(tempfile.mkdtemp(prefix="memoryreview-drill-"))
    logs.mkdir(parents=True, exist_ok=True)
    try:
        with small_disk(data, may_mount), Site(team, data, logs, first_port, lease) as site:
            yield site
    finally:
        shutil.rmtree(data, ignore_errors=True)


def drill(site: Site, count: int | None, seed: int, only: str = "") -> Outcome:
    """Until `count` faults have struck; for None, one of each kind. `only` is a part of the kinds' names."""
    traffic = Traffic(site.web_ports, site.start(STORES, AGENTS), MIX, REVIEWERS, seed)
    faults, struck, stuck = Faults(site, traffic, seed), Counter[str](), []
    if not (kinds := [kind for kind in faults.kinds if only.lower() in kind.lower()]):
        raise SystemExit(f"No fault of this set-up has {only!r} in its name: {'; '.join(faults.kinds)}")
    order = [kind for _ in range(count or 1) for kind in faults.random.sample(kinds, len(kinds))]
    try:
        with traffic.flowing():
            completed = 0
            for number, kind in enumerate(order[:count], 1):
                if not any(_inject(faults, kind) for _ in range(_TRIES)):
                    raise Stuck(f"In {_TRIES} tries, this was never seen to strike: {kind}.")
                struck[kind] += 1
                if number % _IN_A_ROW == 0:
                    completed = _one_more_dream(site, completed)
            wait_for(lambda: site.peek(_BOTH_APPLIED) == [(2,)], "an agent's proposal and a dream's to be applied")
        settle(site, traffic)
    except Stuck as error:
        stuck.append(str(error))
    return Outcome(struck, traffic, findings(site, traffic) | {"waits in vain": stuck})


def _inject(faults: Faults, kind: str) -> bool:
    """It waits only for writes to go on, so the next fault often comes while workers are still recovering."""
    time.sleep(faults.random.uniform(0, 1))
    began, has_struck = datetime.now(UTC), faults.kinds[kind]()
    with (faults.site.logs / "faults.log").open("a") as log:
        print(f"{began:%T} to {datetime.now(UTC):%T}", kind, *["(missed)"] * (not has_struck), file=log)
    writes = faults.traffic.done.writes
    before = len(writes)
    wait_for(lambda: len(writes) > before + 1, f"writes to go on after: {kind}")
    return has_struck


def _one_more_dream(site: Site, before: int) -> int:
    def completed() -> int:
        return len(site.peek("SELECT id FROM jobs_job WHERE kind = 'dream' AND status = 'completed'"))

    wait_for(lambda: completed() > before, "another dream to complete")
    return completed()


def settle(site: Site, traffic: Traffic) -> None:
    """Waits for every job to end, and has the sessions that are left dreamt on."""

    def is_quiet() -> bool:
        if site.peek("SELECT count(*) FROM jobs_job WHERE status IN ('pending', 'running')") != [(0,)]:
            return False
        unread = {store for store, _, is_read in checks.sessions(site) if not is_read}
        for store in unread:
            with suppress(Failed):
                traffic.reviewers[0].dream(store)
        return not unread

    wait_for(is_quiet, "every job to end, and every session to be read")
    traffic.reviewers[0].client.connection.close()


def findings(site: Site, traffic: Traffic) -> dict[str, list[str]]:
    odd = [f"{what}, {times} times" for what, times in traffic.tally.odd.items()]
    crashes = [line for part in ("jobs", "worker") for line in site.log_lines(f'"error","logger":"memoryreview.{part}')]
    return checks.all_faults(site, traffic.done) | {"unexpected answers": odd, "unexpected errors in workers": crashes}


def work_done(site: Site, traffic: Traffic) -> str:
    done = traffic.done
    dreams = dict(site.sql("SELECT status, count(*) FROM jobs_job WHERE kind = 'dream' GROUP BY status"))
    ((again,),) = site.sql("SELECT count(*) FROM jobs_job WHERE kind = 'dream' AND attempt > 1")
    return (
        f"Acknowledged: {len(done.writes):,} writes, {len(done.sessions):,} sessions, "
        f"{len(done.proposals):,} proposals, {len(done.acceptances):,} acceptances, "
        f"{len(set(done.applies)):,} applies.\n"
        f"Dreams: {dreams.get('completed', 0):,} completed, {dreams.get('canceled', 0):,} canceled, "
        f"{dreams.get('failed', 0):,} failed; {again:,} were taken over."
    )


def print_findings(wrong: dict[str, list[str]]) -> bool:
    """True if there are none."""
    for check, found in wrong.items():
        print(f"{len(found):6}  {check}", *(f"          {line}" for line in found[:10]), sep="\n")
    return not any(wrong.values())
