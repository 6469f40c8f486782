"""A stand-in for Claude on loopback, which turns each lesson in a session into one proposal."""

import re
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from tests.support.claude import QUIET, MockClaude, Request

_LESSON = re.compile(r"lesson (\w+)$")
_THINKING_SECONDS = 0.1


class _Always:
    """A script that never runs out."""

    def __init__(self, reply: Callable[[Request], object]) -> None:
        self.popleft = lambda: reply


class Model(MockClaude):
    """Each worker has its own, which shows who is asking."""

    def __init__(self) -> None:
        super().__init__()
        self.requests = deque(maxlen=0)
        self.script = {step: _Always(self._reply) for step in QUIET}
        self.when_asked: Callable[[], object] = lambda: None
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def _reply(self, request: Request) -> object:
        self.when_asked()
        if request.step == "Grade":
            return QUIET["Grade"]
        time.sleep(_THINKING_SECONDS)
        if request.step == "Gathered":
            said = [row for row in request.rows("conversations") if not row.get("seen")]
            return {"observations": [_noted(row) for row in said if _LESSON.search(row.get("text", ""))]}
        return {"proposals": [_proposal(row["quotes"][0]) for row in request.rows("observations")]}


def _noted(row: dict[str, str]) -> dict[str, Any]:
    quotes = [{"source": row["at"], "quote": row["text"]}]
    return {"topic": "lessons", "what": row["text"], "keywords": [], "stands_alone": True, "quotes": quotes}


def _proposal(cited: dict[str, str]) -> dict[str, Any]:
    token = cited["quote"].split()[-1]
    # No two are alike, so that the queue's refusal of twins cannot hide work that was done twice.
    unique = secrets.token_hex(4)
    return {
        "kind": "new_fact",
        "title": f"Lesson {token}",
        "reason": "It was said.",
        "question": "",
        "edits": [{"path": f"/lessons/{unique}.md", "action": "create", "old_text": "", "new_text": f"- {token}\n"}],
        "evidence": [{"source": cited["source"], "quote": cited["quote"]}],
        "keeps": [],
    }
