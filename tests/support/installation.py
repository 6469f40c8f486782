"""The product as users run it: its own processes, data folder and database."""

import json
import os
import subprocess
import sys
import uuid
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import httpx
import psycopg
import pytest
from django.conf import settings

from tests.support.cast import PASSWORD
from tests.support.services import free_port, listening, running, wait_for

COMMAND = [sys.executable, "-m", "memoryreview"]


@dataclass
class Server:
    url: str
    log: Path
    process: subprocess.Popen


class Installation:
    def __init__(self, folder, database_url, closing):
        self.folder, self.closing = folder, closing
        self.home = folder / "data"
        self.env = os.environ | {
            "HOME": str(folder),
            "CLAUDE_CONFIG_DIR": str(folder / "claude"),
            "MEMORYREVIEW_HOME": str(self.home),
            "DATABASE_URL": database_url,
        }

    def attempt(self, *arguments, stdin=""):
        command = [*COMMAND, *map(str, arguments)]
        return subprocess.run(command, env=self.env, cwd=self.folder, input=stdin, capture_output=True, text=True)

    def run(self, *arguments, stdin=""):
        done = self.attempt(*arguments, "--json", stdin=stdin)
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout)

    def add_user(self, name, *options):
        return self.run("user", "add", name, "--password-stdin", *options, stdin=PASSWORD + "\n")

    def add_key(self, agent, *options):
        return self.run("key", "add", agent, *options)["key"]

    def serve(self, *options):
        port = free_port()
        log = self.folder / f"server-{port}.log"
        output = self.closing.enter_context(log.open("w"))
        command = [*COMMAND, "serve", f"--port={port}", *options]
        process = self.closing.enter_context(
            running(command, env=self.env, cwd=self.folder, stdout=output, stderr=output)
        )
        wait_for(lambda: listening(port) or process.poll() is not None, "the server")
        assert process.poll() is None, log.read_text()
        assert httpx.get(f"http://127.0.0.1:{port}/healthz", timeout=60).status_code == 200
        return Server(f"http://127.0.0.1:{port}", log, process)


def fresh_installation(request, folder):
    database_url = ""
    if settings.ON_POSTGRESQL:
        server, name = f"postgres://postgres@127.0.0.1:{request.getfixturevalue('postgresql_port')}", uuid.uuid4().hex
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f'CREATE DATABASE "{name}"')
        database_url = f"{server}/{name}"
    with ExitStack() as closing:
        yield Installation(folder, database_url, closing)
    for log in folder.glob("server-*.log"):
        assert "Traceback" not in log.read_text()


@pytest.fixture
def installation(request, tmp_path):
    yield from fresh_installation(request, tmp_path)


@pytest.fixture(scope="module")
def shared_installation(request, tmp_path_factory):
    """For a module whose tests each make their own stores on one server."""
    yield from fresh_installation(request, tmp_path_factory.mktemp("installation"))


@pytest.fixture
def signed_in():
    """Gives an HTTP client that posts plain forms, as a browser without scripts would."""
    with ExitStack() as closing:

        def sign_in(server, name):
            client = closing.enter_context(httpx.Client(base_url=server.url, follow_redirects=True, timeout=60))
            client.get("/accounts/login/")
            form = {"username": name, "password": PASSWORD, "csrfmiddlewaretoken": client.cookies["csrftoken"]}
            assert client.post("/accounts/login/", data=form).url.path == "/"
            client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
            return client

        yield sign_in
