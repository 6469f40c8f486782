"""Pages, search and writes on 2,000 files with 20,000 versions, and on fifty times that."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from typing import Any

from benchmarks import corpus
from benchmarks.clients import Agent, Person, Refused, sha256
from benchmarks.corpus import seeded
from benchmarks.scratch import KEPT, ROOT, Scratch
from benchmarks.timing import Times, figure, race, table, verdict
from benchmarks.versus import NOTES, Rows

FACTOR = 50
VERSIONS_PER_FILE = 10
_PAGE_SAMPLES = 30
_PAGE_TARGET = "2×, p95 under 100"
# These hand over the whole store, so they are timed as commands.
_DOWNLOADS = (".zip", ".csv", ".jsonl")


@dataclass
class Site:
    addresses: dict[str, str]
    agent: Agent
    person: Person


def _python(scratch: Scratch, module: str, *arguments: object) -> str:
    return subprocess.check_output([sys.executable, "-m", module, *map(str, arguments)], env=scratch.env, text=True)


@contextmanager
def site(files: int) -> Iterator[Site]:
    """Served, from an installation that is kept until the schema or the seeded data changes."""
    makers = [*sorted(ROOT.glob("memoryreview/*/migrations/0*.py")), ROOT / "memoryreview/stores/search_index.py"]
    makers += [ROOT / "benchmarks/corpus.py", ROOT / "benchmarks/populate.py"]
    scratch = Scratch(KEPT / f"files-{files}")
    saved = scratch.folder / f"{sha256(''.join(file.read_text() for file in makers))[:8]}.json"
    if not saved.exists():
        print(f"(building {scratch.folder})", file=sys.stderr)
        shutil.rmtree(scratch.folder, ignore_errors=True)
        ids = json.loads(_python(scratch, "benchmarks.populate", files, files * VERSIONS_PER_FILE))
        saved.write_text(json.dumps([ids, scratch.admit("notes")]))
    ids, key = json.loads(saved.read_text())
    addresses = json.loads(_python(scratch, "benchmarks.pages", json.dumps(ids)))
    with scratch.serving() as port:
        yield Site(addresses, Agent(port, key, ids["store_id"]), Person(port, ids["store_id"]))


def scale() -> None:
    with site(NOTES) as small, site(NOTES * FACTOR) as large:
        sizes = [f"{NOTES:,} files", f"{NOTES * FACTOR:,} files", "Ratio", "Target"]
        pages, untimed = _pages(small, large)
        missed = [row for row in pages if "missed" in str(row[-1])]
        others = [f"The other {len(pages) - len(missed)} pages", "", "", "", verdict(_PAGE_TARGET, True)]
        table(f"With {FACTOR} times the data", ["Work", *sizes], [*_calls(small, large), *missed, others])
        table("Every page", ["Page", *sizes[:-1]], (row[:-1] for row in pages))
        names = ", ".join(f"`{name}`" for name in untimed)
        print(f"\nNot timed, as they only redirect or exist only until there is an admin: {names}.")


def _both(work: Any, small: Site, large: Site, inputs: list[tuple[Any, ...]]) -> tuple[Times, Times, str]:
    few, many = race({"small": partial(work, small), "large": partial(work, large)}, inputs, turn=5, seconds=8).values()
    return few, many, f"{figure(many.median / few.median)}×"


def _calls(small: Site, large: Site) -> Rows:
    def search(on: Site, words: str) -> None:
        on.agent.api("search", q=words, limit=10)

    def write(on: Site, text: str) -> None:
        on.agent.post(f"{on.agent.v1}/memories/{written[on.agent.port]}", content=text)

    texts = [file["content"] for file in small.agent.api("files", content=True)["files"]]
    few, many, ratio = _both(search, small, large, [(corpus.query(texts),) for _ in range(400)])
    yield ["Search", few, many, ratio, verdict("p95 under 50", many.p95 < 50)]
    commonest = [(word,) for word in seeded.sample(corpus.vocabulary()[: corpus.COMMONEST], 20)]
    yield [f"Search for one of the {corpus.COMMONEST} commonest words", *_both(search, small, large, commonest), ""]
    paths = [(corpus.path_of(number),) for number in seeded.sample(range(NOTES), 200)]
    for route in ("file", "history", "blame"):
        yield [f"`/api/{route}`", *_both(lambda on, path: on.agent.api(route, path=path), small, large, paths), ""]  # noqa: B023
    yield [
        "List 100",
        *_both(lambda on: on.agent.get(f"{on.agent.v1}/memories", limit=100), small, large, [()] * 100),
        "",
    ]
    written = {
        on.agent.port: on.agent.get(f"{on.agent.v1}/memories", limit=1)["data"][0]["id"] for on in (small, large)
    }
    # Not the seed's own notes, which an earlier run may have left there.
    fresh = [(f"{corpus.note(corpus.NOTE_BYTES)}{large.agent.port}\n",) for _ in range(100)]
    yield ["Write", *_both(write, small, large, fresh), ""]

    def look_again(on: Site, text: str, page: str) -> None:
        """A large store's figures on these pages are kept until it changes."""
        write(on, text)
        on.person.page(f"{on.person.root}/{page}/")

    for page in ("trust", "map"):
        few, many, ratio = _both(look_again, small, large, [(text, page) for (text,) in fresh[:_PAGE_SAMPLES]])
        yield [f"A write, then `…/{page}/`", few, many, ratio, _page_verdict(few, many)]


def _page_verdict(few: Times, many: Times) -> str:
    return verdict(_PAGE_TARGET, many.median <= 2 * few.median and many.p95 < 100)


def _pages(small: Site, large: Site) -> tuple[list[list[object]], list[str]]:
    """The rows, and the pages that could not be opened."""
    rows, untimed = [], []
    for route in small.addresses:
        name = route.replace("/stores/{store_id}", "…")

        def visit(on: Site, route: str = route) -> None:
            on.person.page(on.addresses[route] + f"?q={corpus.vocabulary()[2000]}" * ("search" in route))

        if route.endswith(_DOWNLOADS):
            continue
        try:
            visit(small)
        except Refused as error:
            if error.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
                raise
            untimed += [name] * (error.status != HTTPStatus.METHOD_NOT_ALLOWED)
            continue
        if small.person.response.status == HTTPStatus.OK:
            few, many, ratio = _both(visit, small, large, [()] * _PAGE_SAMPLES)
            rows.append([f"`{name}`", few, many, ratio, _page_verdict(few, many)])
    return rows, untimed
