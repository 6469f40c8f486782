import asyncio
import hashlib
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import anthropic
import pytest
from anthropic.lib.tools._memories import SessionMemoryStores

from tests.api.v1.sdk import STALE, Store, expecting, ids, refusal


def test_content_is_kept_untouched_and_shown_by_view(store):
    text = "\ufeff e\u0301 \r\n\t日本語 "
    made = store.create(path="/Notes/é.md", content=text)
    assert (made.content, made.content_size_bytes) == (None, len(text.encode()))
    assert made.content_sha256 == hashlib.sha256(text.encode()).hexdigest()
    assert store.retrieve(made.id, view="basic") == made == store.list().data[0]
    assert store.retrieve(made.id).content == store.list(view="full").data[0].content == text
    assert store.update(made.id, content="new").content is None
    assert store.update(made.id, path="/moved.md", view="full").content == "new"
    assert store.create(path="/empty.md", content="", view="full").content == ""
    refusal(400, store.retrieve, made.id, view="raw")


def test_the_limits_on_paths_and_content(store):
    memory, *_ = store.put("/" + "a" * 1023, "/b" * 20, "/c", "/C", content="é" * 51_200)
    too_much = ("/" + "é" * 512, "/d" * 21)
    for path in ("", "a", "/", "/a/", "/a//b", "/.", "/a/../b", "/a\n", "/\u200b", "/\u2028", "/e\u0301", *too_much):
        refusal(400, store.put, path)
        refusal(400, store.update, memory.id, path=path)
    for content in ("é" * 51_200 + "a", "\0", 7):
        refusal(400, store.put, "/new", content=content)
        refusal(400, store.update, memory.id, content=content)
    refusal(400, store.put, "/new", content=None)


def test_a_path_conflicts_with_its_equal_its_ancestor_and_its_descendant(store):
    taken, other = store.put("/a/b", "/other")
    for path in ("/a/b", "/a", "/a/b/c"):
        for error in (refusal(409, store.put, path), refusal(409, store.update, other.id, path=path)):
            assert error["type"] == "memory_path_conflict_error"
            assert (error["conflicting_path"], error["conflicting_memory_id"]) == ("/a/b", taken.id)
    assert store.update(taken.id, path="/a").path == "/a"


def test_an_update_is_one_version_and_a_replay_or_a_no_op_is_none(store):
    (made,) = store.put("/a.md")
    change = {"content": "new", "path": "/b.md", "precondition": expecting(made.content_sha256)}
    changed = store.update(made.id, **change)
    assert (changed.id, changed.created_at) == (made.id, made.created_at)
    assert changed.updated_at > made.updated_at
    for same in (change, {}, {"content": "new"}, {"path": "/b.md"}, {"content": None, "path": None}):
        assert store.update(made.id, **same) == changed
    assert [version.operation for version in store.versions()] == ["modified", "created"]


def test_a_failed_precondition_changes_nothing(store):
    (made,) = store.put("/a.md")
    for error in (
        refusal(409, store.update, made.id, content="new", precondition=expecting(STALE)),
        refusal(409, store.update, made.id, path="/b.md", precondition=expecting(STALE)),
        refusal(409, store.delete, made.id, expected_content_sha256=STALE),
    ):
        assert (error["type"], set(error)) == ("memory_precondition_failed_error", {"type", "message"})
    for malformed in (expecting("abc"), {"type": "content_sha256"}, {"type": "other", "content_sha256": STALE}):
        refusal(400, store.update, made.id, content="new", precondition=malformed)
    refusal(400, store.delete, made.id, expected_content_sha256="abc")
    assert store.retrieve(made.id, view="basic") == made


def test_a_deleted_id_and_one_under_another_store_are_not_found(client, store):
    gone, kept = store.put("/a.md", "/b.md")
    deleted = store.delete(gone.id, expected_content_sha256=gone.content_sha256)
    assert (deleted.id, deleted.type) == (gone.id, "memory_deleted")
    assert store.put("/a.md")[0].id != gone.id
    other = Store(client, client.beta.memory_stores.create(name="other").id)
    for call in ("retrieve", "update", "delete"):
        refusal(404, getattr(store, call), gone.id)
        refusal(404, getattr(other, call), kept.id)
    refusal(404, other.version, kept.memory_version_id)
    refusal(404, other.redact, gone.memory_version_id)


@pytest.mark.parametrize("limit", [1, 2, 100])
def test_prefixes_match_whole_segments_and_depth_folds_folders(store, limit):
    paths = ["/N/x", "/n-old/x", "/n.md", "/n/a", "/n/a b", "/n/d/1", "/n/d/e/2", "/n/d0", "/n0", "/é/x"]
    store.put(*reversed(paths))
    assert store.paths(limit=limit) == paths
    assert store.paths(limit=limit, path_prefix="/n/", depth=0) == paths[3:8]
    assert store.paths(limit=limit, depth=1) == ["/N/", "/n-old/", "/n.md", "/n/", "/n0", "/é/"]
    items = store.list(limit=limit, path_prefix="/n/", depth=1, view="full")
    assert [item.content if item.type == "memory" else item.path for item in items] == ["text", "text", "/n/d/", "text"]
    assert store.paths(path_prefix="/%/", depth=1) == store.paths(path_prefix="/_/") == []
    for bad in ({"depth": 2}, {"depth": -1}, {"path_prefix": "/n"}, {"path_prefix": "n/"}, {"path_prefix": "//"}):
        refusal(400, store.list, **bad)


def test_page_sizes_and_a_large_folder(store, http):
    changes = [{"path": f"/{'ab'[n // 250]}/{n}", "base_sha256": None, "content": ""} for n in range(500)]
    for at in range(0, 500, 50):
        http.post("/api/commits", json={"store_id": store.id, "changes": changes[at : at + 50]}).raise_for_status()
    store.put("/z")
    for listing in (store.list, store.versions):
        sizes = [len(listing(**options).data) for options in ({}, {"limit": 100}, {"limit": 100, "view": "full"})]
        assert sizes == [20, 100, 20]
        assert len(set(ids(listing(limit=100)))) == 501
    folded = store.list(depth=1, limit=3)
    assert ([item.path for item in folded.data], folded.next_page) == (["/a/", "/b/", "/z"], None)


@pytest.mark.parametrize("depth", [0, 1])
def test_paging_while_writing_neither_skips_nor_repeats(store, depth):
    made, seen = store.put(*(f"/m{n}" for n in range(10))), []
    for memory in store.list(limit=3, depth=depth):
        seen.append(memory.id)
        store.delete(memory.id)
        store.put(f"/a{len(seen)}", f"/b{len(seen)}")
    assert seen == ids(made)
    before, seen = ids(store.versions(limit=100)), []
    for version in store.versions(limit=7):
        seen.append(version.id)
        store.put(f"/c{len(seen)}")
    assert seen == before


def test_versions_outlive_their_memory_and_can_be_filtered(store, shared_installation, client):
    key = shared_installation.run("key", "add", "writer", "--grant", f"{store.id}:read,write")
    (memory,) = store.put("/a.md", content="one")
    Store(client.with_options(api_key=key["key"]), store.id).update(memory.id, content="two", path="/b.md")
    store.delete(memory.id)
    store.put("/other.md")
    deleted, modified, created = store.versions(memory_id=memory.id, view="full")
    assert (deleted.path, deleted.content, deleted.content_sha256, deleted.content_size_bytes) == ("/b.md", *[None] * 3)
    assert (created.id, created.path, created.content) == (memory.memory_version_id, "/a.md", "one")
    assert modified.created_by.to_dict() == {"type": "api_actor", "api_key_id": key["id"]}
    assert store.version(modified.id) == modified
    basic = store.version(modified.id, view="basic")
    assert (basic.content, basic.content_size_bytes, basic.redacted_at, basic.redacted_by) == (None, 3, None, None)
    moment = {"created_at_gte": modified.created_at, "created_at_lte": modified.created_at}
    for only_modified in ({"operation": "modified"}, {"api_key_id": key["id"]}, moment):
        assert store.versions(**only_modified).data == [basic]
    for name in ("memory_id", "session_id", "api_key_id", "service_account_id"):
        assert store.versions(**{name: "null"}).data == []
    refusal(400, store.versions, operation="moved")


def test_only_a_past_version_can_be_redacted(store):
    (memory,) = store.put("/a.md", content="secret")
    original = store.version(memory.memory_version_id)
    refusal(400, store.redact, original.id)
    store.update(memory.id, content="clean")
    redacted = store.redact(original.id)
    assert (redacted.path, redacted.content, redacted.content_sha256, redacted.content_size_bytes) == (None,) * 4
    assert redacted.redacted_by == redacted.created_by == original.created_by
    assert (redacted.created_at, redacted.operation) == (original.created_at, "created")
    assert store.redact(original.id) == store.version(original.id) == store.versions(view="full").data[1] == redacted
    assert store.texts() == {"/a.md": "clean"}


def test_64_writers_with_preconditions_lose_no_update(store):
    (memory,) = store.put("/log.md", content="")

    def append(number):
        while True:
            seen = store.retrieve(memory.id)
            try:
                return store.update(
                    memory.id, content=f"{seen.content} {number}", precondition=expecting(seen.content_sha256)
                )
            except anthropic.ConflictError as error:
                assert error.response.headers["x-should-retry"] == "false"

    with ThreadPoolExecutor(64) as pool:
        list(pool.map(append, range(64)))
    assert sorted(map(int, store.retrieve(memory.id).content.split())) == list(range(64))
    assert len(ids(store.versions(limit=100))) == 65


def test_unconditional_edits_and_renames_neither_fail_nor_undo_each_other(store):
    (memory,) = store.put("/a.md")
    changes = [{"content": str(n)} if n % 2 else {"path": f"/{n}.md"} for n in range(60)]
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda change: store.update(memory.id, **change), changes))
    versions = list(store.versions(limit=100))
    assert (len({v.path for v in versions}), len({v.content_sha256 for v in versions})) == (31, 31)
    assert len({(version.path, version.content_sha256) for version in versions}) == 61


def test_the_sdk_syncs_a_folder_both_ways(store, client, server, tmp_path):
    _, remote, _ = store.put("/edited/here.md", "/there.md", "/deleted.md")
    folder = tmp_path / "notes"
    resource = SimpleNamespace(
        type="memory_store", memory_store_id=store.id, mount_path=str(folder), access="read_write"
    )

    async def work():
        options = {"api_key": client.api_key, "base_url": server.url, "_strict_response_validation": True}
        async with anthropic.AsyncAnthropic(**options) as async_client:
            sync = SessionMemoryStores(async_client, workdir=tmp_path)
            await sync.download(SimpleNamespace(resources=[resource]))
            (folder / "edited/here.md").write_text("local")
            (folder / "new.md").write_text("new")
            (folder / "deleted.md").unlink()
            store.update(remote.id, content="remote")
            await sync.finish()

    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, work()).result()
    assert store.texts() == {"/edited/here.md": "local", "/new.md": "new", "/there.md": "remote"}
    assert (folder / "there.md").read_text() == "remote"
