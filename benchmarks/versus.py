"""The same reads, writes and reviews on memoryreview and its peers."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import anthropic

from benchmarks import corpus
from benchmarks.clients import Agent, Person, sha256
from benchmarks.corpus import seeded
from benchmarks.peers import BasicMemory, Git, Vouch
from benchmarks.scratch import KEPT, Scratch, save
from benchmarks.timing import Work, figure, race, table, verdict

NOTES = 2000
SAMPLES = 300
LONG_HISTORY = 200
PENDING = 50
PEERS = ("git", "vouch", "basic-memory")
Rows = Iterator[list[object]]


def rows(
    work: str, inputs: Sequence[tuple[Any, ...]], ours: Mapping[str, tuple[Work, float]], peers: Mapping[str, Work]
) -> Rows:
    """`ours` has, for each door, the work and the ratio that it should reach; 0 where no target is set."""
    # Reads, which all three peers take part in, cost some of them a third of a second each.
    seconds = 4 if len(peers) == len(PEERS) else math.inf
    times = race({door: do for door, (do, _) in ours.items()} | dict(peers), inputs, seconds=seconds)
    fastest = min(times[peer].median for peer in peers)
    for door, (_, target) in ours.items():
        ratio = fastest / times[door].median
        judged = verdict(f"{target}×", ratio >= target) if target else ""
        yield [f"{work}, {door}", times[door], *(times.get(peer, "") for peer in PEERS), f"{figure(ratio)}×", judged]


def versus() -> None:
    texts = corpus.notes(NOTES)
    with Scratch.new() as scratch:
        save(scratch.notes, texts)
        store_id = scratch.run("import", "--store", "notes", scratch.notes)["store_id"]
        key, git = scratch.admit("notes"), Git(scratch.folder / "git", texts)
        git.commit()
        with (
            Vouch().serving(scratch.folder / "vouch", texts) as vouch,
            BasicMemory().serving(KEPT / f"basic-memory-{sha256(str(texts))[:8]}", texts) as basic,
            scratch.serving() as port,
        ):
            agent, readers = Agent(port, key, store_id), dict(zip(PEERS, (git, vouch, basic), strict=True))
            parts = (
                _reads(agent, readers, texts),
                _writes(agent, git, texts),
                _history(agent, git),
                _reviews(agent, vouch, texts),
            )
            heads = ["Work", "memoryreview", *PEERS, "Ratio", "Target"]
            table("Against peers", heads, (row for part in parts for row in part))


def _reads(agent: Agent, peers: Mapping[str, Any], texts: Mapping[str, str]) -> Rows:
    ids = agent.memory_ids()
    peers["git"].tune()
    yield from rows(
        "Read",
        [(path,) for path in seeded.sample(list(texts), SAMPLES)],
        {
            "`/v1`": (lambda path: agent.get(f"{agent.v1}/memories/{ids[path]}"), 2),
            "`/api`": (lambda path: agent.api("file", path=path), 0),
            "MCP": (lambda path: agent.tool("read_memory", path=path), 0),
        },
        {name: peer.read for name, peer in peers.items()},
    )
    yield from rows(
        "List 100",
        [(path[: path.rindex("/") + 1],) for path in seeded.sample(list(texts), SAMPLES)],
        {
            "`/v1`": (lambda folder: agent.get(f"{agent.v1}/memories", path_prefix=folder, limit=100), 2),
            "`/api`": (lambda folder: agent.api("files", prefix=folder), 0),
            "MCP": (lambda folder: agent.tool("list_memories", folder=folder), 0),
        },
        {name: peer.listing for name, peer in peers.items()},
    )
    everything = list(texts.values())
    yield from rows(
        "Search",
        [(corpus.query(everything),) for _ in range(SAMPLES)],
        {
            "`/api`": (lambda words: agent.api("search", q=words, limit=10)["results"][0], 5),
            "MCP": (lambda words: agent.tool("search_memories", query=words)["results"][0], 0),
        },
        {name: peer.search for name, peer in peers.items()},
    )


def _writes(agent: Agent, git: Git, texts: dict[str, str]) -> Rows:
    """Each door has notes of its own, so that every write is a change and its precondition holds."""
    ids, paths = agent.memory_ids(), seeded.sample(list(texts), 3 * SAMPLES)
    edits = [(ids[path], path, sha256(texts[path]), corpus.edited(texts[path])) for path in paths]
    sdk = anthropic.Anthropic(api_key=agent.key, base_url=f"http://127.0.0.1:{agent.port}", max_retries=0)
    update = partial(sdk.beta.memory_stores.memories.update, memory_store_id=agent.store_id)

    def over_v1(send: Callable[..., object], at: int) -> None:
        memory_id, _, base, text = edits[at]
        send(memory_id, content=text, precondition={"type": "content_sha256", "content_sha256": base})

    def post(memory_id: str, **body: object) -> None:
        agent.post(f"{agent.v1}/memories/{memory_id}", **body)

    def over_mcp(at: int) -> None:
        _, path, base, text = edits[at]
        agent.tool("write_memory", path=path, content=text, base_sha256=base)

    with sdk:
        yield from rows(
            "Write",
            [(3 * sample,) for sample in range(SAMPLES)],
            {
                "`/v1`": (lambda at: over_v1(post, at), 5),
                "Anthropic SDK": (lambda at: over_v1(update, at + 1), 0),
                "MCP": (lambda at: over_mcp(at + 2), 2),
            },
            {"git": lambda at: git.write(edits[at][1], edits[at][3])},
        )
    texts.update({path: text for _, path, _, text in edits})


def _history(agent: Agent, git: Git) -> Rows:
    path, text = "/topic-0/busy.md", "".join(f"- {corpus.sentence(9)}.\n" for _ in range(30))
    memory_id = agent.post(f"{agent.v1}/memories", path=path, content=text)["id"]
    git.write(path, text)
    for _ in range(LONG_HISTORY - 1):
        text = corpus.edited(text)
        agent.post(f"{agent.v1}/memories/{memory_id}", content=text)
        git.write(path, text)
    git.tune()

    def over_v1(path: str) -> None:
        page = ""
        while page is not None:
            page = agent.get(f"{agent.v1}/memory_versions", memory_id=memory_id, limit=100, page=page)["next_page"]

    def over_api(path: str) -> None:
        after = ""
        while after is not None:
            after = agent.api("history", path=path, limit=100, after=after)["next"]

    inputs, versions = [(path,)] * 100, f"{LONG_HISTORY} versions"
    yield from rows(
        f"History of {versions}", inputs, {"`/v1`": (over_v1, 2), "`/api`": (over_api, 0)}, {"git": git.history}
    )
    blame = {"`/api`": (lambda path: agent.api("blame", path=path), 2)}
    yield from rows(f"Blame over {versions}", inputs, blame, {"git": git.blame})


def _reviews(agent: Agent, vouch: Vouch, texts: Mapping[str, str]) -> Rows:
    edits = [(path, corpus.edited(texts[path])) for path in seeded.sample(list(texts), PENDING)]
    ours: list[str] = []
    theirs: list[str] = []
    yield from rows(
        "Propose",
        edits,
        {"`/api`": (lambda path, text: ours.append(agent.propose(path, texts[path], text)), 2)},
        {"vouch": lambda path, text: theirs.append(vouch.propose(path, text))},
    )
    yield from rows(
        f"List {PENDING} pending",
        [()] * 50,
        {"`/api`": (lambda: agent.api("proposals", limit=PENDING), 2)},
        {"vouch": lambda: vouch.call("list_pending")},
    )
    person = Person(agent.port, agent.store_id)
    shown = list(map(person.shown, ours))

    def accept_and_apply(at: int) -> None:
        person.accept(ours[at], shown[at])
        person.apply(person.preview())

    yield from rows(
        "Accept, preview and apply one",
        [(at,) for at in range(PENDING)],
        {"pages": (accept_and_apply, 2)},
        {"vouch": lambda at: vouch.call("approve", proposal_id=theirs[at])},
    )
