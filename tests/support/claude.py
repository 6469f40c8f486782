"""A stand-in for the Messages API on loopback, for the real SDK to talk to."""

import json
import re
import threading
from collections import defaultdict, deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

USAGE = {"input_tokens": 100, "output_tokens": 20, "cache_creation_input_tokens": 5, "cache_read_input_tokens": 7}
QUIET = {
    "Gathered": {"observations": []},
    "Consolidated": {"proposals": []},
    "Grade": {"failures": [], "summary": "Sound.", "verdict": "satisfied"},
}


@dataclass
class Stop:
    """A 200 that ends for this reason. With "error" or "hang up", the stream breaks off instead."""

    reason: str
    text: str = '{"observations": [{"top'


@dataclass
class Request:
    step: str
    body: dict

    @property
    def text(self):
        return "\n\n".join(block["text"] for block in self.body["messages"][0]["content"])

    def rows(self, tag):
        return [json.loads(line) for line in re.search(f"<{tag}>\n(.*?)</{tag}>", self.text, re.DOTALL)[1].splitlines()]


class MockClaude(ThreadingHTTPServer):
    """`script` holds each step's next replies: an answer, a Stop, an HTTP status, or a function of the request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.requests = defaultdict(deque), []

    def will(self, step, *replies):
        self.script[step] += replies

    def asked(self, step):
        return [request for request in self.requests if request.step == step]

    def handle_error(self, request, client_address):
        """A client that was killed or cancelled hangs up."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(body["output_config"]["format"]["schema"]["title"], body)
        self.server.requests.append(request)
        script = self.server.script[request.step]
        reply = script.popleft() if script else QUIET[request.step]
        reply = reply(request) if callable(reply) else reply
        self.send_response(reply if isinstance(reply, int) else 200)
        self.send_header("retry-after-ms", "1")
        self.send_header("Content-Type", "application/json" if isinstance(reply, int) else "text/event-stream")
        self.end_headers()
        if isinstance(reply, int):
            self.wfile.write(
                json.dumps({"type": "error", "error": {"type": "api_error", "message": f"No {reply}"}}).encode()
            )
        else:
            for event in _events(reply if isinstance(reply, Stop) else Stop("end_turn", json.dumps(reply)), body):
                self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


def _events(stop, body):
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": body["model"], "content": []}
    yield {"type": "message_start", "message": {**message, "usage": {**USAGE, "output_tokens": 1}}}
    yield {
        "type": "content_block_start",
        "index": 0,
        "content_block": {"type": "thinking", "thinking": "", "signature": ""},
    }
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "content_block_start", "index": 1, "content_block": {"type": "text", "text": ""}}
    yield {"type": "content_block_delta", "index": 1, "delta": {"type": "text_delta", "text": stop.text}}
    if stop.reason == "error":
        yield {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    elif stop.reason != "hang up":
        yield {"type": "content_block_stop", "index": 1}
        yield {"type": "message_delta", "delta": {"stop_reason": stop.reason}, "usage": USAGE}
        yield {"type": "message_stop"}


@pytest.fixture
def claude(settings, monkeypatch):
    with MockClaude() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings.ANTHROPIC_API_KEY, settings.ANTHROPIC_BASE_URL = "dummy-key", server.url
        server.env = {"ANTHROPIC_API_KEY": "dummy-key", "ANTHROPIC_BASE_URL": server.url}
        monkeypatch.setattr("memoryreview.dreams.claude.client._PAUSE_SECONDS", 0)
        yield server
        server.shutdown()
