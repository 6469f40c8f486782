"""Keeps this process's requests within the host's rate limits."""

import math
import threading
import time
from typing import Any

from anthropic import APIRequest, APIResponse, CallNext

from memoryreview.errors import TooMany

_LONGEST_WAIT = 30


class Budget:
    """A fifth may go at once and the rest evenly, so that no minute holds more than the limit."""

    def __init__(self, per_minute: int) -> None:
        self.burst = per_minute // 5
        self.interval = 60 / (per_minute - self.burst)
        self.spent_until, self.lock = 0.0, threading.Lock()

    def take(self, now: float) -> float:
        """Returns how many seconds to wait before sending."""
        with self.lock:
            self.spent_until = max(self.spent_until, now) + self.interval
            return max(0, self.spent_until - self.burst * self.interval - now)


class Pacer:
    """SDK middleware. It sees each attempt, retries included."""

    def __init__(self) -> None:
        self.reads, self.writes, self.closed_until = Budget(1200), Budget(300), 0.0

    def __call__(self, request: APIRequest, call_next: CallNext) -> APIResponse[Any]:
        now = time.monotonic()
        if now < self.closed_until:
            raise TooMany(f"The host asked for a pause. It ends in {math.ceil(self.closed_until - now):,} s.")
        time.sleep((self.reads if request.method.upper() == "GET" else self.writes).take(now))
        response = call_next(request)
        pause = response.headers.get("retry-after", "")
        # The SDK sleeps for as long as it is told, which would hold up every other link.
        if pause.isdecimal() and int(pause) > _LONGEST_WAIT:
            self.closed_until = time.monotonic() + int(pause)
            response.headers["x-should-retry"] = "false"
        elif response.status_code == 409:
            response.headers.setdefault("x-should-retry", "false")
        return response


PACER = Pacer()
