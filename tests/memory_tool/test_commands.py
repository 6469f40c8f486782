"""The SDK's tool runner against a running server."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from anthropic.tools.memory import BetaLocalFilesystemMemoryTool

from tests.support.services import free_port

DEPLOYS = "/memories/deploys.md"


def command(name, path=None, **fields):
    return {"command": name, **({"path": path} if path else {}), **fields}


def rename(old, new):
    return command("rename", old_path=old, new_path=new)


@pytest.fixture
def stored(server, key):
    """Gives the store's texts by path."""
    with httpx2.Client(base_url=f"{server.url}/api", headers={"x-api-key": key("read")}) as api:
        query = {"store_id": api.get("/stores").json()["stores"][0]["id"], "content": True}
        yield lambda: {file["path"]: file["content"] for file in api.get("/files", params=query).json()["files"]}


def test_the_model_is_told_what_the_sdks_own_backend_would_tell_it(run, memory, key, tmp_path):
    note = "/memories/a/note.md"
    script = [
        command("create", note, file_text="one\ntwo\nthree\nfour\nfive\nsix\n"),
        command("view", note),
        command("view", note, view_range=[2, 3]),
        command("view", note, view_range=[5, -1]),
        command("str_replace", note, old_str="four", new_str="4"),
        command("str_replace", note, old_str="one", new_str="one"),
        command("str_replace", note, old_str="seven", new_str="7"),
        command("str_replace", note, old_str="t", new_str="T"),
        command("insert", note, insert_line=0, insert_text="zero\n"),
        command("insert", note, insert_line=99, insert_text="far"),
        rename("/memories/a", "/memories/b"),
        command("view", note),
        command("view", "/memories/b/note.md"),
        command("delete", "/memories/b"),
        command("view", "/memories/b"),
        command("view", "/elsewhere"),
    ]
    assert run(memory(key("read,write")), *script) == run(BetaLocalFilesystemMemoryTool(tmp_path / "local"), *script)


def test_a_directory_shows_two_levels_without_hidden_items(run, memory, key):
    files = {".hidden": "x", "a/b/c/deep.md": "x" * 1536, "a/.secret/x.md": "", "top.md": "12345"}
    creations = [command("create", f"/memories/{path}", file_text=text) for path, text in files.items()]
    view = command("view", "/memories/")
    empty, *_, full = run(memory(key("read,write"), "own"), view, *creations, view)
    assert empty.splitlines()[1:] == ["0B\t/memories"]
    rows = ["1.5K\t/memories", "1.5K\t/memories/a/", "1.5K\t/memories/a/b/", "5B\t/memories/top.md"]
    assert full.splitlines()[1:] == rows


def test_line_endings_are_kept_and_new_str_may_be_left_out(run, memory, key, stored):
    run(
        memory(key("read,write")),
        command("create", "/memories/dos.md", file_text="a\r\nb\r\nc\r\n"),
        command("insert", "/memories/dos.md", insert_line=1, insert_text="x"),
        command("str_replace", "/memories/dos.md", old_str="b\n"),
    )
    assert stored()["/dos.md"] == "a\r\nx\r\nc\r\n"


def test_refused_commands_change_nothing(run, memory, key, stored):
    before, lunch = stored(), "/memories/lunch.md"
    refused = [
        (command("view", "/memories/../deploys.md"), "'..' segment"),
        (command("create", "/memoriesx/a.md", file_text=""), "must start with /memories"),
        (rename(lunch, "/memories/../lunch.md"), "'..' segment"),
        (command("create", lunch, file_text="Gone."), "already exists"),
        (command("create", "/memories/big.md", file_text="x" * 200_000), "at most"),
        (command("delete", "/memories/"), "directory itself"),
        (rename("/memories", "/memories/old"), "directory itself"),
        (rename(lunch, lunch), "already exists"),
        (rename(lunch, f"{lunch}/inside.md"), "into itself"),
        (command("view", lunch, view_range=[9, 10]), "within the range [1, 2]"),
        (command("insert", lunch), "insert_line: Field required"),
        (command("format", lunch), "Invalid command"),
    ]
    results = run(memory(key("read,write"), "/team"), *(given for given, _ in refused))
    for result, (_, why) in zip(results, refused, strict=True):
        assert result.startswith("Error: ") and why in result
    assert stored() == before


def test_a_directory_of_many_pages_moves_and_goes_whole(run, memory, key):
    tool = memory(key("read,write"))
    for number in range(120):
        tool.call(command("create", f"/memories/many/{number}.md", file_text="x"))
    view = command("view", "/memories/moved")
    _, moved, _, gone = run(tool, rename("/memories/many", view["path"]), view, view | {"command": "delete"}, view)
    assert moved.count(".md") == 120 and "does not exist" in gone


def test_scope_holds_and_a_directory_changes_whole_or_not_at_all(run, memory, key, stored):
    listed, hidden = run(memory(key("read:/team")), command("view", "/memories"), command("view", DEPLOYS))
    assert "lunch.md" in listed and "deploys" not in listed and "does not exist" in hidden
    creation = command("create", "/memories/team/own/a.md", file_text="A")
    _, deletion = run(memory(key("read", "write:/team/own")), creation, command("delete", "/memories/team"))
    assert "may not write at /team/lunch.md" in deletion
    assert list(stored()) == ["/deploys.md", "/team/lunch.md", "/team/own/a.md"]


def test_an_agent_that_may_only_propose_is_told_that_it_awaits_review(
    run, memory, key, stored, store, shared_installation
):
    before = stored()
    results = run(
        memory(key("propose")),
        command("create", "/memories/new.md", file_text="New.\n"),
        command("str_replace", DEPLOYS, old_str="Fridays", new_str="Mondays"),
        command("insert", DEPLOYS, insert_line=0, insert_text="Top"),
        rename("/memories/team", "/memories/crew"),
        command("delete", "/memories/team"),
    )
    assert all(result.startswith("This change awaits review") for result in results)
    assert len(shared_installation.run("proposals", "--store", store)["proposals"]) == 5
    assert stored() == before


def test_concurrent_agents_lose_no_update_even_when_it_is_the_same_one(memory, key, stored, monkeypatch):
    monkeypatch.setattr("memoryreview.memory_tool.commands._ATTEMPTS", 40)  # Enough to be overtaken by every other.
    secret = key("read,write")

    def tally(tool):
        for _ in range(5):
            tool.call(command("insert", DEPLOYS, insert_line=0, insert_text="tick"))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(tally, [memory(secret) for _ in range(8)]))
    assert stored()["/deploys.md"].count("tick\n") == 40


def test_a_wrong_store_a_revoked_key_and_no_server_are_tool_errors(run, memory, store, shared_installation):
    made, view = shared_installation.run("key", "add", "leaver", "--grant", store), command("view", DEPLOYS)
    tool = memory(made["key"])
    assert "Fridays" in run(tool, view)[0]
    assert run(memory(made["key"], store="other"), view) == ["Error: This key can enter no store called 'other'."]
    shared_installation.run("key", "revoke", made["id"])
    assert run(tool, view) == ["Error: This key is revoked. Ask an admin for a new one."]
    with type(tool)(f"http://127.0.0.1:{free_port()}", "dummy", store) as unreachable:
        assert "no usable answer" in run(unreachable, view)[0]


def test_it_imports_without_django():
    check = "import sys, memoryreview.memory_tool; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
