import pytest

from memoryreview.questions.runs import run_json, runs_of, start_run
from memoryreview.worker.running import see_through


@pytest.fixture
def scored(owner):
    """Runs the questions to their end."""

    def run(budget=2000, **options):
        see_through(dream := start_run(owner, budget, **options).dream)
        return run_json(runs_of(owner).get(dream=dream)) | {"error": dream.error}

    return run
