"""Combines proposals into one set of file changes. Each goes in whole and exactly, or is stale and says why."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

from memoryreview.text.content import MAX_CONTENT_BYTES
from memoryreview.text.document import Document
from memoryreview.text.patch import Edit, Patch
from memoryreview.text.paths import INDEX_PATH, PathSet
from memoryreview.text.rebase import Rebase, Stale
from memoryreview.text.typed import as_edited


@dataclass(frozen=True)
class Change:
    path: str
    base: str | None
    """The file as it was proposed against; None where there was none."""
    patch: Patch | None
    """None deletes the file."""
    new_path: str | None = None

    @property
    def after(self) -> str | None:
        return None if self.patch is None else self.patch.apply(self.document)

    @cached_property
    def document(self) -> Document:
        return Document.parse(self.base or "")

    @property
    def added(self) -> list[str]:
        return [line for edit in self.patch.ordered() for line in edit.lines] if self.patch else []

    @property
    def removed(self) -> list[str]:
        lines = self.document.lines
        return [line for e in self.patch.ordered() for line in lines[e.start : e.end]] if self.patch else list(lines)


@dataclass(frozen=True)
class Passage:
    """Lines of `base` that must survive. With no lines, the file must stay at its path."""

    path: str
    base: str
    start: int
    end: int


@dataclass(frozen=True)
class Idea:
    id: str
    label: str
    changes: Sequence[Change]
    relies_on: Sequence[Passage] = ()


@dataclass(frozen=True)
class Outcome:
    path: str
    before: str | None
    after: str | None
    new_path: str | None
    ideas: list[str]


@dataclass(frozen=True)
class Merged:
    files: list[Outcome]
    stale: dict[str, str]
    """The reason, by idea."""


class _LeftOut(Exception):
    pass


@dataclass
class _File:
    """What the ideas admitted so far do to one file, in the lines of its current text."""

    document: Document
    patch: Patch = field(default_factory=Patch)
    size: int = 0
    taken: list[tuple[Edit, Idea]] = field(default_factory=list)
    ideas: list[Idea] = field(default_factory=list)
    deleted_by: Idea | None = None
    moved_by: Idea | None = None
    new_path: str | None = None


def merge(files: Mapping[str, str], paths: Collection[str], ideas: Sequence[Idea]) -> Merged:
    """`files` holds the current text of every file that the ideas name; `paths` every path that a new one could hit."""
    return _Merger(files, paths).merge(ideas)


def merge_texts(base: str, changed: str, current: str) -> str | None:
    """`current` with the edits that led from `base` to `changed`. None if they do not land exactly."""
    if Document.parse(base).newline != Document.parse(changed).newline and current != base:
        changed = as_edited(base, changed)  # New line endings alone must not clash with every other edit.
    edits = Idea("", "", [Change("/", base, Patch.between(base, changed))])
    return next((file.after for file in merge({"/": current}, (), [edits]).files), None)


def stale_alone(files: Mapping[str, str], paths: Collection[str], ideas: Sequence[Idea]) -> dict[str, str]:
    """Why each idea would be stale even if it were the only one."""
    merger = _Merger(files, paths)
    return {key: why for idea in ideas for key, why in merger.merge([idea]).stale.items()}


class _Merger:
    def __init__(self, files: Mapping[str, str], paths: Collection[str]) -> None:
        self.texts = files
        self.in_use = PathSet([*files, *paths])
        self.parse = cache(Document.parse)
        self.rebase = cache(lambda base, path: Rebase(self.parse(base), self.parse(files[path])))

    def merge(self, ideas: Sequence[Idea]) -> Merged:
        unsupported: dict[str, str] = {}
        while True:
            self.files: dict[str, _File] = {}
            self.claimed = PathSet()
            self.needs: dict[str, list[tuple[str, Edit]]] = defaultdict(list)
            stale = dict(unsupported)
            for idea in ideas:
                try:
                    if idea.id not in stale:
                        self._admit(idea)
                except _LeftOut as why:
                    stale[idea.id] = str(why)
            # Leaving an idea out frees its lines for later ones, so the round is played again.
            if not (found := self._unsupported([idea for idea in ideas if idea.id not in stale])):
                return Merged([self._outcome(path) for path in sorted(self.files) if self.files[path].ideas], stale)
            unsupported |= found

    def _admit(self, idea: Idea) -> None:
        self.needs[idea.id] = [(passage.path, self._find(passage)) for passage in idea.relies_on]
        placed = []
        for change in idea.changes:
            try:
                placed.append((change, *self._place(change)))
            except Stale as why:
                raise _LeftOut(f"{change.path} {why}.") from None
        for change, patch, size in placed:
            file = self.files[change.path]
            file.ideas.append(idea)
            if patch is None:
                file.deleted_by = idea
                continue
            file.patch, file.size = file.patch + patch, size
            file.taken += [(edit, idea) for edit in patch.edits]
            if change.new_path:
                file.moved_by, file.new_path = idea, change.new_path
            if change.new_path or change.base is None:
                self.claimed.add(change.new_path or change.path)

    def _find(self, passage: Passage) -> Edit:
        if passage.path not in self.texts:
            raise _LeftOut(f"It relies on {passage.path}, which has been moved or deleted.")
        length = passage.end - passage.start
        start = self.rebase(passage.base, passage.path).find(passage.start, passage.end) if length else 0
        if start is None:
            raise _LeftOut(f"It relies on a passage in {passage.path} that has changed or gone.")
        return Edit(start, start + length)

    def _place(self, change: Change) -> tuple[Patch | None, int]:
        """The change's patch in current lines, and the file's size with it."""
        text = self.texts.get(change.path, "")
        if change.path not in self.files:
            self.files[change.path] = _File(self.parse(text), size=len(text.encode()))
        file = self.files[change.path]
        if file.deleted_by:
            raise Stale(f"is deleted by {file.deleted_by.label}")
        if change.base is not None and change.path not in self.texts:
            raise Stale("has been moved or deleted")
        if change.patch is None:
            if self.parse(change.base or "").bare_lines != file.document.bare_lines:
                raise Stale("has changed since its deletion was proposed")
            if file.ideas:
                raise Stale(f"is also changed by {file.ideas[0].label}")
            return None, 0

        if change.base is not None:
            patch = self.rebase(change.base, change.path).patch(change.patch)
        elif change.path.endswith(INDEX_PATH) and (file.ideas or change.path in self.texts):
            patch = self._index_lines(change, file)
        else:
            self._check_free(change.path)
            patch = change.patch
        if change.new_path:
            if file.moved_by:
                raise Stale(f"is also moved by {file.moved_by.label}")
            self._check_free(change.new_path)
        if not patch.fits(file.document):
            raise Stale("has been rearranged where this edits it")
        for edit in patch.edits:
            if rival := next((idea for other, idea in file.taken if edit.collides(other)), None):
                raise Stale(f"is changed in the same lines by {rival.label}")
        return patch, self._size(file, patch)

    def _index_lines(self, change: Change, file: _File) -> Patch:
        """An index that was to be created exists by now, so the lines that it lacks go at its end."""
        present = set(Document.parse(file.patch.apply(file.document)).bare_lines)
        lines = [line for line in self.parse(change.after or "").bare_lines if line.strip() and line not in present]
        end = len(file.document.lines)
        return Patch((Edit.of(file.document, end, end, lines),) if lines else ())

    def _check_free(self, path: str) -> None:
        if other := self.in_use.clash(path):
            raise _LeftOut(f"{path} already exists." if other == path else f"{path} cannot exist beside {other}.")
        if other := self.claimed.clash(path):
            raise _LeftOut(f"An earlier proposal already creates {other}.")

    def _size(self, file: _File, patch: Patch) -> int:
        size = file.size
        for edit in patch.edits:
            size += len("".join(edit.lines).encode()) - len(
                "".join(file.document.lines[edit.start : edit.end]).encode()
            )
        # The running sum leaves out a byte order mark and the last newline, so near the limit it is measured.
        if size > MAX_CONTENT_BYTES - 8 and len((file.patch + patch).apply(file.document).encode()) > MAX_CONTENT_BYTES:
            raise Stale(f"would grow past {MAX_CONTENT_BYTES:,} bytes")
        return size

    def _unsupported(self, admitted: Sequence[Idea]) -> dict[str, str]:
        """Ideas that rely on what another removes. Of two that remove each other's copy, the later gives way."""
        found: dict[str, str] = {}
        for idea in reversed(admitted):
            for path, lines in self.needs[idea.id]:
                if file := self.files.get(path):
                    removers = [other for edit, other in file.taken if edit.end > edit.start and edit.collides(lines)]
                    whole = [file.deleted_by, None if lines.end > lines.start else file.moved_by]
                    for other in (*removers, *whole):
                        if other and other is not idea and other.id not in found:
                            found[idea.id] = f"It relies on text in {path} that {other.label} takes away."
        return found

    def _outcome(self, path: str) -> Outcome:
        file = self.files[path]
        after = None if file.deleted_by else file.patch.apply(file.document)
        return Outcome(path, self.texts.get(path), after, file.new_path, [idea.id for idea in file.ideas])
