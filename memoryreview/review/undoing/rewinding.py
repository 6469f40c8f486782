"""Works out the writes that take earlier changes back out of a store as it is now."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from memoryreview import db
from memoryreview.errors import Conflict
from memoryreview.review.models import Proposal, State
from memoryreview.review.plan import ideas_of
from memoryreview.stores.access import Access, Right
from memoryreview.stores.current import paths_near
from memoryreview.stores.models import Memory, Version
from memoryreview.stores.writes import Dated, Write
from memoryreview.text.merge import Idea, Outcome, merge
from memoryreview.text.paths import PathSet
from memoryreview.text.rebase import Stale
from memoryreview.text.undoing import undone

_REDACTED = "Text that this needs has been redacted."


class File(NamedTuple):
    path: str
    text: str


class Step(NamedTuple):
    """What a change did to one file. None is no file."""

    memory_id: str
    before: File | None
    after: File | None


def file_of(version: Version | None) -> File | None:
    if version and not version.path:
        raise Conflict(_REDACTED)
    return None if version is None or version.text is None else File(version.path, version.text)


def step_of(version: Version) -> Step:
    return Step(version.memory_id, file_of(version.previous), file_of(version))


def steps_of(proposal: Proposal, without: Iterable[str] = ()) -> list[Step]:
    """Its part of its apply: that apply, played again with it and without it. `without` are undone already."""
    paths = {change.path for change in proposal.changes}
    if not paths:
        raise Conflict(_REDACTED)
    same_apply = Proposal.objects.filter(changeset=proposal.changeset_id, state=State.APPLIED).exclude(id__in=without)
    neighbours = same_apply.filter(mentions__path__in=paths).distinct().order_by("number")
    ideas = [Idea(i.id, i.label, [c for c in i.changes if c.path in paths]) for i in ideas_of(list(neighbours))]
    written = Version.objects.filter(changeset=proposal.changeset_id).select_related("previous")
    versions = {
        version.previous.path if version.previous else version.path: version
        for version in written.filter(path__in=paths) | written.filter(previous__path__in=paths)
    }
    if paths - versions.keys() and written.filter(path="").exists():
        raise Conflict(_REDACTED)
    bases = {path: file for path, version in versions.items() if (file := file_of(version.previous))}

    def played(chosen: Sequence[Idea]) -> dict[str, File | None]:
        outcomes = merge({path: file.text for path, file in bases.items()}, (), chosen).files
        return bases | {o.path: None if o.after is None else File(o.new_path or o.path, o.after) for o in outcomes}

    before, after = played([idea for idea in ideas if idea.id != proposal.id]), played(ideas)
    return [Step(versions[path].memory_id, before.get(path), after.get(path)) for path in paths & versions.keys()]


class Rewind:
    """The files as they would be. Take changes back latest first."""

    def __init__(self, access: Access) -> None:
        self.access = access
        self.heads: dict[str, Version] = {}
        self.files: dict[str, File | None] = {}

    def take_back(self, steps: Sequence[Step]) -> None:
        """All of them, or else raises `Conflict` and takes none."""
        self._load(steps)
        self.files |= {step.memory_id: self._without(step) for step in steps}

    def put_back(self, steps: Sequence[Step]) -> None:
        """Sets each file to its `before`, whatever has happened to it since."""
        self._load(steps)
        self.files |= {step.memory_id: step.before for step in steps}

    def _load(self, steps: Sequence[Step]) -> None:
        for chunk in db.chunks([step.memory_id for step in steps if step.memory_id not in self.heads]):
            for memory in Memory.objects.filter(id__in=chunk).select_related("head"):
                self.heads[memory.id] = memory.head
                self.files[memory.id] = file_of(memory.head) if memory.path else None
        for step in steps:
            files = (step.before, step.after, self.files[step.memory_id])
            if not all(self.access.allows(Right.DECIDE, file.path) for file in files if file):
                self.access.require(Right.DECIDE)  # Without naming a path that they may not see.

    def _without(self, step: Step) -> File | None:
        before, after, now = step.before, step.after, self.files[step.memory_id]
        if now == before or before == after:
            return now
        if now is None:
            if after:
                raise Conflict(f"{after.path} has been deleted since. Restore it first.")
            return before
        if after is None:
            raise Conflict(f"{now.path} has been brought back and changed since.")
        try:
            text = undone(before.text if before else None, after.text, now.text)
        except Stale as why:
            raise Conflict(f"{now.path} {why}. Revert the later change first, or edit the file.") from None
        return None if text is None else File(before.path if before and now.path == after.path else now.path, text)

    def result(self) -> tuple[list[Write], list[Outcome]]:
        changes = sorted(self._changes(), key=lambda change: change[0].path)
        writes = [write for write, _ in changes]
        arriving = [write.destination for write in writes if write.new_path or write.base_sha256 is None]
        leaving = {write.path for write in writes if write.new_path or write.content is None}
        in_use = PathSet(paths_near(self.access.store, arriving) - leaving)
        for path in arriving:
            if in_use.clash(path):
                raise Conflict(f"Another file now stands in the way of {path}. Move that one first.")
            in_use.add(path)
        return writes, [Outcome(write.path, before, write.content, write.new_path, []) for write, before in changes]

    def _changes(self) -> Iterator[tuple[Write, str | None]]:
        for memory_id, file in self.files.items():
            head = self.heads[memory_id]
            # Old words return, so today cannot date a "yesterday" in them, nor make them newer than a transcript.
            write = Write(head.path, head.sha256, file.text if file else None, written=Dated(None))
            if head.text is None and file:
                yield replace(write, path=file.path, base_sha256=None, memory_id=memory_id), None
            elif head.text is not None and file != (head.path, head.text):
                yield replace(write, new_path=file.path if file and file.path != head.path else None), head.text
