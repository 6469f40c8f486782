"""`/mcp` as plain HTTP."""

import http.client
import json
import subprocess
import sys

import httpx2
import pytest

LIMIT = 32 * 2**20
CALL = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "list_stores"}}


@pytest.fixture(scope="module")
def headers(shared_installation):
    return {"x-api-key": shared_installation.add_key("anyone"), "content-type": "application/json"}


def post(server, headers, body, path="/mcp"):
    return httpx2.post(server.url + path, headers=headers, content=body, timeout=60)


@pytest.mark.parametrize("path", ["/mcp", "/mcp/", "/mcp?from=a+client"])
def test_it_answers_under_any_host_name_and_to_a_chunked_body(server, headers, path):
    answer = post(server, headers | {"host": "memory.example"}, iter([json.dumps(CALL).encode()]), path)
    assert answer.json()["result"]["structuredContent"] == {"stores": []}


def test_a_missing_unknown_or_revoked_key_is_a_401(server, headers, shared_installation):
    made = shared_installation.run("key", "add", "leaver")
    assert post(server, headers | {"x-api-key": made["key"]}, json.dumps(CALL)).status_code == 200
    shared_installation.run("key", "revoke", made["id"])
    for key, why in (("", "Send a key"), ("mrk_unknown", "not known"), (made["key"], "revoked")):
        answer = post(server, headers | {"x-api-key": key}, json.dumps(CALL))
        assert (answer.status_code, answer.headers["www-authenticate"]) == (401, "Bearer")
        assert why in answer.json()["error"]["message"]


@pytest.mark.parametrize(
    ("body", "why"),
    [
        (b"", "not valid JSON"),
        (b'{"a": ', "not valid JSON"),
        (b'{"a": "\xff"}', "not valid JSON"),
        (b'{"a": "\\ud800 alone"}', "not valid JSON"),
        (b"[]", "one JSON-RPC message"),
        (b"{}", ""),
        pytest.param(b"[" * 100_000, "nested", id="deep"),
    ],
)
def test_a_malformed_body_is_a_400(server, headers, body, why):
    answer = post(server, headers, body)
    assert answer.status_code == 400
    assert why in answer.json()["error"]["message"]


def test_an_oversized_body_is_refused_by_its_declared_length_or_as_it_arrives(server, headers):
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=60)
    connection.request("POST", "/mcp", headers=headers | {"content-length": str(LIMIT + 1)})
    assert connection.getresponse().status == 413
    connection.close()
    assert post(server, headers, iter([b" " * (LIMIT + 1)])).status_code == 413


def test_no_stream_can_hold_a_request_thread(server, headers):
    assert httpx2.get(f"{server.url}/mcp", headers=headers).status_code == 405
    version, method = "2026-07-28", "subscriptions/listen"
    meta = {"io.modelcontextprotocol/protocolVersion": version, "io.modelcontextprotocol/clientCapabilities": {}}
    listen = CALL | {"method": method, "params": {"_meta": meta, "notifications": {"toolsListChanged": True}}}
    answer = post(server, headers | {"mcp-protocol-version": version, "mcp-method": method}, json.dumps(listen))
    assert answer.json()["error"]["message"] == "Method not found"


def test_the_server_starts_without_importing_mcp(shared_installation):
    check = "import sys, memoryreview.wsgi; sys.exit('mcp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], env=shared_installation.env).returncode == 0
