from itertools import count

import pytest

from memoryreview.dreams.control import start_dream
from memoryreview.review.drafts import Kind
from memoryreview.review.queue import pending
from memoryreview.transcripts.sessions import report_session
from memoryreview.trust.fixes import Outcome, Period, effect_of
from memoryreview.worker.running import see_through
from tests.support.cast import apply_accepted, client_of, judge, suggest
from tests.trust.notes import ago

_numbers = count()


def call(command, output="ok", failed=False):
    return {"role": "tool", "name": "Bash", "input": {"command": command}, "content": output, "is_error": failed}


def failure(command="pytest tests", module="shop"):
    return call(command, f"tests/t{next(_numbers)}.py:3\nModuleNotFoundError: No module named '{module}'", True)


def sessions(access, number, *calls, days_ago=0):
    for _ in range(number):
        opening = {"role": "user", "content": f"Task {next(_numbers)}", "timestamp": ago(days=days_ago).isoformat()}
        report_session(access, "", [opening, *calls])


@pytest.fixture
def fix(owner):
    sessions(owner, 4, failure(), call("PYTHONPATH=src pytest tests"), days_ago=9)
    sessions(owner, 2, call("make lint"), days_ago=9)
    see_through(start_dream(owner))
    judge(owner, "accept", lesson := pending(owner).get(kind="mistake"))
    assert effect_of(owner, lesson) is None
    apply_accepted(owner)
    lesson.refresh_from_db()
    return lesson


def test_it_says_too_few_until_the_sessions_since_can_tell(owner, fix):
    assert (effect_of(owner, fix).before, effect_of(owner, fix).outcome) == (Period(6, 4, 4), Outcome.TOO_FEW)
    sessions(owner, 3, failure(module="other"), failure("mypy ."), call("pytest tests", "2 failed", True))
    assert (effect_of(owner, fix).since, effect_of(owner, fix).outcome) == (Period(3, 0, 0), Outcome.TOO_FEW)
    sessions(owner, 4, call("PYTHONPATH=src pytest tests"))
    for page in (f"review/{fix.id}/", "trust/"):
        text = client_of(owner).get(f"/stores/{owner.store.id}/{page}").text
        assert Outcome.GONE in text and "0.67" in text


def test_the_same_failure_counts_however_it_was_launched_and_by_when_it_happened(owner, fix):
    sessions(owner, 5, failure("cd api && python -m pytest -x"), failure())
    sessions(owner, 1, failure(), days_ago=5)
    effect = effect_of(owner, fix)
    assert (effect.before, effect.since, effect.outcome) == (Period(7, 5, 5), Period(5, 10, 5), Outcome.PERSISTS)


def test_nothing_is_claimed_without_a_quoted_failure_or_shown_without_transcripts(owner, member, fix):
    assert effect_of(member("owner", "/other/"), fix) is None
    judge(owner, "accept", unquoted := suggest(owner, {"/b.md": "Be careful."}, kind=Kind.MISTAKE))
    apply_accepted(owner)
    unquoted.refresh_from_db()
    assert effect_of(owner, unquoted).outcome == Outcome.UNKNOWN
