"""The Claude engine: gather per batch, consolidate across batches against the relevant files, then grade."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from memoryreview.dreams.claude.briefing import Briefing, Observation, Outcome
from memoryreview.dreams.claude.client import Claude, ModelFailed, Unanswered
from memoryreview.dreams.claude.gather import gather
from memoryreview.dreams.claude.material import packed, size_of
from memoryreview.dreams.claude.shapes import Written
from memoryreview.dreams.claude.sizes import FILE_CHARACTERS, MAX_FILE_REQUESTS, OBSERVATION_CHARACTERS
from memoryreview.dreams.claude.splitting import in_parts
from memoryreview.dreams.claude.writer import Writer, diff_rows, evidence_row
from memoryreview.dreams.snapshot import Phase, Report, Snapshot
from memoryreview.review.records import Evidence
from memoryreview.text.merge import Change
from memoryreview.text.paths import INDEX_PATH

_Subject = Observation | str
"""What one request is about: observations, and the paths of files to look over."""

_MAX_DRAFTS = 50


def dream(snapshot: Snapshot, briefing: Briefing, claude: Claude, report: Report) -> Outcome:
    outcome = Outcome()
    observations = gather(snapshot, briefing, claude, outcome, report)
    outcome.patterns = [observation for observation in observations if not observation.stands_alone]
    written: list[tuple[Writer, Written]] = []

    def ask(subjects: Sequence[_Subject]) -> None:
        # Each request hears of the proposals before it, so that two do not say the same.
        so_far: list[dict[str, object]] = [{"state": "pending", "title": earlier.title} for _, earlier in written]
        writer = _writer(snapshot, replace(briefing, history=[*briefing.history, *so_far]), claude, subjects)
        written.extend((writer, proposal) for proposal in writer.write())

    def give_up(subjects: Sequence[_Subject], why: str) -> None:
        _leave(subjects, outcome)
        outcome.left_out.append(f"Claude did not weigh {len(subjects):,} observations or files, because {why}.")

    requests = _requests(snapshot, briefing, observations, outcome)
    for done, subjects in enumerate(requests):
        report(Phase.CONSOLIDATE, done, len(requests))
        if len(written) < _MAX_DRAFTS:
            list(in_parts(subjects, ask, give_up))
        else:
            give_up(subjects, "it had written enough for one review")
    for done, (writer, proposal) in enumerate(written):
        report(Phase.PRUNE, done, len(written))
        outcome.drafts += writer.vetted(proposal, outcome)
    if outcome.left_out and not claude.answered:
        raise ModelFailed(outcome.left_out[0])
    _drop_lone_answers(outcome)
    return outcome


def revise(
    snapshot: Snapshot,
    briefing: Briefing,
    claude: Claude,
    about: dict[str, str],
    changes: Sequence[Change],
    evidence: Sequence[Evidence],
) -> Outcome:
    """Redoes one proposal. `about` has its kind, title and reason, and the reviewer's comment."""
    outcome, comment = Outcome(), about["comment"]
    paths = [path for path in (*(c.path for c in changes), *(e.path for e in evidence)) if path in snapshot.notes]
    said = Observation("", about["title"], [comment], True, [found for found in evidence if found.session_id])
    writer = _writer(snapshot, briefing, claude, [*filter(None, paths), said])
    draft = {
        **about,
        "comment": None,
        "diff": diff_rows(changes),
        "evidence": [evidence_row(e, writer.sources) for e in evidence],
    }
    try:
        revised = writer.revise(draft, {"from": "a reviewer", "comment": comment})
    except Unanswered as why:
        raise ModelFailed(f"It was not revised, because {why}.") from None
    if revised:
        outcome.drafts += writer.vetted(revised, outcome)
    else:
        outcome.dropped.append((about["title"], "Claude found no honest way to do what the comment asks."))
    return outcome


def _requests(
    snapshot: Snapshot, briefing: Briefing, observations: list[Observation], outcome: Outcome
) -> list[Sequence[_Subject]]:
    by_topic = sorted([*observations, *briefing.earlier], key=lambda observation: observation.topic.casefold())
    requests: list[Sequence[_Subject]] = [
        batch for batch in packed(by_topic, _size, OBSERVATION_CHARACTERS) if not all(o.earlier for o in batch)
    ]
    if requests and sum(map(size_of, snapshot.notes.values())) <= FILE_CHARACTERS:
        return [[*requests[0], *briefing.fresh_paths], *requests[1:]]
    fresh = list(packed(briefing.fresh_paths, lambda path: size_of(snapshot.notes[path]), FILE_CHARACTERS * 2 // 3))
    if later := [path for batch in fresh[MAX_FILE_REQUESTS:] for path in batch]:
        _leave(later, outcome)
        outcome.left_out.append(f"Claude has yet to look over {len(later):,} files. Later dreams go on with them.")
    return [*requests, *fresh[:MAX_FILE_REQUESTS]]


def _size(observation: Observation) -> int:
    return len(observation.what) + sum(len(found.quote) + 80 for found in observation.evidence)


def _writer(snapshot: Snapshot, briefing: Briefing, claude: Claude, subjects: Sequence[_Subject]) -> Writer:
    """With all of a small store. Of a large one, the files named, the index, and each subject's best matches."""
    observations = [subject for subject in subjects if isinstance(subject, Observation)]
    named = [subject for subject in subjects if isinstance(subject, str)]
    notes = snapshot.notes
    if sum(map(size_of, notes.values())) <= FILE_CHARACTERS:
        return Writer(snapshot, briefing, claude, list(notes), observations)
    queries = [" ".join([o.topic, *o.keywords]) for o in observations if not o.earlier] + named
    matches = (path for rank in zip_longest(*map(briefing.search, queries)) for path in rank)
    room, paths = FILE_CHARACTERS, []
    for path in dict.fromkeys([*named, INDEX_PATH, *matches]):
        if path in notes and (path in named or size_of(notes[path]) <= room):
            room -= size_of(notes[path])
            paths.append(path)
    return Writer(snapshot, briefing, claude, paths, observations)


def _leave(subjects: Sequence[_Subject], outcome: Outcome) -> None:
    for subject in subjects:
        if isinstance(subject, str):
            outcome.unread_paths.add(subject)
        elif not subject.earlier:
            outcome.unread.update(found.session_id for found in subject.evidence if found.session_id)


def _drop_lone_answers(outcome: Outcome) -> None:
    """A question with one answer left would make the choice for the reviewer."""
    answers = Counter(draft.question for draft in outcome.drafts)
    lone = [draft for draft in outcome.drafts if draft.question and answers[draft.question] == 1]
    outcome.drafts = [draft for draft in outcome.drafts if draft not in lone]
    outcome.dropped += [(draft.title, "It answers a question whose other answer did not pass.") for draft in lone]
