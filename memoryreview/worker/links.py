"""Keeps every link in step while the worker runs. Of several on PostgreSQL, one does it and the others stand by."""

import logging
import threading
import time
from collections.abc import Callable
from functools import cache

from memoryreview.errors import Refusal
from memoryreview.jobs.leases import OUTAGE
from memoryreview.jobs.locks import leads
from memoryreview.mirrors.folder_links import project_of, sync_notes, sync_transcripts
from memoryreview.mirrors.models import Link
from memoryreview.mirrors.project import Project
from memoryreview.mirrors.reconcile import Synced
from memoryreview.worker.clock import recover

NOTE_SECONDS = 0.4
TRANSCRIPT_SECONDS = 3.0
_IDLE_SECONDS = 60.0
# A round that takes long, such as reading a very large transcript again, is followed by a longer rest.
_REST = 4

logger = logging.getLogger(__name__)


class Watcher:
    """Syncs a link when there is a reason to."""

    def __init__(self) -> None:
        self.project: Callable[[Link], Project] = cache(project_of)
        self._seen: dict[str, object] = {}

    def notes(self, link: Link) -> Synced | None:
        project = self.project(link)
        return sync_notes(link, project) if self._is_due(link, project.stamp()) else None

    def transcripts(self, link: Link) -> int:
        return sync_transcripts(link, project_of(link))

    def hosted(self, link: Link) -> Synced | None:
        from memoryreview.mirrors.hosted.syncing import sync_hosted  # The SDK is slow to import.

        return sync_hosted(link) if self._is_due(link) else None

    def _is_due(self, link: Link, stamp: int = 0) -> bool:
        """On a change there, on any event here (an apply, a decision on a conflict), and otherwise once a minute."""
        now = (stamp, link.store.chain_length, time.monotonic() // _IDLE_SECONDS)
        is_new, self._seen[link.id] = self._seen.get(link.id) != now, now
        return is_new


def start_watching(folders: bool = True) -> None:
    """`folders` is for a worker that is on the machine of the linked folders."""
    watcher = Watcher()
    for kind, step, seconds in (
        (Link.FOLDER, watcher.notes, NOTE_SECONDS),
        (Link.FOLDER, watcher.transcripts, TRANSCRIPT_SECONDS),
        (Link.HOSTED, watcher.hosted, TRANSCRIPT_SECONDS),
    ):
        if folders or kind != Link.FOLDER:
            threading.Thread(target=_repeat, args=(kind, step, seconds), daemon=True).start()


def _repeat(kind: str, step: Callable[[Link], object], seconds: float) -> None:
    while True:
        start = time.monotonic()
        try:
            links = Link.objects.filter(kind=kind).select_related("store").defer("cursors", "result")
            for link in links if leads(f"links {step.__name__}") else ():
                try:
                    step(link)
                except (Refusal, OSError) as error:
                    logger.info("Link %s: %s", link.id, error)
                except OUTAGE:
                    raise
                except Exception:
                    # Otherwise it would hold up every link after it, round after round.
                    logger.exception("Link %s will be tried again", link.id)
        except Exception as error:
            recover("Links", error)
            time.sleep(TRANSCRIPT_SECONDS)
        time.sleep(max(seconds, _REST * (time.monotonic() - start) * (seconds > NOTE_SECONDS)))
