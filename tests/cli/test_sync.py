import json

import httpx
import pytest

from tests.mirrors.test_import_export import KEY, lay, on_disk, transcript
from tests.support.installation import COMMAND, Installation
from tests.support.services import running, wait_for

NOTHING = {"pulled": [], "pushed": [], "conflicts": [], "held": [], "deleted": [], "skipped": []}
NOTHING |= {"moved": {}, "sessions": 0}


class Api:
    def __init__(self, installation, server):
        self.http = httpx.Client(
            base_url=f"{server.url}/api", headers={"x-api-key": installation.add_key("root", "--admin")}
        )
        self.store = {"store_id": self.http.get("/stores").json()["stores"][0]["id"]}

    def texts(self):
        return {
            file["path"]: file["content"]
            for file in self.http.get("/files", params={**self.store, "content": True}).json()["files"]
        }

    def propose(self, path, content):
        changes = [{"path": path, "base_sha256": None, "content": content}]
        return self.http.post("/proposals", json={**self.store, "title": "t", "reason": "", "changes": changes}).json()[
            "id"
        ]


def test_a_running_server_keeps_a_linked_folder_in_step(installation, claude_project):
    assert installation.run("sync", "--store", "s", claude_project) == {**NOTHING, "pulled": ["/beds.md"]}
    api = Api(installation, installation.serve())
    lay(claude_project, {"memory/beds.md": "one\ntwo\nthree\n", "s.jsonl": transcript("hello")})
    wait_for(lambda: "three" in api.texts()["/beds.md"], "the disk's line")
    installation.run("accept", api.propose("/new.md", "new\n"))
    installation.run("apply", "--store", "s", "--yes")
    wait_for(lambda: on_disk(claude_project / "memory").get("new.md") == b"new\n", "the applied file")
    wait_for(lambda: api.http.get("/sessions", params=api.store).json()["sessions"], "the transcript")
    assert installation.run("sync", "--store", "s", claude_project) == NOTHING


def test_watch_keeps_going_without_a_server(installation, claude_project):
    installation.run("sync", "--store", "s", claude_project)
    log = installation.folder / "watch.log"
    with running(
        [*COMMAND, "sync", "--store", "s", claude_project, "--watch"], env=installation.env, stdout=log.open("w")
    ):
        for name in ("first", "second"):
            lay(claude_project, {f"memory/{name}.md": name})
            wait_for(lambda name=name: f"Took in /{name}.md" in log.read_text(), name)


@pytest.mark.parametrize(("rights", "went"), [("read,write,propose", "pulled"), ("propose", "conflicts")])
def test_a_laptop_syncs_with_a_team_server_within_its_keys_rights(installation, tmp_path, rights, went):
    installation.run("import", "--store", "s", lay(tmp_path / "seed", {"team/a.md": "a\n", "hr/pay.md": "private\n"}))
    server = installation.serve()
    api, key = Api(installation, server), installation.add_key("laptop", "--grant", f"s:{rights}:/team/")
    folder = lay(tmp_path / "laptop/project", {"s.jsonl": transcript(f"my token is {KEY}"), "memory/mine.md": "mine"})
    laptop = Installation(tmp_path / "laptop", "", installation.closing)

    def sync():
        return laptop.run("sync", "--store", "s", folder, "--url", server.url, "--key", key)

    first = sync()
    assert (first["pushed"], [item["path"] for item in first["skipped"]]) == (["/team/a.md"], ["/mine.md"])
    lay(folder, {"memory/team/a.md": "a\nb\n"})
    assert sync()[went] == ["/team/a.md"]
    for proposal in installation.run("proposals", "--store", "s")["proposals"]:
        installation.run("accept", proposal["id"])
    installation.run("accept", api.propose("/team/new.md", "new\n"))
    installation.run("apply", "--store", "s", "--yes")
    assert {**sync(), "skipped": []} == {**NOTHING, "pushed": ["/team/new.md"]}
    assert api.texts() == {"/hr/pay.md": "private\n", "/team/a.md": "a\nb\n", "/team/new.md": "new\n"}
    assert set(on_disk(folder / "memory")) == {"mine.md", "team/a.md", "team/new.md"}
    (session,) = installation.run("sessions", "--store", "s")["sessions"]
    assert [message["content"] for message in session["messages"]] == ["my token is [secret removed]"]
    if went == "pulled":
        (lay(folder, {"bad.jsonl": "not json"}) / "memory/team/a.md").rename(folder / "memory/team/b.md")
        last = sync()
        assert (last["moved"], last["skipped"][-1]["path"]) == ({"/team/a.md": "/team/b.md"}, "bad.jsonl")


def test_a_folder_that_was_imported_adds_nothing_twice_when_a_laptop_syncs_it(installation, claude_project, tmp_path):
    installation.run("import", "--store", "s", lay(claude_project, {"s.jsonl": transcript("hello")}))
    server, key = installation.serve(), installation.add_key("laptop", "--grant", "s")
    laptop = Installation(lay(tmp_path / "laptop", {"x": ""}), "", installation.closing)
    assert laptop.run("sync", "--store", "s", claude_project, "--url", server.url, "--key", key) == NOTHING
    assert len(installation.run("sessions", "--store", "s")["sessions"]) == 1


def test_an_import_that_can_use_nothing_fails_and_makes_no_store(installation, tmp_path):
    folder = lay(tmp_path / "in", {"photo.png": b"\x89PNG\0", "bad.jsonl": "not json"})
    for options in ([], ["--sources"]):
        done = installation.attempt("import", "--store", "s", folder, *options, "--json")
        assert (done.returncode, done.stderr.count("\n"), len(json.loads(done.stdout)["skipped"])) == (1, 1, 2)
    assert installation.attempt("sessions", "--store", "s").returncode == 1
    lay(folder, {"a.md": "a"})
    assert [installation.run("import", "--store", "s", folder)["memories"] for _ in range(2)] == [1, 0]
    assert [item["path"] for item in installation.run("sync", "--store", "s", folder)["skipped"]] == [
        "/photo.png",
        "bad.jsonl",
    ]
