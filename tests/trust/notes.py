"""Short ways to make notes with a history, and to read their standing."""

from datetime import timedelta

from django.utils import timezone

from memoryreview.stores.access import open_store
from memoryreview.stores.browse import read_file
from memoryreview.stores.commit import commit
from memoryreview.stores.models import Cause
from memoryreview.stores.writes import Dated, Write
from memoryreview.trust.rating import rate
from memoryreview.trust.results import results_json, start_check
from memoryreview.worker.running import see_through


def ago(**span):
    return timezone.now() - timedelta(**span)


def imported(access, texts, written=None):
    commit(access, [Write(path, None, text, written=Dated(written)) for path, text in texts.items()], Cause.IMPORT)


def as_agent(client, access):
    return open_store(client.key.actor, access.store.id)


def standings(access, path):
    access.store.refresh_from_db()
    return [rated.standing for rated in rate(access.store, [read_file(access, path)])[0]]


def checked(access, *paths):
    see_through(dream := start_check(access, paths))
    assert dream.status == "completed", dream.error
    return dream, results_json(access, dream)
