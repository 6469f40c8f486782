"""One of each fault, on the set-up that goes with this run's database; then damage that the checks must find."""

import pytest
from django.conf import settings

from benchmarks.drill import checks
from benchmarks.drill.run import drill, scratch_site

pytestmark = pytest.mark.database
_ONE = "(SELECT min(id) FROM {})"
_APPLIED = _ONE.format("review_proposal WHERE state = 'applied'")
_COMPLETED = _ONE.format("jobs_job WHERE kind = 'dream' AND status = 'completed'")


@pytest.fixture(scope="module")
def drilled(tmp_path_factory):
    with scratch_site(settings.ON_POSTGRESQL, tmp_path_factory.mktemp("logs"), first_port=8170, lease=2) as site:
        yield site, drill(site, count=None, seed=1)


def test_nothing_is_lost_doubled_or_stuck(drilled):
    site, outcome = drilled
    assert {check: found for check, found in outcome.wrong.items() if found} == {}
    assert len(outcome.struck) >= (9 if site.team else 6)
    done = outcome.traffic.done
    assert all((done.writes, done.sessions, done.proposals, done.acceptances, done.applies))


def hiding(files):
    return f"UPDATE stores_memory SET path = '/hidden/' || id WHERE path LIKE '{files}'"


@pytest.mark.parametrize(
    ("damage", "check", "finding"),
    [
        (hiding("/written/%/left.md"), checks.lost_writes, "is in ['right']"),
        (hiding("/written/%"), checks.lost_writes, "was acknowledged, and is gone"),
        (hiding("/reviewed/%/left.md"), checks.bad_applies, "applied 1 times, and is in ['right']"),
        (f"UPDATE review_proposal SET state = 'accepted' WHERE id = {_APPLIED}", checks.bad_applies, "in 1 changesets"),
        ("UPDATE dreams_dream SET proposed = 999", checks.false_dreams, "of 999 proposals"),
        ("DELETE FROM dreams_mark", checks.false_dreams, "is unread, and led to 1 proposals"),
        (f"UPDATE jobs_job SET status = 'running' WHERE id = {_COMPLETED}", checks.stuck_jobs, "is still running"),
        ("UPDATE stores_store SET chain_length = chain_length + 1", checks.broken_chains, "store 0"),
    ],
    ids=["torn", "lost", "half applied", "can apply twice", "false success", "unmarked", "stuck", "chain"],
)
def test_the_checks_find_planted_damage(drilled, damage, check, finding):
    site, outcome = drilled

    def found():
        return set(check(site, outcome.traffic.done))

    # They would mend some of it.
    site.retire(*site.workers)
    before = found()
    site.sql(damage)
    assert any(finding in line for line in found() - before)
