"""Real PostgreSQL, Redis and Chromium, started for the tests that need them."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

import pytest
from django.conf import settings
from django.db import connection

INITDB_OPTIONS = ["-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def program(name, package, *places):
    for candidate in (*places, name):
        if found := shutil.which(candidate):
            return found
    return pytest.skip(f"{name} is not installed. Get it with `apt install {package}` or `brew install {package}`.")


@contextmanager
def running(command, **options):
    process = subprocess.Popen(command, **{"stdout": subprocess.DEVNULL, **options})
    try:
        yield process
    finally:
        process.terminate()
        process.wait(30)


def postgresql_programs():
    newest_first = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
    return Path(program("initdb", "postgresql", *newest_first)).resolve().parent


def unprivileged():
    """PostgreSQL refuses to run as root."""
    return {"user": "nobody"} if os.geteuid() == 0 else {}


@pytest.fixture(scope="session")
def postgresql_port():
    programs, as_user = postgresql_programs(), unprivileged()
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        if as_user:
            shutil.chown(folder, "nobody")

        def run(*command):
            subprocess.run(command, check=True, cwd=folder, stdout=subprocess.DEVNULL, **as_user)

        control = (programs / "pg_ctl", "-D", f"{folder}/data", "-l", f"{folder}/log", "-w")
        run(programs / "initdb", "-D", f"{folder}/data", *INITDB_OPTIONS)
        run(*control, "-o", f"-p {port} -h 127.0.0.1 -k {folder} -F", "start")
        yield port
        run(*control, "-m", "immediate", "stop")


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    if settings.ON_POSTGRESQL:
        settings.DATABASES["default"]["PORT"] = request.getfixturevalue("postgresql_port")


@pytest.fixture
def committing_db(django_db_setup, django_db_blocker, tmp_path):
    """A copy of the database in which transactions commit, for threads. History cannot be flushed after a test.

    Use it through a fixture named `db`: only that name has pytest-django set the database up.
    """
    original = connection.settings_dict["NAME"]
    with django_db_blocker.unblock(), connection.cursor() as cursor:
        if settings.ON_POSTGRESQL:
            cursor.execute(f'CREATE DATABASE "{(copy := uuid.uuid4().hex)}" TEMPLATE "{original}"')
        else:
            cursor.execute("VACUUM INTO %s", [copy := str(tmp_path / "copy.sqlite3")])
    with django_db_blocker.unblock():
        connection.close()
        connection.settings_dict["NAME"] = copy
        yield
        connection.close()
        connection.settings_dict["NAME"] = original


@pytest.fixture
def redis_url(tmp_path):
    port = free_port()
    options = ["--port", str(port), "--bind", "127.0.0.1", "--save", "", "--dir", tmp_path]
    with running([program("redis-server", "redis"), *options]):
        wait_for(lambda: listening(port), "Redis")
        yield f"redis://127.0.0.1:{port}/0"


@pytest.fixture
def browser():
    from playwright.sync_api import sync_playwright

    mac = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
    chromium = program("chromium", "chromium", os.environ.get("CHROMIUM", ""), "chromium-browser", "google-chrome", mac)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """Fails the test on any script error or breach of the content security policy."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    yield page
    assert faults == []
