"""Backups of running servers, restored by the command on both databases."""

import io
import json
import pickle
import shutil
import sqlite3
import stat
import subprocess
import sys
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import httpx
import psycopg
import pytest
from django.apps import apps
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from memoryreview.audit.actors import operator
from memoryreview.errors import Conflict, Forbidden, Invalid
from memoryreview.jobs import migrations as job_migrations
from memoryreview.operations import archive
from memoryreview.operations.backup import back_up, new_file
from memoryreview.operations.restore import restore
from memoryreview.operations.tables import LEFT_OUT, tables_after
from tests.support.installation import COMMAND
from tests.support.services import running, wait_for

AWKWARD = 'tab\t \\N back\\slash\r\n\\.\n"quoted" \u2028 Zürich 🧑‍🌾 %s\n'
# Through the current models, so that it shares no code with the backup.
DUMP = """
import pickle, sys
from django.apps import apps
tables = {m._meta.db_table: m._base_manager for m in apps.get_models(include_auto_created=True)}
pickle.dump({name: {row["pk"]: row for row in rows.values("pk", *(f.attname for f in rows.model._meta.concrete_fields))}
             for name, rows in tables.items()}, sys.stdout.buffer)
"""


def everything(installation):
    return pickle.loads(subprocess.check_output([*COMMAND, "shell", "-v0", "-c", DUMP], env=installation.env))


def sql(installation, statement):
    url = installation.env["DATABASE_URL"]
    with closing(
        psycopg.connect(url) if url else sqlite3.connect(installation.home / "memoryreview.sqlite3")
    ) as opened:
        cursor = opened.execute(statement)
        rows = cursor.fetchall() if cursor.description else None
        opened.commit()
        return rows


def tables_in(installation):
    if installation.env["DATABASE_URL"]:
        return sql(installation, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    return sql(installation, "SELECT name FROM sqlite_master")


@contextmanager
def under_load(client, store):
    """Gives the list of acknowledged paths, which grows until the end."""
    acknowledged, stop = [], threading.Event()

    def agent():
        while not stop.is_set():
            paths = [f"/load/{uuid.uuid4().hex}.md" for _ in range(3)]
            changes = [{"path": path, "base_sha256": None, "content": AWKWARD + path} for path in paths]
            client.post("/api/commits", json={"store_id": store, "changes": changes[:2]}).raise_for_status()
            acknowledged.extend(paths[:2])
            if len(acknowledged) < 40:
                idea = {"store_id": store, "title": "An idea", "reason": "Because.", "changes": changes[2:]}
                client.post("/api/proposals", json=idea).raise_for_status()
            stop.wait(0.02)

    with ThreadPoolExecutor(3) as pool:
        agents = [pool.submit(agent) for _ in range(3)]
        try:
            wait_for(lambda: len(acknowledged) > 10 or any(agent.done() for agent in agents), "writes")
            yield acknowledged
        finally:
            stop.set()
    for finished in agents:
        finished.result()


def move_under_load(source, server, key, store, target):
    file = target.folder / "copy"
    client = httpx.Client(base_url=server.url, headers={"x-api-key": key}, timeout=60)
    with client, under_load(client, store) as acknowledged:
        before = list(acknowledged)
        taken = source.run("backup", file)
        during = len(acknowledged)
        wait_for(lambda: len(acknowledged) > during + 6, "more writes")
    server.process.terminate()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    restored = target.run("restore", file)
    assert (restored["rows"], restored["sha256"], restored["faults"]) == (taken["rows"], taken["sha256"], [])

    assert (target.home / "secret-key").read_text() == (source.home / "secret-key").read_text()

    with ThreadPoolExecutor() as pool:
        old, new = pool.map(everything, (source, target))
    assert set(before) <= {memory["path"] for memory in new["stores_memory"].values()}
    head = new["stores_store"][store]
    assert head["chain_length"] < old["stores_store"][store]["chain_length"]
    # The source has moved on. Up to the restored head, the two must be the same in every value.
    events = {
        key: row
        for key, row in old["audit_event"].items()
        if row["chain_id"] != store or row["number"] <= head["chain_length"]
    }
    assert new["audit_event"] == events
    assert [
        row["hash"] for row in events.values() if (row["chain_id"], row["number"]) == (store, head["chain_length"])
    ] == [head["chain_head"]]
    sealed = {row_id for event in events.values() for row_id in json.loads(event["seals"])}
    for table in ("stores_version", "stores_changeset", "review_proposal", "review_decision"):
        assert new[table] == {key: row for key, row in old[table].items() if key in sealed} != {}, table
    assert new["stores_memory"] == {key: row for key, row in old["stores_memory"].items() if row["head_id"] in sealed}
    return file, new


@pytest.fixture(scope="module")
def journey(install):
    """From SQLite to PostgreSQL and back, each time from a server that is being written to."""
    first, second, third = install(), install("postgresql"), install()
    third.run("verify")  # A database that has been set up, but not used, can be restored into.
    shutil.copytree(third.home, first.home, ignore=shutil.ignore_patterns("secret-key"))
    key = first.add_key("writer", "--admin")
    server = first.serve("--demo", "--no-worker")
    proposals = sql(first, "SELECT id, store_id FROM review_proposal WHERE state = 'pending' ORDER BY number LIMIT 3")
    first.run("accept", *(proposal for proposal, _ in proposals))
    first.run("apply", "--store", "demo", "--yes")
    store = proposals[0][1]
    file, on_postgresql = move_under_load(first, server, key, store, second)
    server = second.serve("--no-worker")
    found = [search(server, key, store)]
    move_under_load(second, server, key, store, third)
    return {
        "file": file,
        "rows": on_postgresql,
        "key": key,
        "store": store,
        "found": found,
        "second": second,
        "third": third,
    }


def search(server, key, store):
    answer = httpx.get(
        f"{server.url}/api/search", params={"store_id": store, "q": "invoices"}, headers={"x-api-key": key}
    )
    return {result["path"] for result in answer.json()["results"]}


def test_a_backup_taken_under_load_moves_to_the_other_database_and_back(journey):
    server = journey["third"].serve("--no-worker")
    assert search(server, journey["key"], journey["store"]) == journey["found"][0] != set()
    server.process.terminate()
    for installation in (journey["second"], journey["third"]):
        with pytest.raises((sqlite3.Error, psycopg.Error), match="append-only"):
            sql(installation, "DELETE FROM audit_event")
    assert sql(journey["third"], "PRAGMA journal_mode") == [("wal",)]


def rewritten(file, change):
    """With a checksum that fits, as someone who knows the format would make it."""
    stream = io.BytesIO()
    with file.open("rb") as original, archive.lines(original) as lines:
        archive.write(stream, [change(b"".join(lines))])
    return stream.getvalue()


def piped(installation, data, *options):
    return subprocess.run([*COMMAND, "restore", "-", *options], env=installation.env, input=data, capture_output=True)


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_altered_history_is_refused_and_leaves_nothing_behind(journey, install, database):
    target = install(database)
    done = piped(target, rewritten(journey["file"], lambda text: text.replace("Zürich".encode(), b"Geneva")))
    assert done.returncode == 1
    assert b"does not match its hash" in done.stderr
    assert tables_in(target) == []


LATER = """
from django.db import migrations, models

def fill(apps, editor):
    apps.get_model("jobs", "Job").objects.update(former_step=models.F("kind"))

class Migration(migrations.Migration):
    dependencies = [("jobs", "%s")]
    operations = [migrations.AddField("job", "former_step", models.TextField(null=True)), migrations.RunPython(fill)]
"""
AS_LATER_RELEASE = """
import memoryreview.settings, memoryreview.cli.main
memoryreview.settings.MIGRATION_MODULES = {"jobs": "later"}
memoryreview.cli.main.main()
"""


def test_a_later_release_restores_and_migrates_it_and_a_job_that_was_running_finishes(journey, install):
    target = install("postgresql")
    later = Path(shutil.copytree(job_migrations.__path__[0], target.folder / "later"))
    (later / "9999_later.py").write_text(LATER % max(later.glob("0*.py")).stem)
    # Only a dream that learns can be passed off as unfinished: the others' results have one row for each dream.
    job = next(row for row in journey["rows"]["dreams_dream"].values() if row["mode"] == "learn")

    def unfinished(text):
        (line,) = [line for line in text.split(b"\n") if job["id"].encode() in line and b'"completed"' in line]
        return text.replace(line, line.replace(b'"completed"', b'"running"'))

    (file := target.folder / "copy").write_bytes(rewritten(journey["file"], unfinished))
    subprocess.run(
        [sys.executable, "-c", AS_LATER_RELEASE, "restore", file], env=target.env, cwd=target.folder, check=True
    )
    status = f"SELECT status, former_step FROM jobs_job WHERE id = '{job['id']}'"
    assert sql(target, status) == [("running", "dream")]
    for command in (["backup", target.folder / "next"], ["verify"], ["worker"]):
        assert "from a later release" in target.attempt(*command).stderr
    assert [path.name for path in target.folder.iterdir() if "next" in path.name or "partial" in path.name] == []
    with running([sys.executable, "-c", AS_LATER_RELEASE, "worker"], env=target.env, cwd=target.folder):
        wait_for(lambda: sql(target, status) == [("completed", "dream")], "the dream")


@pytest.fixture
def small(admin):
    back_up(operator(), stream := io.BytesIO())
    return stream.getvalue()


def test_every_cut_changed_byte_and_addition_is_refused(small):
    for at in range(0, len(small), 7):
        flipped = small[:at] + bytes([small[at] ^ 1]) + small[at + 1 :]
        for damaged in (small[:at], flipped, small[:at] + b"\n" + small[at:]):
            with pytest.raises(Invalid, match=r"checksum|not a file"):
                restore(operator(), io.BytesIO(damaged))
    with pytest.raises(Invalid, match="checksum"):
        restore(operator(), io.BytesIO(small + small))


def test_a_backup_from_a_later_release_is_refused(small, tmp_path):
    (file := tmp_path / "copy").write_bytes(small)
    for old, new in ((b'"0001_initial"', b'"0099_later"'), (b'"memoryreview_backup":1', b'"memoryreview_backup":2')):
        with pytest.raises(Invalid, match="Upgrade memoryreview"):
            restore(operator(), io.BytesIO(rewritten(file, lambda text: text.replace(old, new))))  # noqa: B023


def test_a_secret_key_that_the_admin_keeps_stays_out(admin, settings, monkeypatch):
    monkeypatch.setenv("MEMORYREVIEW_SECRET_KEY", settings.SECRET_KEY)
    back_up(operator(), stream := io.BytesIO())
    with archive.lines(stream) as lines:
        assert settings.SECRET_KEY.encode() not in b"".join(lines)


def test_restore_never_overwrites_and_both_take_an_admin(small, owner):
    with pytest.raises(Conflict, match="holds data already"):
        restore(operator(), io.BytesIO(small))
    for step in (back_up, restore):
        with pytest.raises(Forbidden):
            step(owner.actor, io.BytesIO(small))


def test_a_backup_replaces_no_file_and_a_failed_one_leaves_none(tmp_path):
    with pytest.raises(OSError, match="full"), new_file(tmp_path / "copy") as stream:
        stream.write(b"half")
        raise OSError("full")
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "copy").write_text("mine")
    with pytest.raises(Conflict), new_file(tmp_path / "copy"):
        pass


def test_every_table_is_backed_up_or_made_again(db):
    loader = MigrationLoader(connection)
    copied = set(tables_after(loader, loader.applied_migrations))
    assert copied >= {model._meta.db_table for model in apps.get_models() if model._meta.managed} | set(LEFT_OUT)
    others = set(connection.introspection.table_names()) - copied - {"django_migrations"}
    assert {name.partition("_")[0] for name in others} - {"sqlite"} == {"search"}
