import json
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from anthropic import Anthropic

from memoryreview.memory_tool import MemoryTool
from tests.mcp.served import key, server, store

__all__ = ["key", "server", "store"]


class ScriptedModel(BaseHTTPRequestHandler):
    """The Messages API. It gives its server's `commands` one by one, and keeps their `results` there."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        commands, results = self.server.commands, self.server.results
        if isinstance(latest := request["messages"][-1]["content"], list):
            results += [block for block in latest if block["type"] == "tool_result"]
        if len(results) < len(commands):
            use = {"type": "tool_use", "id": f"toolu_{len(results)}", "name": "memory", "input": commands[len(results)]}
            reply = {"content": [use], "stop_reason": "tool_use"}
        else:
            reply = {"content": [{"type": "text", "text": "Done."}], "stop_reason": "end_turn"}
        reply |= {"id": "msg_1", "type": "message", "role": "assistant", "model": request["model"]}
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply | {"usage": {"input_tokens": 1, "output_tokens": 1}}).encode())


@pytest.fixture(scope="module")
def run():
    """Gives commands to a tool through the SDK's runner, and returns what the model was told."""
    with HTTPServer(("127.0.0.1", 0), ScriptedModel) as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        with Anthropic(api_key="dummy", base_url=f"http://127.0.0.1:{model.server_port}") as client:

            def through_runner(tool, *commands):
                model.commands, model.results = commands, []
                ask = {"model": "mock", "max_tokens": 99, "messages": [{"role": "user", "content": "Go on."}]}
                client.beta.messages.tool_runner(tools=[tool], **ask).until_done()
                return ["Error: " * result.get("is_error", False) + result["content"] for result in model.results]

            yield through_runner
        model.shutdown()


@pytest.fixture
def memory(server, store):
    with ExitStack() as closing:
        yield lambda key, folder="/", store=store: closing.enter_context(MemoryTool(server.url, key, store, folder))
