import pytest

from memoryreview.dreams.control import start_dream
from memoryreview.worker import embedded


class StillThere(BaseException):
    pass


@pytest.mark.parametrize(("is_restarted", "peak", "ends"), [(True, 200, True), (True, 110, False), (False, 200, False)])
def test_a_worker_ends_only_if_a_job_made_it_large_and_it_will_be_restarted(
    owner, monkeypatch, is_restarted, peak, ends
):
    def rest(seconds):
        raise StillThere

    dream, peaks = start_dream(owner), iter([100, peak])
    monkeypatch.setattr(embedded, "start_clock", lambda chores: None)
    monkeypatch.setattr(embedded, "_peak_memory", lambda: next(peaks))
    monkeypatch.setattr(embedded, "_IDLE_SECONDS", 0)
    monkeypatch.setattr(embedded.time, "sleep", rest)
    try:
        embedded.work(is_restarted=is_restarted)
        has_ended = True
    except StillThere:
        has_ended = False
    dream.refresh_from_db()
    assert (has_ended, dream.active) == (ends, False)
