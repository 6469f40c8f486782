"""Runs a dream on plain texts, holding every draft to what the server will check."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from memoryreview.dreams.local.engine import dream
from memoryreview.dreams.snapshot import Note, Snapshot, Transcript, Written
from memoryreview.text import frontmatter
from memoryreview.text.document import Document
from memoryreview.text.patch import Edit, Patch
from memoryreview.transcripts.conversation import Turn

WRITTEN = datetime(2026, 3, 1, tzinfo=UTC)


@dataclass
class Outcome:
    drafts: list
    files: dict


def session(*turns, day=10, unread_from=0):
    """A string is something the person typed, `day` days after the notes were written."""
    turns = [Turn("user", turn) if isinstance(turn, str) else turn for turn in turns]
    for turn in turns:
        turn.timestamp = None if day is None else WRITTEN + timedelta(days=day)
    return Transcript(f"day-{day}", "", turns, unread_from)


def snapshot(files, sessions=(), written=WRITTEN):
    notes = {}
    for path, text in sorted(files.items()):
        document = Document.parse(text)
        notes[path] = Note(path, document, [Written(frontmatter.modified(text) or written)] * len(document.lines))
    return Snapshot(WRITTEN + timedelta(days=400), notes, lambda: iter(sessions), len(sessions))


def dreamt(files, *sessions, written=WRITTEN):
    """Applies all that one dream proposes, and checks that a second has nothing to add."""
    drafts = dream(snapshot(files, sessions, written), lambda *_: None)
    for draft in drafts:
        check(draft, files, {each.id: each for each in sessions})
    after = applied(files, settled(drafts))
    assert settled(dream(snapshot(after, sessions, written), lambda *_: None)) == []
    return Outcome(drafts, after)


def settled(drafts):
    """A question is left for a person to answer."""
    return [draft for draft in drafts if not draft.question]


def check(draft, files, sessions):
    assert 0 < len(draft.title) <= 100 and "\n" not in draft.title
    assert draft.quotes
    assert len({change.path for change in draft.changes}) == len(draft.changes)
    for quote in draft.quotes:
        sources = [files[quote.path]] if quote.path else strings(sessions[quote.session_id].turns[quote.position])
        assert quote.text and any(quote.text in source for source in sources)


def strings(turn):
    given = turn.input.values() if isinstance(turn.input, dict) else [turn.input]
    return [text for text in (turn.content, *given) if isinstance(text, str)]


def applied(files, drafts):
    patches = {}
    for change in (change for draft in drafts for change in draft.changes):
        assert change.path in files or change.path == "/MEMORY.md" or change.path not in patches
        patches[change.path] = change.patch and patches.get(change.path, Patch()) + change.patch
    for kept in (kept for draft in drafts for kept in draft.relies_on):
        assert not any(Edit(kept.start, kept.end).collides(edit) for edit in patches.get(kept.path, Patch()).edits)
    after = {path: text for path, text in files.items() if path not in patches}
    for path, patch in patches.items():
        if patch:
            document = Document.parse(files.get(path, ""))
            assert patch.fits(document)
            after[path] = patch.apply(document)
    return after
