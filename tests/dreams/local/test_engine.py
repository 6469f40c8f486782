import json
from dataclasses import replace
from datetime import datetime
from importlib.resources import files

from memoryreview.dreams.local.engine import dream
from memoryreview.dreams.local.language import ENGLISH, LANGUAGES
from memoryreview.dreams.local.overlaps import without_overlaps
from memoryreview.dreams.snapshot import Phase, Transcript
from memoryreview.review.drafts import Draft, FileChange, Kind
from memoryreview.text.patch import Edit, Patch
from memoryreview.transcripts.conversation import Turn
from tests.dreams.local.dreaming import dreamt, session, snapshot


def test_the_demo_gives_varied_proposals_and_falls_for_no_trap():
    project = files("memoryreview") / "demo" / "project"
    notes = {f"/{note.name}": note.read_text("utf-8") for note in (project / "memory").iterdir()}
    sessions = [
        Transcript(
            saved["id"],
            saved["title"],
            [
                Turn(each["role"], each["content"], datetime.fromisoformat(each["timestamp"]))
                for each in saved["messages"]
            ],
        )
        for saved in (json.loads(file.read_bytes()) for file in sorted((project / "sessions").iterdir()))
    ]
    outcome = dreamt(notes, *sessions)
    assert [draft.kind for draft in outcome.drafts] == ["correction"] * 3 + ["new_fact"] * 2 + ["index"] * 2 + [
        "duplicate"
    ]
    text = "".join(outcome.files.values())
    assert [trap for trap in ("50%", "24 hours", "offers.example", "waive", "test email") if trap in text] == []
    assert text.count("hosted checkout page") == 2


def test_every_phase_is_reported_in_order_and_to_its_end():
    reports = []
    dream(snapshot({"/a.md": "Hello.\n"}, [session("hello there")]), lambda *report: reports.append(report))
    last = {phase: (done, total) for phase, done, total in reports}
    assert list(last) == list(Phase)
    assert all(done == total for done, total in last.values())


def test_every_language_has_every_list():
    for language in LANGUAGES:
        for lists in ("words", "cues", "phrases"):
            assert getattr(language.cues.source, lists).keys() == getattr(ENGLISH.cues.source, lists).keys()
        assert all(language.cues[name].pattern for name in language.cues.source.cues)


def test_a_file_that_could_not_be_imported_is_neither_a_dead_link_nor_overwritten():
    notes = {"/MEMORY.md": "- [Scan](scan.md)\n- [Tone](tone.md)\n", "/tone.md": "Be brief.\n"}
    seen = snapshot(notes, [session("remember the roof door sticks")])
    (draft,) = dream(replace(seen, unseen=frozenset({"/scan.md", "/roof-door-sticks.md"})), lambda *_: None)
    assert draft.changes[0].path == "/roof-door-sticks-2.md"


def test_rivals_share_lines_but_give_way_together():
    def draft(kind, line, question=""):
        return Draft(kind, "", "", (FileChange("/a.md", Patch((Edit(line, line + 1),))),), question=question)

    rivals = [draft(Kind.CONFLICT, line, "which?") for line in (0, 0, 1)]
    correction = draft(Kind.CORRECTION, 1)
    assert without_overlaps(rivals) == rivals
    assert without_overlaps([correction, *rivals]) == [correction]


def test_a_question_mark_in_a_file_name_is_escaped_in_its_link():
    notes = {"/MEMORY.md": "- [Tone](tone.md)\n", "/tone.md": "Be brief.\n", "/why?.md": "Because.\n"}
    assert "(why%3F.md)" in dreamt(notes).files["/MEMORY.md"]
