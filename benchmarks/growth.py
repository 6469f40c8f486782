"""Every command, API call and MCP tool, on 1,000 files and 100 sessions, and on ten times that."""

import json
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from benchmarks import corpus
from benchmarks.clients import Agent, Person, sha256
from benchmarks.scratch import COMMAND, Scratch, save
from benchmarks.timing import Times, figure, table, timed

SIZES = (1_000, 10_000)
FILES_PER_SESSION = 10
ROUNDS = 15
# A process inherits the peak memory of the one that starts it, so a small one stands in between.
_MEASURER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(end=f"\\n{time.perf_counter() - start} {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss}")
"""


class _Run:
    """One size's figures."""

    def __init__(self, scratch: Scratch, files: int) -> None:
        self.scratch, self.texts = scratch, corpus.notes(files)
        self.commands: dict[str, tuple[float, float]] = {}
        self.calls: dict[str, Times] = defaultdict(Times)

    def command(self, name: str, *arguments: object, scratch: Scratch | None = None) -> Any:
        """Keeps its seconds, start-up included, and its peak memory."""
        line = [sys.executable, "-S", "-c", _MEASURER, *COMMAND, name.split()[0], *map(str, arguments), "--json"]
        output, figures = subprocess.check_output(line, env=(scratch or self.scratch).env).rsplit(b"\n", 1)
        seconds, peak = map(float, figures.split())
        self.commands[name] = (seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))
        return json.loads(output)

    def call(self, name: str, work: Callable[..., Any], /, *arguments: object, **named: object) -> Any:
        start = time.perf_counter()
        answer = work(*arguments, **named)
        self.calls[name].append((time.perf_counter() - start) * 1000)
        return answer


def _commands(run: _Run) -> str:
    folder, store = run.scratch.folder, ("--store", "s")
    sessions = {f"/{n}.json": json.dumps(corpus.session(n)) for n in range(len(run.texts) // FILES_PER_SESSION)}
    save(run.scratch.notes, run.texts)
    save(folder / "sessions", sessions)
    run.scratch.run("verify")
    store_id = run.command("import (notes)", *store, run.scratch.notes)["store_id"]
    run.command("import (the same again)", *store, run.scratch.notes)
    run.command("import (sessions)", *store, folder / "sessions")
    run.command("sessions", *store)
    proposals = [proposal["id"] for proposal in run.command("dream (local)", *store)["proposals"]]
    run.command("proposals", *store)
    run.command("accept", proposals[0])
    run.command("reject", proposals[1])
    run.command("apply", *store, "--yes")
    run.command("revert", proposals[0], "--yes")
    run.command("export", *store, folder / "out")
    run.command("export (zip)", *store, folder / "out.zip")
    changed = {path: corpus.edited(run.texts[path]) for path in list(run.texts)[:: corpus.FILES_PER_FOLDER]}
    save(folder / "out", changed)
    run.command("compare (1% rewritten)", *store, folder / "out")
    run.command("sync (first)", *store, run.scratch.notes)
    save(run.scratch.notes, changed)
    run.command("sync (1% changed)", *store, run.scratch.notes)
    save(run.scratch.notes, {"/leak.md": "The door code is 8471-2290-5513.\n"})
    run.scratch.run("sync", *store, run.scratch.notes)
    run.command("redact", *store, "--text", "8471-2290-5513", "--reason", "It leaked.", "--yes")
    run.command("dream --check", *store, "--check")
    save(folder / "sources", {f"/{n}.md": corpus.note(8000) for n in range(len(run.texts) // 100)})
    run.command("import --sources", *store, "--sources", folder / "sources")
    run.command("dream (compiling them)", *store)
    run.command("questions add", "add", *store, corpus.sentence(5), corpus.sentence(2))
    run.command("questions run", "run", *store, "--local")
    run.command("key add", "add", "reader", "--grant", "s")
    run.command("user list", "list")
    run.command("verify")
    run.command("checkpoint")
    run.command("audit", *store, folder / "audit.jsonl", "--format", "jsonl")
    run.command("verify-export", folder / "audit.jsonl")
    run.command("backup", folder / "backup")
    with Scratch.new() as empty:
        run.command("restore", folder / "backup", scratch=empty)
    return store_id


def _v1(run: _Run, agent: Agent, admin: Agent, name: str, *, erase: bool) -> None:
    def call(method: str, route: str, address: str, **given: object) -> Any:
        sending = {"GET": agent.get, "POST": agent.post, "DELETE": partial(agent.send, "DELETE")}
        return run.call(f"{method} /v1/…/{route}", sending[method], agent.v1 + address, **given)

    memory = call("POST", "memories", "/memories", path=f"/v1/{name}", content=corpus.note(corpus.NOTE_BYTES))
    one, first = f"/memories/{memory['id']}", f"/memory_versions/{memory['memory_version_id']}"
    call("GET", "memories", "/memories", limit=100)
    call("GET", "memories?depth=1", "/memories", limit=100, depth=1)
    call("GET", "memories/{id}", one)
    call("POST", "memories/{id}", one, content=corpus.note(corpus.NOTE_BYTES))
    call("GET", "memory_versions", "/memory_versions", limit=100)
    call("GET", "memory_versions/{id}", first)
    call("DELETE", "memories/{id}", one)
    store = run.call("POST /v1/memory_stores", admin.post, "/v1/memory_stores", name=name)
    address = f"/v1/memory_stores/{store['id']}"
    run.call("GET /v1/memory_stores", admin.get, "/v1/memory_stores")
    run.call("GET /v1/memory_stores/{id}", admin.get, agent.v1)
    run.call("POST /v1/memory_stores/{id}", admin.post, agent.v1, description=name)
    run.call("POST /v1/memory_stores/{id}/archive", admin.post, f"{address}/archive")
    if erase:
        run.call("POST /v1/…/memory_versions/{id}/redact", admin.post, f"{agent.v1}{first}/redact")
        run.call("DELETE /v1/memory_stores/{id} (empty)", admin.send, "DELETE", address)
    run.call("GET /v1/dreams", admin.get, "/v1/dreams")


def _api(run: _Run, agent: Agent, name: str, words: str) -> None:
    path, text, messages = f"/api/{name}", corpus.note(corpus.NOTE_BYTES), corpus.session(0)["messages"]
    post = partial(agent.post, store_id=agent.store_id)
    run.call("POST /api/commits", post, "/api/commits", changes=[{"path": path, "base_sha256": None, "content": text}])
    proposal = run.call("POST /api/proposals", agent.propose, path, text, corpus.edited(text))
    session = run.call("POST /api/sessions", post, "/api/sessions", messages=messages)["id"]
    run.call("POST /api/sessions/{id}/messages", agent.post, f"/api/sessions/{session}/messages", messages=messages[:3])
    for route in ("stores", "files", "proposals", "sessions"):
        run.call(f"GET /api/{route}", agent.api, route)
    for route in ("file", "history", "blame"):
        run.call(f"GET /api/{route}", agent.api, route, path=path)
    run.call("GET /api/search", agent.api, "search", q=words)
    run.call("GET /api/sessions/{id}", agent.get, f"/api/sessions/{session}")
    run.call("GET /api/proposals/{id}", agent.get, f"/api/proposals/{proposal}")
    run.call("POST /api/proposals/{id}/withdraw", agent.post, f"/api/proposals/{proposal}/withdraw")


def _mcp(run: _Run, agent: Agent, name: str, words: str) -> None:
    def tool(tool: str, **arguments: object) -> Any:
        return run.call(f"MCP {tool}", agent.tool, tool, **arguments)

    path, text, messages = f"/mcp/{name}", corpus.note(corpus.NOTE_BYTES), corpus.session(0)["messages"]
    tool("write_memory", path=path, content=text + "draft\n")
    tool("edit_memory", path=path, old_str="\ndraft\n", new_str="\n")
    change = {"path": path, "base_sha256": sha256(text), "content": corpus.edited(text)}
    tool("read_proposal", proposal_id=tool("propose_changes", title=name, reason="", changes=[change])["proposal_id"])
    for reading in ("list_stores", "list_memories", "begin_dream"):
        tool(reading)
    for reading in ("read_memory", "memory_history"):
        tool(reading, path=path)
    tool("search_memories", query=words)
    tool("move_memory", path=path, new_path=f"{path}.md")
    tool("delete_memory", path=f"{path}.md", base_sha256=sha256(text))
    session = tool("report_session", title=name, messages=messages)["session_id"]
    tool("append_to_session", session_id=session, messages=messages[:3])
    tool("read_session", session_id=session)
    tool("finish_dream", sessions=[{"session_id": session, "message_count": 1}])


def _during_a_dream(run: _Run, person: Person) -> None:
    person.submit(f"{person.root}/dreams/")
    for _ in range(20):
        time.sleep(0.05)
        run.calls["The review page, during a dream"].append(timed(person.page, f"{person.root}/review/"))


def _measure(files: int) -> _Run:
    with Scratch.new() as scratch:
        store_id = _commands(run := _Run(scratch, files))
        keys = scratch.admit("s"), scratch.run("key", "add", "admin", "--admin")["key"]
        with scratch.serving() as port:
            agent, admin = (Agent(port, key, store_id) for key in keys)
            for number in range(ROUNDS + 1):
                if number == 1:
                    run.calls.clear()  # The first round warms up.
                name, words = f"note-{number}", corpus.query(list(run.texts.values()))
                _v1(run, agent, admin, name, erase=number > ROUNDS - 2)  # Erasing rewrites the whole database.
                _api(run, agent, name, words)
                _mcp(run, agent, name, words)
            _during_a_dream(run, Person(port, store_id))
    return run


def growth() -> None:
    small, large = map(_measure, SIZES)
    sizes = [f"{files:,} files" for files in SIZES]

    def command(name: str) -> list[object]:
        (few, _), (many, _) = both = small.commands[name], large.commands[name]
        return [f"`{name}`", *(f"{figure(s)} s, {megabytes:.0f} MB" for s, megabytes in both), f"{figure(many / few)}×"]

    def call(name: str) -> list[object]:
        few, many = small.calls[name], large.calls[name]
        return [f"`{name}`", few, many, f"{figure(many.median / few.median)}×"]

    table("Commands, with ten times the data", ["Command", *sizes, "Ratio"], map(command, small.commands))
    table("Calls and tools, with ten times the data", ["Call", *sizes, "Ratio"], map(call, small.calls))
