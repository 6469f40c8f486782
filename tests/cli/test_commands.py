import json
import re
import signal
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis

from tests.support.services import listening, wait_for

SESSION = {
    "title": "Release prep",
    "messages": [
        {"role": "user", "content": "No, deploys go out on Thursdays now.", "timestamp": "2099-03-09T10:00:00Z"},
        {"role": "tool", "content": "ok", "name": "Bash", "input": {"command": "ls"}, "is_error": False},
    ],
}


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "-home-me-project"
    (folder / "memory").mkdir(parents=True)
    (folder / "memory/MEMORY.md").write_text("- [Deploys](deploy.md) — when\n- [Gone](gone.md) — lost\n")
    (folder / "memory/deploy.md").write_bytes(b"- Deploys go out on Tuesdays.\r\n- Rollbacks need two people.")
    (folder / "session.json").write_text(json.dumps(SESSION))
    return folder


def test_the_main_job_by_command(installation, project, tmp_path):
    run = installation.run
    imported = run("import", "--store", "s", project.name)
    assert imported == {"store_id": imported["store_id"], "memories": 2, "sessions": 1, "skipped": []}
    (session,) = run("sessions", "--store", imported["store_id"])["sessions"]
    assert session == {"id": session["id"], **SESSION}

    dream = run("dream", "--store", "s")
    correction, dead_link = dream["proposals"]
    assert (dream["status"], correction["kind"], dead_link["kind"]) == ("completed", "correction", "index")
    assert {"speaker": "person", "session_id": session["id"]}.items() <= correction["evidence"][0].items()

    mistyped = installation.attempt("accept", dead_link["id"], "prop_none")
    assert (mistyped.returncode, mistyped.stderr) == (1, "memoryreview: There is no proposal 'prop_none'.\n")
    assert run("proposals", "--store", "s")["proposals"] == dream["proposals"]
    run("accept", correction["id"])
    run("reject", dead_link["id"], "--comment", "It is coming back.")
    unconfirmed = installation.attempt("apply", "--store", "s")
    assert (unconfirmed.returncode, "+ - Deploys go out on Thursdays." in unconfirmed.stdout) == (1, True)
    assert run("apply", "--store", "s", "--yes")["applied"] == [correction["id"]]

    run("export", "--store", "s", tmp_path / "out")
    assert (
        tmp_path / "out/deploy.md"
    ).read_bytes() == b"- Deploys go out on Thursdays.\r\n- Rollbacks need two people."
    assert run("dream", "--store", "s")["proposals"] == []
    assert run("verify") == {"ok": True, "faults": []}


def test_a_failure_is_one_line_on_stderr(installation):
    for arguments in (
        ["dream", "--store", "none"],
        ["import", "--store", "s", "missing"],
        ["user", "add", "x", "--password-stdin", "--grant", "nonsense"],
        ["proposals"],
    ):
        done = installation.attempt(*arguments, "--json")
        assert (done.returncode > 0, done.stdout, done.stderr.count("\n")) == (True, "", 1)


def test_commands_that_start_together_share_one_private_data_folder(installation, project):
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: installation.run("import", "--store", "s", project), range(3)))
    assert len({result["store_id"] for result in results}) == 1
    assert sorted(result["memories"] for result in results) == [0, 0, 2]
    assert stat.S_IMODE(installation.home.stat().st_mode) == 0o700
    assert stat.S_IMODE((installation.home / "secret-key").stat().st_mode) == 0o600


def test_clicks_that_race_apply_once(installation, signed_in):
    server = installation.serve("--demo")
    installation.add_user("pat", "--grant", "demo:reviewer")
    installation.run(
        "accept", *(found["id"] for found in installation.run("proposals", "--store", "demo")["proposals"])
    )
    client = signed_in(server, "pat")
    page = re.search(r"/stores/\w+/", client.get("/").text)[0] + "apply/"
    form = {"previewed": re.search(r'name="previewed" value="(\w+)"', client.get(page).text)[1]}
    with ThreadPoolExecutor(6) as pool:
        receipts = set(pool.map(lambda _: client.post(page, data=form).url.path, range(6)))
    assert ["/history/chg_" in receipt for receipt in receipts] == [True]
    assert installation.run("verify")["ok"]


def test_a_port_in_use_is_refused_and_a_killed_server_frees_its_own(installation):
    server = installation.serve()
    port = int(server.url.rpartition(":")[2])
    assert "Cannot listen" in installation.attempt("serve", "--port", port).stderr
    server.process.send_signal(signal.SIGKILL)
    wait_for(lambda: not listening(port), "the port to be free")


def test_a_dream_runs_through_celery_on_redis(installation, project, redis_url, signed_in):
    installation.env["REDIS_URL"] = redis_url
    store = installation.run("import", "--store", "s", project)["store_id"]
    installation.add_user("pat", "--admin")
    client = signed_in(installation.serve(), "pat")
    page = client.post(f"/stores/{store}/dreams/").url
    wait_for(lambda: "Made 2 proposals" in client.get(page).text, "the dream")
    commands = redis.from_url(redis_url).info("commandstats")
    assert {"cmdstat_lpush", "cmdstat_brpop"} <= set(commands)
