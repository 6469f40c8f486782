"""One client of the web processes, light enough that hundreds leave the cores to the server."""

import json
import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from http.cookies import SimpleCookie
from itertools import cycle
from threading import Lock
from typing import Any
from urllib.parse import urlencode

from benchmarks.drill.programs import PATIENCE

NO_ANSWER = 0


class Failed(Exception):
    """No answer, or not the one hoped for. What was asked may or may not have happened."""

    def __init__(self, status: int) -> None:
        self.status = status


@dataclass
class Tally:
    statuses: Counter[int] = field(default_factory=Counter)
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    """Of each answered request, by what it was for."""
    odd: Counter[str] = field(default_factory=Counter)
    """Answers that no fault excuses."""
    unanswered: Counter[str] = field(default_factory=Counter)
    when_sending: Callable[[str, int], object] = lambda what, port: None
    lock: Lock = field(default_factory=Lock)


@dataclass(frozen=True)
class Page:
    text: str
    location: str

    def field(self, name: str) -> str:
        """The last, because an undo form comes before the decision's own."""
        return str(["", *re.findall(f'name="{name}" value="([^"]*)"', self.text)][-1])


class Client:
    def __init__(self, ports: list[int], tally: Tally, key: str) -> None:
        self.tally, self.key, self.cookies = tally, key, SimpleCookie()
        self._ports = cycle(ports)
        self._connect()

    def _connect(self) -> None:
        self.connection = HTTPConnection("127.0.0.1", next(self._ports), timeout=PATIENCE)

    def api(self, what: str, path: str, body: object = None, **query: object) -> Any:
        headers = {"x-api-key": self.key, "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body)
        return json.loads(self._send(what, f"{path}?{urlencode(query)}", data, headers).text)

    def page(self, what: str, path: str, form: dict[str, str] | None = None) -> Page:
        cookies = {name: cookie.value for name, cookie in self.cookies.items()}
        headers = {
            "Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items() if name != "messages"),
            "X-CSRFToken": cookies.get("csrftoken", ""),
            "Content-Type": "application/x-www-form-urlencoded",
        }
        return self._send(what, path, None if form is None else urlencode(form), headers)

    def _send(self, what: str, path: str, data: str | None, headers: dict[str, str]) -> Page:
        self.tally.when_sending(what, self.connection.port)
        start = time.perf_counter()
        try:
            self.connection.request("GET" if data is None else "POST", path, data and data.encode(), headers)
            response = self.connection.getresponse()
            status, text = response.status, response.read().decode()
        except (OSError, HTTPException):
            status = NO_ANSWER
            # On to the other web process, as a load balancer would.
            self.connection.close()
            self._connect()
        with self.tally.lock:
            self.tally.statuses[status] += 1
            if status == NO_ANSWER:
                self.tally.unanswered[what] += 1
            else:
                self.tally.seconds[what].append(time.perf_counter() - start)
            # A dream may have ended before it could be cancelled.
            if status >= 400 and status not in (409, 503) and not (what == "cancel a dream" and status < 500):
                self.tally.odd[f"{status} to {what}"] += 1
        if not 200 <= status < 400:
            raise Failed(status)
        for cookie in response.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        return Page(text, response.headers.get("Location", ""))
