"""An agent and a person, each on one open connection. `http.client` adds the least of its own to a sample."""

import hashlib
import http.client
import json
import re
from http.cookies import SimpleCookie
from typing import Any
from urllib.parse import urlencode

from benchmarks.scratch import PASSWORD

MCP_VERSION = "2025-11-25"


class Refused(Exception):
    def __init__(self, address: str, status: int, body: bytes) -> None:
        super().__init__(f"{address} answered {status}: {body[:300]!r}")
        self.status = status


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


class _Client:
    def __init__(self, port: int, headers: dict[str, str]) -> None:
        self.port, self.headers = port, headers
        self.connection = http.client.HTTPConnection("127.0.0.1", port)

    def send(self, method: str, address: str, body: bytes | None = None) -> bytes:
        try:
            self.connection.request(method, address, body, self.headers)
            self.response = self.connection.getresponse()
        except ConnectionError:  # The server closes a connection that has been idle for long.
            self.connection.close()
            self.connection.request(method, address, body, self.headers)
            self.response = self.connection.getresponse()
        answer = self.response.read()
        if self.response.status >= 400:
            raise Refused(address, self.response.status, answer)
        return answer


class Agent(_Client):
    def __init__(self, port: int, key: str, store_id: str) -> None:
        headers = {"content-type": "application/json", "accept": "application/json, text/event-stream"}
        super().__init__(port, {"x-api-key": key, "mcp-protocol-version": MCP_VERSION, **headers})
        self.key, self.store_id, self.v1 = key, store_id, f"/v1/memory_stores/{store_id}"

    def get(self, address: str, **query: object) -> Any:
        return json.loads(self.send("GET", f"{address}?{urlencode(query)}" if query else address))

    def post(self, address: str, /, **body: object) -> Any:
        return json.loads(self.send("POST", address, json.dumps(body).encode()))

    def api(self, route: str, **query: object) -> Any:
        return self.get(f"/api/{route}", store_id=self.store_id, **query)

    def tool(self, name: str, /, **arguments: object) -> Any:
        params = {"name": name, "arguments": arguments}
        result = self.post("/mcp", jsonrpc="2.0", id=1, method="tools/call", params=params)["result"]
        if result.get("isError"):
            raise RuntimeError(result)
        return result["structuredContent"]

    def propose(self, path: str, before: str | None, after: str) -> str:
        changes = [{"path": path, "base_sha256": before and sha256(before), "content": after}]
        body = {"store_id": self.store_id, "title": f"Update {path}", "reason": "It changed.", "changes": changes}
        return self.post("/api/proposals", **body)["id"]

    def memory_ids(self) -> dict[str, str]:
        ids, page = {}, ""
        while page is not None:
            listed = self.get(f"{self.v1}/memories", limit=100, page=page)
            ids |= {memory["path"]: memory["id"] for memory in listed["data"]}
            page = listed["next_page"]
        return ids


class Person(_Client):
    """Signed in as the admin. Redirects are not followed."""

    def __init__(self, port: int, store_id: str) -> None:
        super().__init__(port, {"content-type": "application/x-www-form-urlencoded"})
        self.root, self.cookies = f"/stores/{store_id}", SimpleCookie()
        self.page("/accounts/login/")
        self._keep_cookies()
        self.submit("/accounts/login/", username="owner", password=PASSWORD)
        self._keep_cookies()

    def _keep_cookies(self) -> None:
        for header in self.response.headers.get_all("set-cookie", []):
            self.cookies.load(header)
        self.headers["cookie"] = "; ".join(f"{name}={cookie.value}" for name, cookie in self.cookies.items())
        self.headers["x-csrftoken"] = self.cookies["csrftoken"].value

    def page(self, address: str) -> bytes:
        return self.send("GET", address)

    def submit(self, address: str, **form: str) -> str:
        """Returns where it leads."""
        self.send("POST", address, urlencode(form).encode())
        return self.response.headers["location"]

    def field(self, address: str, name: str) -> str:
        return re.findall(rf'name="{name}" value="([^"]*)"', self.page(address).decode())[0]

    def shown(self, proposal_id: str) -> str:
        return self.field(f"{self.root}/review/{proposal_id}/", "shown")

    def accept(self, proposal_id: str, shown: str) -> None:
        self.submit(f"{self.root}/review/{proposal_id}/", verdict="accept", shown=shown)

    def preview(self) -> str:
        return self.field(f"{self.root}/apply/", "previewed")

    def apply(self, previewed: str) -> None:
        assert "/history/" in self.submit(f"{self.root}/apply/", previewed=previewed)
