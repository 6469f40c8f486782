"""Audits what agents were refused, without letting one in a loop flood the chain."""

import threading
import time
from collections import Counter

from memoryreview.accounts.people import accounts_chain
from memoryreview.audit.actors import Actor
from memoryreview.audit.chain import record

_WINDOW_SECONDS = 3600
_lock = threading.Lock()
_windows: dict[str, tuple[float, Counter[str]]] = {}


def note_refusal(actor: Actor, attempt: str, store_id: str = "") -> None:
    """Records the 1st, 10th, 100th… refusal of each kind in an hour.

    `attempt` names a route or a tool, and never holds the agent's own text. Call it outside any transaction.
    """
    with _lock:
        since, counts = _windows.get(actor.id, (float("-inf"), Counter()))
        if time.monotonic() - since > _WINDOW_SECONDS:
            _windows[actor.id] = since, counts = time.monotonic(), Counter()
        counts[attempt] += 1
        count = counts[attempt]
    if str(count).rstrip("0") == "1":
        with accounts_chain() as chain:
            record(chain, actor, "request.refused", attempt=attempt, count=count, store=store_id)
