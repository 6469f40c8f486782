"""What must hold once all is quiet again. Each check yields what it finds wrong."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator

from benchmarks.drill.site import Site
from benchmarks.drill.traffic import SIDES, Acknowledged

GAVE_UP = "It was interrupted 3 times."


def all_faults(site: Site, done: Acknowledged) -> dict[str, list[str]]:
    return {name: list(check(site, done)) for name, check in CHECKS.items()}


def _column(site: Site, statement: str) -> list[str]:
    return [value for (value,) in site.sql(statement)]


def _places(site: Site, folder: str) -> dict[str, list[str]]:
    """For each token in that folder as it stands, the name of the file of each line that holds it."""
    places = defaultdict(list)
    heads = "SELECT m.path, v.content FROM stores_memory m JOIN stores_version v ON v.id = m.head_id ORDER BY 1"
    for path, text in site.sql(heads):
        for line in text.splitlines() if path and path.startswith(f"/{folder}/") else ():
            places[line.removeprefix("- ")].append(path.rpartition("/")[2].removesuffix(".md"))
    return places


def lost_writes(site: Site, done: Acknowledged) -> Iterator[str]:
    written = _places(site, "written")
    said = _column(site, "SELECT content FROM transcripts_message WHERE role = 'user'")
    for what, acknowledged, found in (
        ("write", done.writes, written),
        ("session", done.sessions, [text.split()[-1] for text in said]),
        ("proposal", done.proposals, [t.split()[-1] for t in _column(site, "SELECT title FROM review_proposal")]),
        ("acceptance of", done.acceptances, _column(site, "SELECT proposal_id FROM review_decision")),
        ("apply", done.applies, _column(site, "SELECT id FROM stores_changeset")),
        ("dream", done.dreams, _column(site, "SELECT id FROM jobs_job")),
    ):
        yield from (f"The {what} {lost} was acknowledged, and is gone." for lost in set(acknowledged) - set(found))
    yield from (f"The write {token} is in {files}." for token, files in written.items() if files != list(SIDES))


def bad_applies(site: Site, done: Acknowledged) -> Iterator[str]:
    places, lessons = _places(site, "reviewed"), _places(site, "lessons")
    receipts = Counter(
        proposal
        for ids in _column(site, "SELECT CAST(proposal_ids AS text) FROM stores_changeset WHERE cause = 'apply'")
        for proposal in json.loads(ids)
    )
    applied = Counter[str]()
    for proposal, title, state in site.sql("SELECT id, title, state FROM review_proposal"):
        if receipts[proposal] != (state == "applied"):
            yield f"The proposal {proposal} is {state}, and in {receipts[proposal]} changesets."
        applied[title] += state == "applied"
    for verb, found, files in (("Add", places, len(SIDES)), ("Lesson", lessons, 1)):
        for token in {*found, *(title.split()[1] for title in applied if title.startswith(f"{verb} t"))}:
            times = applied[f"{verb} {token}"]
            if times > 1 or not len(set(found[token])) == len(found[token]) == times * files:
                yield f"{token} was applied {times} times, and is in {found[token]}."


def false_dreams(site: Site, done: Acknowledged) -> Iterator[str]:
    made = Counter(_column(site, "SELECT dream_id FROM review_proposal"))
    events = _column(site, "SELECT details FROM audit_event WHERE action = 'dream.completed'")
    completions = Counter(json.loads(details)["dream"] for details in events)
    dreams = "SELECT id, status, error, proposed FROM jobs_job JOIN dreams_dream ON job_ptr_id = id"
    for dream, status, error, proposed in site.sql(dreams):
        if (completions[dream], made[dream]) != ((1, proposed) if status == "completed" else (0, 0)):
            yield f"{dream} is {status}: {completions[dream]} completions, {made[dream]} of {proposed} proposals."
        if status == "failed" and error != GAVE_UP:
            yield f"{dream} failed: {error}"
    lessons = Counter(_column(site, "SELECT title FROM review_proposal WHERE state != 'stale'"))
    for _, token, is_read in sessions(site):
        if (count := lessons[f"Lesson {token}"]) != is_read:
            yield f"The session {token} is {'read' if is_read else 'unread'}, and led to {count} proposals."


def sessions(site: Site) -> list[tuple[str, str, bool]]:
    """Each one's store and token, and whether the model has read it."""
    marks = "LEFT JOIN dreams_mark m ON m.session_id = s.id AND m.reader = 'model' AND m.position = s.message_count"
    return site.sql(f"SELECT s.store_id, s.title, m.id IS NOT NULL FROM transcripts_session s {marks}")


def stuck_jobs(site: Site, done: Acknowledged) -> Iterator[str]:
    for job, status in site.sql("SELECT id, status FROM jobs_job WHERE status IN ('pending', 'running')"):
        yield f"{job} is still {status}."


def broken_chains(site: Site, done: Acknowledged) -> Iterator[str]:
    if (verified := site.run("verify")).returncode:
        yield from (verified.stdout + verified.stderr).splitlines() or ["`verify` failed in silence."]


CHECKS = {
    "acknowledged writes lost or torn": lost_writes,
    "partial or double applies": bad_applies,
    "dreams falsely completed or failed": false_dreams,
    "jobs stuck": stuck_jobs,
    "chains that fail to verify": broken_chains,
}
