"""A whole installation in scratch folders, whose processes are started again whenever they end."""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import psutil
import psycopg

from benchmarks.drill.model import Model
from benchmarks.drill.programs import Program, free_ports, wait_for
from tests.support.services import INITDB_OPTIONS, listening, postgresql_programs, program, unprivileged

COMMAND = [sys.executable, "-m", "memoryreview"]
DATABASE_ERRORS = (sqlite3.OperationalError, psycopg.OperationalError)
_ROOT = Path(__file__).resolve().parents[2]
# Small log segments are soon used up, so that a full disk stops commits as well as growth.
_INITDB = [*INITDB_OPTIONS, "--wal-segsize=1"]
_POSTGRES = ["-h", "127.0.0.1", "-k", "", "-c", "dynamic_shared_memory_type=mmap"]


class Site(ExitStack):
    """With `team`: PostgreSQL, Redis, two web processes, two Celery workers and beat.

    Without: `serve` on SQLite with its own worker, and a second worker.
    """

    def __init__(self, team: bool, data: Path, logs: Path, first_port: int, lease: float = 30) -> None:
        super().__init__()
        self.team, self.data, self.logs, self.lease = team, data, logs, lease
        self.programs: dict[str, Program] = {}
        self.models: dict[str, Model] = {}
        self._ports = free_ports(first_port)
        self.web_ports = [next(self._ports) for _ in range(1 + team)]
        self.webs = [f"web-{number}" for number in range(1, len(self.web_ports) + 1)]
        self.workers = ["worker-1", "worker-2"] if team else ["web-1", "worker-1"]
        # Nothing else is inherited, so no real database, key or folder can be reached.
        self.env = {
            "PATH": os.environ["PATH"],
            "PYTHONPATH": str(_ROOT),
            "HOME": str(data),
            "CLAUDE_CONFIG_DIR": str(data / "claude"),
            "DJANGO_SETTINGS_MODULE": "memoryreview.settings",
            "MEMORYREVIEW_HOME": str(data / "home"),
            "MEMORYREVIEW_LEASE_SECONDS": str(lease),
        }

    def start(self, stores: int, agents: int) -> list[tuple[str, str]]:
        """All at once, on an empty database. Returns each agent's store and key."""
        if self.team:
            self._start_services()
            self._launch("beat", [*COMMAND, "beat"])
        for name, port in zip(self.webs, self.web_ports, strict=True):
            self._launch(name, [*COMMAND, "serve", f"--port={port}", *["--no-worker"] * self.team])
        for name in sorted(set(self.workers) - set(self.webs)):
            self._launch(name, [*COMMAND, "worker"])
        seeding = [sys.executable, "-m", "benchmarks.drill.seed", str(stores), str(agents)]
        seats: list[tuple[str, str]] = json.loads(subprocess.check_output(seeding, env=self.env, cwd=self.logs))
        wait_for(lambda: all(map(listening, self.web_ports)), "the web processes")
        self._supervise()
        return seats

    def _start_services(self) -> None:
        programs, folder = postgresql_programs(), self.data / "postgresql"
        folder.mkdir()
        if as_user := unprivileged():
            self.data.chmod(0o711)
            shutil.chown(folder, **as_user)
        subprocess.check_output([programs / "initdb", "-D", folder, *_INITDB], cwd=folder, **as_user)
        port, redis_port = next(self._ports), next(self._ports)
        postgres = [programs / "postgres", "-D", folder, "-p", port, *_POSTGRES]
        self._launch("postgresql", postgres, stop_signal=signal.SIGQUIT, cwd=folder, **as_user)
        # It saves nothing, so a restart loses every message.
        redis = [program("redis-server", "redis"), "--port", redis_port, "--bind", "127.0.0.1", "--save", ""]
        self._launch("redis", redis)
        self.env["DATABASE_URL"] = f"postgres://postgres@127.0.0.1:{port}/postgres"
        self.env["REDIS_URL"] = f"redis://127.0.0.1:{redis_port}/0"
        wait_for(lambda: self.peek("SELECT 1") and listening(redis_port), "PostgreSQL and Redis")

    def _launch(self, name: str, command: list[Any], **options: Any) -> None:
        env = self.env | (self.model_env(name) if name in self.workers else {})
        self.programs[name] = Program(command, self.logs / f"{name}.log", **{"env": env, "cwd": self.logs, **options})
        self.callback(self.programs[name].stop)

    def model_env(self, name: str) -> dict[str, str]:
        if name not in self.models:
            self.models[name] = self.enter_context(Model())
            self.callback(self.models[name].shutdown)
        return {"ANTHROPIC_API_KEY": "dummy-key", "ANTHROPIC_BASE_URL": self.models[name].url}

    def _supervise(self) -> None:
        def watch() -> None:
            while not over.wait(0.3):
                for each in self.programs.values():
                    each.revive()

        over, thread = threading.Event(), threading.Thread(target=watch)
        thread.start()
        self.callback(thread.join)
        self.callback(over.set)

    def retire(self, *names: str) -> None:
        """Stops them for good."""
        for name in names:
            self.programs[name].lock.acquire()
            self.programs[name].stop()

    def worker_process(self, name: str) -> list[psutil.Process]:
        """Empty while it is down."""
        try:
            return [process for process in self.programs[name].family() if "worker" in process.cmdline()]
        except psutil.Error:
            return []

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        env = self.env | self.model_env("command")
        done = subprocess.run([*COMMAND, *arguments], env=env, cwd=self.logs, capture_output=True, text=True)
        with (self.logs / "commands.log").open("a") as log:
            log.write(done.stderr)
        return done

    def sql(self, statement: str) -> list[Any]:
        """Straight to the database, so that the checks do not rest on the code that they check."""
        connection: Any = (
            psycopg.connect(self.env["DATABASE_URL"], autocommit=True, connect_timeout=10)
            if self.team
            else sqlite3.connect(self.data / "home/memoryreview.sqlite3", timeout=10, isolation_level=None)
        )
        with closing(connection):
            cursor = connection.execute(statement)
            return list(cursor.fetchall()) if cursor.description else []

    def peek(self, statement: str) -> list[Any]:
        """Empty while the database is away."""
        try:
            return self.sql(statement)
        except DATABASE_ERRORS:
            return []

    def log_lines(self, text: str) -> list[str]:
        """Those that hold the text, each with its program's name."""
        logs = {name: each.log.read_text(errors="replace") for name, each in self.programs.items()}
        return [f"{name}: {line}" for name, log in logs.items() for line in log.splitlines() if text in line]
