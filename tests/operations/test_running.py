"""One real server with two web processes on PostgreSQL, behind a public URL: outages, rates, metrics and logs."""

import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import httpx
import psycopg
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.services import free_port, wait_for

PUBLIC = "https://memory.example"
METRICS_KEY = "for the monitor only"
RATE = 20
PRIVATE = "marzipan"


@pytest.fixture(scope="module")
def world(install):
    settings = {"URL": PUBLIC, "METRICS_KEY": METRICS_KEY, "RATE_PER_KEY": str(RATE)}
    installation = install("postgresql", **{f"MEMORYREVIEW_{name}": value for name, value in settings.items()})
    keys = {"admin": installation.add_key("admin", "--admin"), "busy": installation.add_key("busy")}
    server = installation.serve("--processes=2", "--no-worker")
    # Each request has a new connection, so that both processes get some.
    with httpx.Client(base_url=server.url, timeout=60, limits=httpx.Limits(max_keepalive_connections=0)) as client:
        client.headers["x-api-key"] = keys["admin"]
        store = client.post("/v1/memory_stores", json={"name": PRIVATE}).json()["id"]
        yield SimpleNamespace(installation=installation, server=server, client=client, keys=keys, store=store)


def call_tool(client, name, headers=None, **arguments):
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
    return client.post("/mcp", json=message, headers=headers)


def reads(world):
    signed_in = {"cookie": f"memoryreview_session={'a' * 32}"}
    client = world.client
    answers = [client.get("/v1/memory_stores"), client.get("/api/stores"), call_tool(client, "list_stores")]
    return [*answers, client.get("/accounts/login/", headers=signed_in), client.get("/healthz"), client.get("/readyz")]


def writes(world, name):
    client, note = world.client, {"content": f"{PRIVATE}\n"}
    change = note | {"path": f"/{PRIVATE}/{name}-2.md", "base_sha256": None}
    return [
        client.post(f"/v1/memory_stores/{world.store}/memories", json=note | {"path": f"/{PRIVATE}/{name}-1.md"}),
        client.post("/api/commits", json={"store_id": world.store, "changes": [change]}),
        call_tool(client, "write_memory", path=f"/{PRIVATE}/{name}-3.md", **note),
    ]


def database_of(world):
    return world.installation.env["DATABASE_URL"].rpartition("/")[2]


def manage(world, *statement):
    server = world.installation.env["DATABASE_URL"].rpartition("/")[0]
    with psycopg.connect(f"{server}/postgres", autocommit=True) as postgres:
        postgres.execute(*statement)


def cut_connections(world):
    manage(
        world, "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = %s", [database_of(world)]
    )


@contextmanager
def altered(world, change, undo):
    """Changes the database's settings, and cuts the server's connections."""
    name = database_of(world)
    manage(world, f'ALTER DATABASE "{name}" {change}')
    cut_connections(world)
    try:
        yield
    finally:
        manage(world, f'ALTER DATABASE "{name}" {undo}')


def metrics(world):
    text = world.client.get("/metrics", headers={"x-api-key": "", "authorization": f"Bearer {METRICS_KEY}"}).text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    return {
        (sample.name.removeprefix("memoryreview_"), *sorted(sample.labels.values())): sample.value for sample in samples
    }


def test_every_door_answers_503_while_the_database_is_away_and_then_recovers(world):
    assert {answer.status_code for answer in reads(world)} == {200}
    with ThreadPoolExecutor(8) as pool:  # So that many of the server's threads hold a connection when it is cut.
        list(pool.map(world.client.get, ["/healthz"] * 64))
    with altered(world, "ALLOW_CONNECTIONS false", "ALLOW_CONNECTIONS true"):
        assert {world.client.get("/healthz").status_code for _ in range(16)} == {503}
        answers = v1, api, mcp, page, _, ready = reads(world)
        assert metrics(world)["database_up",] == 0
    assert {(answer.status_code, answer.headers["retry-after"]) for answer in answers} == {(503, "2")}
    assert v1.json()["error"] == api.json()["error"] == {"type": "api_error", "message": mcp.json()["error"]["message"]}
    assert "The database cannot be used just now" in page.text
    assert ready.json() == {"ready": False, "checks": {"database": "unavailable", "worker": "unknown", "disk": "ok"}}
    assert {answer.status_code for answer in reads(world)} == {200}
    log = world.server.log.read_text()
    assert ("Traceback" in log, "django.request" in log, "until this passes" in log) == (False, False, True)


def test_a_database_that_only_reads_answers_reads_and_refuses_writes_until_it_writes_again(world, request):
    # A connection that has only read stays read-only, and would give the next test a 503.
    request.addfinalizer(lambda: cut_connections(world))
    never_used = {"x-api-key": world.installation.add_key("newcomer")}
    with altered(world, "SET default_transaction_read_only = on", "RESET ALL"):
        assert world.client.get("/api/stores", headers=never_used).status_code == 200
        assert {answer.status_code for answer in reads(world)} == {200}
        assert [answer.status_code for answer in writes(world, "refused")] == [503] * 3
    assert wait_for(lambda: all(answer.is_success for answer in writes(world, time.time_ns())), "writes")


def test_a_key_over_its_rate_gets_429_at_every_door_from_both_processes_together(world):
    client, busy = world.client, {"x-api-key": world.keys["busy"]}
    doors = [
        lambda: client.get("/v1/memory_stores", headers=busy),
        lambda: client.get("/api/stores", headers=busy),
        lambda: call_tool(client, "list_stores", busy),
    ]
    before, began = metrics(world), time.monotonic()
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda door: door(), doors * 4 * RATE))
    assert {answer.status_code for answer in answers} == {200, 429}
    let_through = sum(answer.status_code == 200 for answer in answers)
    assert RATE <= let_through <= RATE * (1 + time.monotonic() - began) + 2
    refused = {answer.url.path: answer for answer in answers if answer.status_code != 200}
    assert {(answer.status_code, answer.headers["retry-after"]) for answer in refused.values()} == {(429, "1")}
    assert {refused[path].json()["error"]["type"] for path in ("/v1/memory_stores", "/api/stores")} == {
        "rate_limit_error"
    }
    assert f"{RATE} requests a second" in refused["/mcp"].json()["error"]["message"]
    assert client.get("/api/stores").status_code == 200
    wait_for(lambda: doors[0]().status_code == 200, "the key to be let in again")

    for after in (metrics(world) for _ in range(4)):
        grown = {name: value - before.get(name, 0) for name, value in after.items()}
        assert grown["requests_total", "200", "mcp"] + grown["requests_total", "429", "mcp"] == 4 * RATE
        assert grown["request_seconds_count", "mcp"] == grown["request_seconds_bucket", "+Inf", "mcp"] == 4 * RATE


def test_metrics_take_their_own_key_or_an_admins_and_that_key_opens_nothing_else(world):
    def status(path, key):
        return world.client.get(path, headers={"x-api-key": key, "host": "10.1.2.3"}).status_code

    keys = ["", "wrong", world.keys["busy"], world.keys["admin"], METRICS_KEY]
    wait_for(lambda: status("/api/stores", world.keys["busy"]) == 200, "the busy key")
    time.sleep(2 / RATE)
    assert [status("/metrics", key) for key in keys] == [401, 401, 403, 200, 200]
    assert (status("/api/stores", METRICS_KEY), status("/readyz", "")) == (401, 200)
    assert (metrics(world)["stores",], metrics(world)["worker_up",]) == (1, 0)


def test_the_images_health_check_tells_a_ready_server_from_none(world):
    dockerfile = (Path(__file__).parents[2] / "Dockerfile").read_text()
    _, option, script = json.loads(re.search(r"HEALTHCHECK .*\n +CMD (.*)", dockerfile)[1])
    ports = (world.server.url.rpartition(":")[2], str(free_port()))
    checks = [subprocess.run([sys.executable, option, script.replace("8000", p)], capture_output=True) for p in ports]
    assert [check.returncode for check in checks] == [0, 1]


def test_the_log_is_json_and_holds_no_text_path_search_key_or_token(world):
    client = world.client
    token = re.search(rf"{PUBLIC}/setup/(\S+)/", world.server.log.read_text())[1]
    start = len(world.server.log.read_text())
    client.get("/api/search", params={"store_id": world.store, "q": PRIVATE})
    client.get(f"/setup/{token}/")
    client.get(f"/stores/{world.store}/files/{PRIVATE}.md")
    client.request(PRIVATE, f"/{PRIVATE}", headers={"host": f"{PRIVATE}.example"})
    with psycopg.connect(world.installation.env["DATABASE_URL"], autocommit=True) as database:
        # PostgreSQL's message for this quotes the whole row.
        database.execute("ALTER TABLE stores_version ADD CONSTRAINT broken CHECK (false) NOT VALID")
        assert [answer.status_code for answer in writes(world, "broken")] == [500, 500, 200]
        database.execute("ALTER TABLE stores_version DROP CONSTRAINT broken")
    log = world.server.log.read_text()[start:]
    assert [secret for secret in (PRIVATE, token, *world.keys.values()) if secret.lower() in log.lower()] == []
    lines = [json.loads(line) for line in log.splitlines()]
    assert [line["error"] for line in lines if "traceback" in line] == ["IntegrityError 23514"] * 3
    search, setup, *_ = lines
    assert (search["route"], search["status"], search["key_id"][:7]) == ("/api/search", 200, "apikey_")
    assert setup["route"] == "/setup/<token>/"
