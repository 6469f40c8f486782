from tests.api.v1.sdk import STALE, Store, expecting, ids, refusal


def test_a_key_that_is_not_an_admin_manages_nothing_and_sees_only_its_stores(client, connect, store):
    (memory,) = store.put("/a.md")
    store.update(memory.id, content="new")
    hidden = client.beta.memory_stores.create(name="hidden")
    stores = connect("--grant", f"{store.id}:read,write").beta.memory_stores
    assert ids(stores.list()) == [store.id]
    assert refusal(404, stores.retrieve, hidden.id) == refusal(404, stores.retrieve, "memstore_unknown")
    assert refusal(403, stores.create, name="mine")["type"] == "permission_error"
    for call in (stores.update, stores.archive, stores.delete):
        refusal(403, call, store.id)
    refusal(403, stores.memory_versions.redact, memory.memory_version_id, memory_store_id=store.id)


def test_a_key_that_may_only_propose_is_told_how(connect, store):
    (memory,) = store.put("/a.md")
    proposer = Store(connect("--grant", store.id), store.id)
    for error in (
        refusal(403, proposer.put, "/b.md"),
        refusal(403, proposer.update, memory.id, content="new"),
        refusal(403, proposer.update, memory.id, content="text"),
        refusal(403, proposer.delete, memory.id),
    ):
        assert "POST /api/proposals" in error["message"]
    assert proposer.texts() == {"/a.md": "text"}


def test_a_prefix_holds_in_lists_ids_and_moves(connect, store):
    mine, shared, secret, *_ = store.put("/t/mine/a", "/shared/b", "/t/mine-not/c", "/t/other/d", "/t/e", "/top")
    grants = ("--grant", f"{store.id}:read,write:/t/mine/", "--grant", f"{store.id}:read:/shared/")
    limited = Store(connect(*grants), store.id)
    assert limited.paths(limit=1) == ["/shared/b", "/t/mine/a"]
    assert limited.paths(depth=1, limit=1) == ["/shared/", "/t/"]
    assert limited.paths(path_prefix="/t/", depth=1) == ["/t/mine/"]
    assert limited.paths(path_prefix="/t/other/") == limited.versions(memory_id=secret.id).data == []
    assert [version.memory_id for version in limited.versions()] == [shared.id, mine.id]
    for call in (limited.retrieve, limited.update, limited.delete):
        assert refusal(404, call, secret.id) == refusal(404, call, "mem_unknown")
    for call in (limited.version, limited.redact):
        assert refusal(404, call, secret.memory_version_id) == refusal(404, call, "memver_unknown")
    refusal(404, limited.update, secret.id, path="/t/mine/taken", precondition=expecting(STALE))
    refusal(403, limited.update, shared.id, path="/t/mine/taken")
    for path in ("/top", "/unused"):
        refusal(403, limited.put, path)
        refusal(403, limited.update, mine.id, path=path)

    store.update(mine.id, path="/gone")
    store.update(secret.id, path="/t/mine/arrived")
    refusal(404, limited.retrieve, mine.id)
    assert [version.path for version in limited.versions()] == ["/t/mine/arrived", "/shared/b", "/t/mine/a"]


def test_a_key_that_may_only_write_learns_nothing_of_other_files(connect, store):
    (secret,) = store.put("/folder/secret-name")
    blind = Store(connect("--grant", f"{store.id}:write"), store.id)
    assert blind.put("/new")[0].path == "/new"
    assert blind.paths() == blind.paths(depth=1) == blind.versions().data == []
    refusal(404, blind.update, secret.id, view="full")
    conflict = refusal(409, blind.put, "/folder")
    assert "secret" not in str(conflict)
    assert conflict["conflicting_memory_id"] == ""
