"""Agents and reviewers. Each change carries a token of its own, and is noted once the server has acknowledged it."""

import hashlib
import random
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from benchmarks.drill.web import NO_ANSWER, Client, Failed, Tally

REVIEWER, PASSWORD = "reviewer", "a password for the drill"
SIDES = ("left", "right")
"""Every write and every agent's proposal adds its token to two files, so that half of one would show."""
_LINES_PER_FILE = 40
_FILLER = [{"role": "assistant", "content": "Still working on it. " * 115}] * 90


@dataclass
class Acknowledged:
    writes: list[str] = field(default_factory=list)
    sessions: list[str] = field(default_factory=list)
    proposals: list[str] = field(default_factory=list)
    """These three are tokens, and the rest are ids."""
    acceptances: list[str] = field(default_factory=list)
    applies: list[str] = field(default_factory=list)
    dreams: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Mix:
    """How often an agent does each thing, and how long it rests after."""

    read: float
    search: float
    write: float
    propose: float
    report: float
    long_sessions: float
    """The share that take a dream several batches."""
    topics: int
    """In each store. Agents with the same topic write to the same files, and so collide."""
    rest: float


class Agent:
    def __init__(self, client: Client, store: str, done: Acknowledged, mix: Mix, seed: str) -> None:
        self.client, self.store, self.done, self.mix, self.random = client, store, done, mix, random.Random(seed)
        self.pages = {"written": 0, "reviewed": 0}
        self.topic = self.random.randrange(mix.topics)

    def step(self) -> float:
        actions = (self.read, self.search, self.write, self.propose, self.report)
        (action,) = self.random.choices(actions, [getattr(self.mix, action.__name__) for action in actions])
        action(f"t{self.random.getrandbits(48):012x}")
        return self.random.uniform(0, 2 * self.mix.rest)

    def read(self, token: str) -> None:
        self._pair("written")

    def search(self, token: str) -> None:
        self.client.api("search", "/api/search", store_id=self.store, q=self.random.choice(self.done.writes or [token]))

    def write(self, token: str) -> None:
        self.client.api("write", "/api/commits", {"store_id": self.store, "changes": self._adding("written", token)})
        self.done.writes.append(token)

    def propose(self, token: str) -> None:
        about = {"store_id": self.store, "title": f"Add {token}", "reason": "For the drill."}
        self.client.api("propose", "/api/proposals", about | {"changes": self._adding("reviewed", token)})
        self.done.proposals.append(token)

    def report(self, token: str) -> None:
        filler = _FILLER if self.random.random() < self.mix.long_sessions else []
        messages = [*filler, {"role": "user", "content": f"lesson {token}"}]
        self.client.api("report", "/api/sessions", {"store_id": self.store, "title": token, "messages": messages})
        self.done.sessions.append(token)

    def _pair(self, folder: str) -> dict[str, str]:
        prefix = f"/{folder}/{self.topic}-{self.pages[folder]}/"
        files = self.client.api("read", "/api/files", store_id=self.store, prefix=prefix, content="true")["files"]
        texts = {f"{prefix}{side}.md": "" for side in SIDES} | {file["path"]: file["content"] for file in files}
        if all(text.count("\n") < _LINES_PER_FILE for text in texts.values()):
            return texts
        self.pages[folder] += 1
        return self._pair(folder)

    def _adding(self, folder: str, token: str) -> list[dict[str, Any]]:
        return [
            {
                "path": path,
                "base_sha256": hashlib.sha256(text.encode()).hexdigest() if text else None,
                "content": f"{text}- {token}\n",
            }
            for path, text in self._pair(folder).items()
        ]


class Reviewer:
    """Uses the pages, as a person does. `keys` has one for each of its stores, to list what is waiting."""

    def __init__(self, client: Client, keys: dict[str, str], done: Acknowledged, seed: str) -> None:
        self.client, self.keys, self.done, self.random = client, keys, done, random.Random(seed)

    def sign_in(self) -> None:
        form = {"username": REVIEWER, "login": REVIEWER, "password": PASSWORD}
        self.client.page("sign in", "/accounts/login/")
        if not self.client.page("sign in", "/accounts/login/", form).location:
            raise RuntimeError("The reviewer could not sign in.")

    def step(self) -> float:
        store, self.client.key = self.random.choice(list(self.keys.items()))
        for proposal in self.client.api("list", "/api/proposals", store_id=store, limit=5)["proposals"]:
            self._decide(store, proposal)
        self._apply(store)
        if self.random.random() < 0.2:
            dream = self.dream(store)
            if self.random.random() < 0.1:
                self.client.page("cancel a dream", f"/stores/{store}/dreams/{dream}/", {})
        return self.random.uniform(0, 0.4)

    def _decide(self, store: str, proposal: dict[str, Any]) -> None:
        # The local engine's own ideas would move the tokens about.
        verdict = "accept" if proposal["title"].startswith(("Add t", "Lesson t")) else "reject"
        path = f"/stores/{store}/review/{proposal['id']}/"
        if shown := self.client.page("review page", path).field("shown"):
            self.client.page("decide", path, {"shown": shown, "verdict": verdict})
            self.done.acceptances += [proposal["id"]] * (verdict == "accept")

    def _apply(self, store: str) -> None:
        path = f"/stores/{store}/apply/"
        if previewed := self.client.page("preview", path).field("previewed"):
            # Twice: a double click, or a second try after no answer.
            for what in ("apply", "apply again"):
                with suppress(Failed):
                    location = self.client.page(what, path, {"previewed": previewed}).location
                    self.done.applies += [location.split("/")[-2]] * ("/history/" in location)

    def dream(self, store: str) -> str:
        dream = self.client.page("start a dream", f"/stores/{store}/dreams/", {}).location.split("/")[-2]
        self.done.dreams.append(dream)
        return dream


class Traffic:
    def __init__(self, ports: list[int], seats: Sequence[tuple[str, str]], mix: Mix, reviewers: int, seed: int) -> None:
        self.tally, self.done, self.keys = Tally(), Acknowledged(), dict(seats)
        self.clients: list[Client] = []

        def client(key: str = "") -> Client:
            at = len(self.clients) // len(self.keys) % len(ports)
            self.clients.append(Client(ports[at:] + ports[:at], self.tally, key))
            return self.clients[-1]

        self.agents = [Agent(client(key), store, self.done, mix, f"{seed} {n}") for n, (store, key) in enumerate(seats)]
        self.reviewers = [Reviewer(client(), self.keys, self.done, f"{seed} r{n}") for n in range(reviewers)]
        self.reviewers[0].sign_in()
        for reviewer in self.reviewers[1:]:
            reviewer.client.cookies.update(self.reviewers[0].client.cookies)

    @contextmanager
    def flowing(self) -> Iterator[None]:
        def repeat(step: Callable[[], float]) -> None:
            rest = 0.0
            while not over.wait(rest):
                try:
                    rest = step()
                except Failed as failure:
                    rest = 0.1 if failure.status in (NO_ANSWER, 503) else 0
                except Exception as error:
                    self.tally.odd[repr(error)] += 1

        over = threading.Event()
        threads = [
            threading.Thread(target=repeat, args=[each.step], daemon=True) for each in self.agents + self.reviewers
        ]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            over.set()
        for thread in threads:
            thread.join()
        for client in self.clients:
            client.connection.close()
