"""Fills a new installation through the product's own rules: `python -m benchmarks.populate FILES VERSIONS`.

It prints the ids that pages take, by the names that the URL configuration gives them.
"""

# ruff: noqa: E402
import json
import os
import sys
from datetime import timedelta

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "memoryreview.settings"
django.setup()

from benchmarks import corpus
from benchmarks.corpus import seeded
from benchmarks.scratch import PASSWORD
from memoryreview import db
from memoryreview.accounts.keys import find_or_add_agent
from memoryreview.accounts.people import add_person
from memoryreview.audit.actors import operator
from memoryreview.cli.common import prepare_database
from memoryreview.dreams.control import start_dream
from memoryreview.jobs.models import Status
from memoryreview.mirrors.models import HostedVersion
from memoryreview.questions.files.entries import Entry
from memoryreview.questions.library import save_questions
from memoryreview.questions.runs import start_run
from memoryreview.review.apply import apply, preview
from memoryreview.review.decide import decide
from memoryreview.review.models import Verdict
from memoryreview.review.outside import propose_writes
from memoryreview.sources.library import put_source
from memoryreview.stores.access import Access, open_store
from memoryreview.stores.browse import read_file
from memoryreview.stores.commit import commit
from memoryreview.stores.manage import create_store
from memoryreview.stores.models import Cause
from memoryreview.stores.writes import Write
from memoryreview.text.content import sha256
from memoryreview.transcripts.readers.session_json import conversation_from
from memoryreview.transcripts.sessions import add_conversations
from memoryreview.trust.picture import picture
from memoryreview.trust.results import start_check
from memoryreview.worker.running import see_through

_DREAMT_FILES = 200
_EDITS_PER_COMMIT = 50


def populate(files: int, versions: int) -> dict[str, str]:
    """For every 100 files: 2 sessions, a source, and 3 proposals, of which one is applied and one rejected."""
    prepare_database()
    for setting in ("synchronous=OFF", "secure_delete=OFF", "cache_size=-1000000"):  # Only for this filling.
        db.fetch(f"PRAGMA {setting}", [])
    access, texts = create_store(operator(), "notes"), corpus.notes(files)
    paths = list(texts)
    # The dreams come early, while they are quick, and the pages that show one thing show the same in every size.
    texts |= {paths[1]: "# Deploys\n\n" + "- Deploys go out on Tuesdays, after the tests pass.\n" * 40}
    _add(access, texts, paths[:_DREAMT_FILES])
    (session,) = add_conversations(access, [conversation_from(corpus.session(0))])
    see_through(dream := start_dream(access))
    see_through(check := start_check(access))
    titles = (line[2:] for path in paths[2:22] for line in texts[path].splitlines() if line.startswith("# "))
    save_questions(access, [Entry(f"What is said of {title}?", [title]) for title in titles])
    see_through(run := start_run(access, local=True).dream)
    assert {dream.status, check.status, run.status} == {Status.COMPLETED}
    _add(access, texts, paths[_DREAMT_FILES:])
    _host(access, paths)
    for numbers in db.chunks(range(1, files // 50), 40):
        add_conversations(access, [conversation_from(corpus.session(number)) for number in numbers])
    sources = [put_source(access, f"source-{number}.md", corpus.note(8000))[0] for number in range(files // 100)]
    _rewrite(access, texts, versions - files)
    waiting = _review(access, texts, [paths[1], *seeded.sample(paths[2:], 3 * files // 100 - 1)])
    access = open_store(operator(), access.store.id)
    while not picture(access).is_complete:  # As the page of standings does when it is first opened.
        pass
    version = read_file(access, paths[1])
    return {
        "store_id": access.store.id,
        "name": paths[1][1:],
        "version_id": version.id,
        "changeset_id": version.changeset_id,
        "session_id": session.id,
        "dream_id": dream.id,
        "check_id": check.id,
        "run_id": run.id,
        "question_id": access.store.questions.earliest("position").id,
        "remote_id": "memver_1",
        "proposal_id": waiting,
        "source_id": sources[0].id,
        "person_id": add_person(operator(), "person", PASSWORD).id,
        "agent_id": find_or_add_agent(operator(), "agent").id,
    }


def _add(access: Access, texts: dict[str, str], paths: list[str]) -> None:
    for chunk in db.chunks(paths):
        commit(access, [Write(path, None, texts[path]) for path in chunk], Cause.IMPORT)


def _host(access: Access, paths: list[str]) -> None:
    """As if copied from a hosted store, which a benchmark cannot reach: two versions each of half of the files."""
    rows = [
        HostedVersion(
            store=access.store,
            remote_id=f"memver_{number}",
            memory_id=f"mem_{number // 2}",
            operation="modified" if number % 2 else "created",
            path=paths[number // 2],
            content=(text := corpus.note(300)),
            sha256=sha256(text),
            created_at=access.store.created_at + timedelta(milliseconds=number),
        )
        for number in range(len(paths))
    ]
    with access.locked():
        db.insert(rows)


def _rewrite(access: Access, texts: dict[str, str], edits: int) -> None:
    """The shortest tenth of the notes get all the edits, which keeps a million versions to minutes."""
    busy = sorted(texts, key=lambda path: len(texts[path]))[: len(texts) // 10]
    for commits in db.chunks(range(edits // _EDITS_PER_COMMIT), 100):
        with access.locked():
            for _ in commits:
                chosen = seeded.sample(busy, _EDITS_PER_COMMIT)
                writes = [Write(path, sha256(texts[path]), corpus.edited(texts[path])) for path in chosen]
                commit(access, writes, Cause.EDIT)
                texts |= {write.path: write.content for write in writes}


def _review(access: Access, texts: dict[str, str], paths: list[str]) -> str:
    """Returns a proposal that is left pending."""
    for number, path in enumerate(paths):
        write = Write(path, sha256(texts[path]), corpus.edited(texts[path]))
        proposal = propose_writes(access, [write], corpus.sentence(6), corpus.sentence(30))
        if number % 3 < 2:
            decide(access, proposal.id, (Verdict.ACCEPT, Verdict.REJECT)[number % 3], shown=None)
        if number % 3 == 0:
            apply(access, preview(access).digest)
    return proposal.id


if __name__ == "__main__":
    print(json.dumps(populate(*map(int, sys.argv[1:]))))
