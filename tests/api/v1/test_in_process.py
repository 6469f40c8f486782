"""What a running server cannot show: its queries, and a dream that no worker has taken yet."""

from datetime import timedelta
from io import BytesIO

import pytest
from django.utils import timezone

from memoryreview.dreams.control import start_dream
from memoryreview.redaction.versions import redact_version
from memoryreview.stores.models import Store
from memoryreview.worker.running import run_job
from tests.support.cast import converse, put


@pytest.fixture
def http(agent):
    return agent("", is_admin=True)


@pytest.fixture
def store_url(admin):
    return f"/v1/memory_stores/{admin.store.id}"


@pytest.fixture
def dream(admin, http):
    inputs = [
        {"type": "memory_store", "memory_store_id": admin.store.id},
        {"type": "sessions", "session_ids": [converse(admin, ("user", "hello")).id]},
    ]
    return http.post("/v1/dreams", {"inputs": inputs, "model": "any"}, "application/json").json()["id"]


def test_the_busiest_calls_make_few_queries(admin, agent, store_url, django_assert_num_queries):
    memory_id = put(admin, {f"/{n % 10}/{n}.md": "text" for n in range(50)}).versions[0].memory_id
    http, files = agent("read,write"), f"{store_url}/memories"
    http.get(files)  # The first use of a key is recorded.
    for count, url, body in (
        (5, f"{files}/{memory_id}", None),
        (5, f"{files}?view=full", None),
        (6, f"{files}?depth=1", None),
        (5, f"{store_url}/memory_versions", None),
        (16, files, {"path": "/new.md", "content": "new"}),
        (16, f"{files}/{memory_id}", {"content": "new"}),
    ):
        with django_assert_num_queries(count):
            assert (http.post(url, body, "application/json") if body else http.get(url)).status_code == 200


def test_a_person_is_a_user_and_the_command_line_is_only_named(admin, owner, http, store_url):
    put(admin, {"/a.md": "one"})
    put(owner, {"/a.md": "two"})
    person, operator = http.get(f"{store_url}/memory_versions").json()["data"]
    assert person["created_by"] == {"type": "user_actor", "user_id": owner.actor.id}
    assert (operator["created_by"], operator["created_by_name"]) == (None, "command line (system user)")


def test_a_pending_dream_can_be_canceled_twice_and_only_then_archived(http, dream):
    def post(action):
        return http.post(f"/v1/dreams/{dream}/{action}", "{}", "application/json")

    assert post("archive").status_code == 400
    canceled = post("cancel").json()
    assert (canceled["status"], canceled["error"], canceled["outputs"]) == ("canceled", None, [])
    assert canceled["ended_at"]
    assert post("cancel").json() == canceled
    assert post("archive").json()["archived_at"]


@pytest.mark.parametrize(("method", "action"), [("POST", "/archive"), ("DELETE", "")])
def test_a_dream_fails_if_its_store_goes_while_it_waits(http, dream, store_url, method, action):
    assert http.generic(method, store_url + action, "{}").status_code == 200
    run_job(dream)
    failed = http.get(f"/v1/dreams/{dream}").json()
    assert (failed["status"], failed["error"]["type"]) == ("failed", "input_memory_store_unavailable")


def test_a_dream_started_from_the_pages_is_listed_too(admin, http):
    started = start_dream(admin)
    (listed,) = http.get("/v1/dreams").json()["data"]
    assert (listed["id"], listed["model"]["id"], listed["inputs"][1]["session_ids"]) == (started.id, "local", [])


def test_a_file_whose_past_is_redacted_during_paging_is_not_skipped(admin, http, store_url):
    *_, old = put(admin, {"/a.md": "", "/b.md": "secret"}).versions
    page = http.get(f"{store_url}/memories?limit=1").json()["next_page"]
    put(admin, {"/b.md": "clean"})
    redact_version(admin, old.id)
    assert [file["path"] for file in http.get(f"{store_url}/memories", {"page": page}).json()["data"]] == ["/b.md"]


def test_versions_are_found_by_time_though_the_clock_was_set_back(admin, http, store_url, monkeypatch):
    start = timezone.now() - timedelta(days=9)
    Store.objects.update(created_at=start)
    with monkeypatch.context() as clock:
        for minutes in (0, 1000, 990, 1010, 2000):
            clock.setattr(timezone, "now", lambda minutes=minutes: start + timedelta(minutes=minutes))
            put(admin, {f"/{minutes}": ""})

    def found(**minutes):
        bounds = {f"created_at[{name}]": start + timedelta(minutes=count) for name, count in minutes.items()}
        listed = http.get(f"{store_url}/memory_versions", {name: at.isoformat() for name, at in bounds.items()})
        return [int(version["path"][1:]) for version in listed.json()["data"]]

    assert (found(gte=995), found(lte=995), found(gte=990, lte=1000)) == ([2000, 1010, 1000], [990, 0], [990, 1000])
    assert (found(lte=-100), found(gte=10**6), len(found(gte=-(10**9), lte=10**9))) == ([], [], 5)


def test_a_body_of_undeclared_length_over_http_2_is_read(admin, http, store_url):
    url = f"{store_url}/memories/{put(admin, {'/a.md': 'old'}).versions[0].memory_id}?view=full"
    streamed = {"SERVER_PROTOCOL": "HTTP/2", "wsgi.input": BytesIO(b'{"content": "new"}')}
    assert http.generic("POST", url, **streamed).json()["content"] == "new"
