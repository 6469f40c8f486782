"""What happens to every request, whichever door it takes: it is held to its key's rate, counted and logged."""

import logging
import time
from collections.abc import Iterable
from http import HTTPMethod
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings

from memoryreview.accounts.keys import authenticate
from memoryreview.audit.actors import Actor
from memoryreview.errors import TooMany
from memoryreview.operations.tallies import shared

_FACTS = "memoryreview.facts"
_BURST_SECONDS = 1
_DOORS = {"v1": "v1", "api": "api", "mcp": "mcp", "healthz": "probes", "readyz": "probes", "metrics": "probes"}

logger = logging.getLogger("memoryreview.requests")


class Throttled(TooMany):
    retry_after = 1


def admit(environ: WSGIEnvironment) -> Actor:
    """The holder of the request's key, unless the key is over its rate."""
    actor = authenticate(environ.get("HTTP_AUTHORIZATION", ""), environ.get("HTTP_X_API_KEY", ""))
    note(environ, actor=actor.id, key_id=actor.key_id)
    rate = settings.RATE_PER_KEY
    if rate and not shared().spend(actor.key_id, time.monotonic(), 1 / rate, _BURST_SECONDS):
        raise Throttled(f"This key is over its limit of {rate:,} requests a second. Wait a second, then try again.")
    return actor


def note(environ: WSGIEnvironment, **facts: str) -> None:
    """For the request's log line. Ids and route patterns only: never anything that the client wrote."""
    environ.setdefault(_FACTS, {}).update(facts)


def observed(application: WSGIApplication) -> WSGIApplication:
    def observe(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        began = time.perf_counter()

        def start(status: str, *rest: Any) -> Any:
            _record(environ, int(status[:3]), time.perf_counter() - began)
            return start_response(status, *rest)

        return application(environ, start)

    return observe


def _record(environ: WSGIEnvironment, status: int, seconds: float) -> None:
    door = _DOORS.get(environ.get("PATH_INFO", "")[1:].partition("/")[0], "pages")
    shared().count(door, status, seconds)
    if logger.isEnabledFor(logging.INFO) and (door, status) != ("probes", 200):
        method = environ["REQUEST_METHOD"] if environ["REQUEST_METHOD"] in HTTPMethod.__members__ else "other"
        facts = {"door": door, "method": method, "status": status, "ms": round(seconds * 1000, 1)}
        logger.info("request", extra={"checked_facts": facts | environ.get(_FACTS, {})})
