import base64
from datetime import UTC, datetime

import msgspec
import pytest

from tests.api.v1.sdk import Store, ids, refusal


@pytest.fixture
def stores(client):
    return client.beta.memory_stores


def test_a_store_is_created_read_and_changed_by_merging(stores):
    made = stores.create(name="notes", metadata={"a": "1", "b": "2"})
    assert (made.id[:9], made.description, made.archived_at, made.updated_at) == (
        "memstore_",
        "",
        None,
        made.created_at,
    )
    assert stores.retrieve(made.id) == made
    changed = stores.update(made.id, name="renamed", description="About", metadata={"a": None, "c": "3"})
    assert (changed.name, changed.description, changed.metadata) == ("renamed", "About", {"b": "2", "c": "3"})
    assert changed.updated_at > made.updated_at
    stores.memories.create(made.id, path="/a.md", content="")
    assert stores.update(made.id, name=None, description=None, metadata=None) == changed
    assert stores.update(made.id, description="").description == ""


def test_the_limits_on_a_store(stores):
    full = {f"{n:064}": "v" * 512 for n in range(16)}
    made = stores.create(name="é" * 255, description="d" * 1024, metadata=full)
    for bad in (
        *({"name": name} for name in ("", "n" * 256, "a\nb", 7)),
        {"description": "d" * 1025},
        *(
            {"metadata": pairs}
            for pairs in (full | {"more": ""}, {"": "v"}, {"k" * 65: ""}, {"k": "v" * 513}, {"k": 1})
        ),
    ):
        assert refusal(400, stores.create, **{"name": "n"} | bad)["type"] == "invalid_request_error"
        refusal(400, stores.update, made.id, **bad)
    refusal(400, stores.update, made.id, metadata={"more": ""})
    assert len(stores.update(made.id, metadata={"more": "", "0" * 64: None}).metadata) == 16


def test_stores_are_listed_newest_first_within_inclusive_bounds(stores):
    a, b, c = (stores.create(name="same") for _ in range(3))
    first = stores.list(created_at_gte=a.created_at, limit=2)
    assert first.next_page.startswith("page_")
    later = stores.create(name="same")
    assert ids(first) == ids([c, b, a])
    assert ids(stores.list(created_at_gte=b.created_at, created_at_lte=b.created_at)) == [b.id]
    stores.archive(b.id)
    assert ids(stores.list(created_at_gte=a.created_at)) == ids([later, c, a])
    assert ids(stores.list(created_at_gte=a.created_at, include_archived=True, limit=1)) == ids([later, c, b, a])


def test_an_archived_store_can_be_read_and_erased_but_not_written(stores, store):
    (memory,) = store.put("/a.md")
    archived = stores.archive(store.id)
    assert archived.archived_at == archived.updated_at
    assert stores.archive(store.id) == stores.retrieve(store.id) == archived
    refusal(400, stores.update, store.id, name="new")
    refusal(400, store.put, "/b.md")
    refusal(400, store.update, memory.id, path="/b.md")
    assert store.texts() == {"/a.md": "text"}
    store.delete(memory.id)
    assert store.redact(memory.memory_version_id).redacted_at
    assert stores.delete(store.id).type == "memory_store_deleted"


def test_deletion_and_redaction_leave_no_text_on_disk_and_the_chains_valid(client, stores, store, shared_installation):
    doomed = Store(client, stores.create(name="quokkaname", description="quokkaabout").id)
    (memory,) = doomed.put("/quokkapath.md", content="quokkafirst")
    doomed.update(memory.id, content="quokkasecond")
    assert stores.delete(doomed.id).id == doomed.id
    for call in (stores.retrieve, stores.delete, stores.archive, stores.memories.list, stores.memory_versions.list):
        assert refusal(404, call, doomed.id)["type"] == "not_found_error"
    assert doomed.id not in ids(stores.list(include_archived=True))
    (leak,) = store.put("/leak.md", content="quokkasecret")
    store.update(leak.id, content="gone")
    store.redact(leak.memory_version_id)
    assert shared_installation.run("verify")["ok"]
    assert not [file for file in shared_installation.home.glob("*.sqlite3*") if b"quokka" in file.read_bytes()]


def test_headers_and_methods(stores, store, http):
    url = f"/v1/memory_stores/{store.id}"
    older = http.get(url, params={"beta": "true"}, headers={"anthropic-beta": "managed-agents-2026-04-01"})
    assert (older.status_code, older.headers["request-id"][:4]) == (200, "req_")
    refusal(400, stores.retrieve, store.id, betas=["managed-agents-2026-04-01"])
    assert http.get(url, headers={"x-api-key": "wrong"}).json()["error"]["type"] == "authentication_error"
    wrong = http.patch(url)
    assert (wrong.status_code, wrong.headers["allow"], wrong.json()["type"]) == (405, "GET, POST, DELETE", "error")


def cursor(value):
    return "page_" + base64.urlsafe_b64encode(msgspec.msgpack.encode(value)).decode()


@pytest.mark.parametrize(
    "route", ["memory_stores", "memory_stores/{}/memories", "memory_stores/{}/memory_versions", "dreams"]
)
def test_a_bad_limit_or_cursor_is_refused(route, store, http):
    forged = ("/\0", 2**63, [datetime.now(UTC), "\0"], ["0001-01-01T00:00:00+09:00", "a"], {})
    pages = ("nonsense", "page_", "page_a", "page_é", "page_gICA", *map(cursor, forged))
    for params in (*({"limit": limit} for limit in (0, 101, "x")), *({"page": page} for page in pages)):
        assert http.get("/v1/" + route.format(store.id), params=params).status_code == 400, params


def test_a_bad_time_or_body_is_refused(store, http):
    for time in ("yesterday", "0001-01-01T00:00:00+09:00"):
        assert http.get("/v1/memory_stores", params={"created_at[gte]": time}).status_code == 400
    (memory,) = store.put("/a.md")
    files = f"/v1/memory_stores/{store.id}/memories"
    halves = ('{"\\ud800": 1}', '{"name": "\\ud800"}', '{"path": "/b", "content": "\\ud800"}', '{"path": "/\\ud800"}')
    nested = ('{"precondition": {"type": "\\ud800"}}', '{"inputs": [{"type": "\\ud800"}]}', '{"precondtion": {}}')
    for url in ("/v1/memory_stores", "/v1/dreams", files, f"{files}/{memory.id}"):
        for body in ("[]", "null", "{", *halves, *nested):
            assert http.post(url, content=body).status_code == 400, (url, body)
