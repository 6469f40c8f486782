"""Disk edits and moves, store edits, applies, deletions, syncs and interrupted syncs, in any order, on real parts."""

import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path

from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from memoryreview.errors import Conflict
from memoryreview.mirrors.agreement import Place
from memoryreview.mirrors.folder import FolderSide
from memoryreview.mirrors.home import StoreSide
from memoryreview.mirrors.reconcile import reconcile
from memoryreview.review.plan import ideas_of
from memoryreview.review.queue import pending
from tests.support.cast import apply_accepted, files, judge, put, suggest

PATHS = ["/a.md", "/b.md", "/sub/c.md"]
changes = st.tuples(st.sampled_from(PATHS), st.sampled_from(["top", "end", "end", "rewrite", "delete", "move"]))
steps = st.one_of(
    st.tuples(st.sampled_from(["disk", "disk", "store", "apply"]), changes),
    st.tuples(st.just("sync"), st.sampled_from([None, None, 0, 1, 2, 3, 4])),
    st.tuples(st.just("decide"), st.sampled_from(["accept", "reject"])),
)


class Killed(Exception):
    pass


class Mortal:
    """Dies at the nth write or save of a round."""

    def __init__(self, real, clock):
        self.real, self.clock = real, clock

    def __getattr__(self, name):
        if name in ("write", "save", "propose") and next(self.clock):
            raise Killed
        return getattr(self.real, name)


def on_disk(folder):
    return {f"/{path.relative_to(folder)}": path.read_text() for path in folder.rglob("*") if path.is_file()}


def changed(text, how, line):
    lines = (text or "").splitlines(keepends=True)
    edited = {"top": [line, *lines], "end": [*lines, line], "rewrite": [line, *lines[1:]]}
    return None if how == "delete" else "".join(edited[how])


def lines_of(texts):
    return {line for text in texts for line in (text or "").splitlines()}


@settings(max_examples=150)
@given(
    st.lists(steps, min_size=4, max_size=20),
    st.sampled_from(["accept", "reject"]),
    st.sampled_from(["confirm", "restore"]),
)
def test_no_text_is_lost_and_the_two_sides_end_equal(owner, script, last_verdict, last_deletions):
    fresh = count()
    with tempfile.TemporaryDirectory() as name, transaction.atomic():
        folder = Path(name).resolve()
        ever_synced = set()

        def kept():
            proposed = (change.after for idea in ideas_of(list(owner.store.proposals.all())) for change in idea.changes)
            return lines_of([*owner.versions().values_list("content", flat=True), *proposed])

        def sync(dies_at=None, deletions="hold"):
            clock, before = (step == dies_at for step in count()), lines_of(on_disk(folder).values())
            sides = FolderSide(folder), StoreSide(owner, is_first_run=False), Place(owner.store, folder)
            with suppress(Killed):
                result = reconcile(*(Mortal(side, clock) for side in sides), deletions)
                assert result.skipped == []
                ever_synced.update(() if result.held else before)
            assert before - lines_of(on_disk(folder).values()) <= kept()
            assert ever_synced <= kept()

        def decide(verdict):
            judge(owner, verdict, *pending(owner))
            apply_accepted(owner)

        put(owner, dict.fromkeys(PATHS[:2], "first\nsecond\nthird\n"))
        sync()
        for actor, detail in script:
            if actor in ("sync", "decide"):
                {"sync": sync, "decide": decide}[actor](detail)
                continue
            path, how = detail
            texts = on_disk(folder) if actor == "disk" else files(owner)
            if how == "move":
                if path in on_disk(folder) and (free := sorted({*PATHS, "/d.md"} - on_disk(folder).keys())):
                    (folder / free[0][1:]).parent.mkdir(exist_ok=True)
                    (folder / path[1:]).rename(folder / free[0][1:])
                continue
            text = changed(texts.get(path), how, f"{actor} {next(fresh)}\n")
            if text is None and path not in texts:
                continue
            if actor == "disk":
                (target := folder / path[1:]).parent.mkdir(exist_ok=True)
                target.unlink() if text is None else target.write_text(text)
            elif actor == "store":
                put(owner, {path: text})
            else:
                with suppress(Conflict):
                    judge(owner, "accept", suggest(owner, {path: text}))
                apply_accepted(owner)

        for _ in range(3):
            sync(deletions=last_deletions)
            decide(last_verdict)
        assert on_disk(folder) == files(owner)
        transaction.set_rollback(True)
