"""Whether this server can do its work, for a load balancer."""

import shutil
import time
from functools import lru_cache

from django.conf import settings
from django.db import DatabaseError, InterfaceError

from memoryreview.jobs.presence import worker_is_absent
from memoryreview.operations.outages import weather

_LEAST_FREE_BYTES = 16 * 2**20
_REDIS_SECONDS = 1


def readiness() -> tuple[bool, dict[str, str]]:
    """Only the database decides. Without any of the rest, reads still work, and another server would do no better."""
    try:
        checks = {"database": "ok", "worker": "absent" if worker_is_absent() else "ok"}
    except (DatabaseError, InterfaceError) as error:
        weather(error)
        checks = {"database": "unavailable", "worker": "unknown"}
    checks["disk"] = "ok" if free_bytes() >= _LEAST_FREE_BYTES else "full"
    if settings.REDIS_URL:
        checks["redis"] = "ok" if _redis_answers(int(time.monotonic())) else "unavailable"
    return checks["database"] == "ok", checks


def free_bytes() -> int:
    return shutil.disk_usage(settings.HOME).free


@lru_cache(maxsize=1)
def _redis_answers(second: int) -> bool:
    """Asked once a second at most, since anyone may call the probe."""
    import redis  # Slow to import, and the embedded set-up never needs it.

    try:
        with redis.from_url(
            settings.REDIS_URL, socket_connect_timeout=_REDIS_SECONDS, socket_timeout=_REDIS_SECONDS
        ) as client:
            return bool(client.ping())
    except (redis.RedisError, ValueError):
        return False
