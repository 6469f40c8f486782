"""Cuts the difference between two sets of files into its smallest parts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from memoryreview.review.drafts import Reliance
from memoryreview.text.document import Document, bare
from memoryreview.text.index import entries
from memoryreview.text.links import resolve
from memoryreview.text.patch import Edit, Patch, matching_blocks, pairing
from memoryreview.text.paths import INDEX_PATH

Documents = Mapping[str, Document]

COMMON = 20
"""A line or word that stands in more places than this says nothing of where text went."""
_MARKUP = " \t\r-=*_#>|:`~+[]{}(),"


def says_something(line: str) -> bool:
    """Blank lines, rules and a front matter's time stamp do not."""
    return bool(line.strip(_MARKUP)) and not line.lstrip().startswith("modified:")


@dataclass(eq=False)
class Hunk:
    """One edit of a file, or the whole of a file that is made, deleted or renamed."""

    path: str
    base: Document | None
    patch: Patch | None
    new_path: str | None = None
    listed: list[str] = field(default_factory=list)
    """The files that it lists or unlists, if it is a line of an index."""
    needs: list["Hunk"] = field(default_factory=list)
    """What must land with it."""
    moves_to: list["Hunk"] = field(default_factory=list)
    relies_on: list[Reliance] = field(default_factory=list)
    vanishing: list[str] = field(default_factory=list)

    @cached_property
    def removed(self) -> dict[int, str]:
        lines = self.base.bare_lines if self.base else ()
        spans = [range(edit.start, edit.end) for edit in self.patch.edits] if self.patch else [range(len(lines))]
        return {at: lines[at].strip() for span in spans for at in span if says_something(lines[at])}

    @cached_property
    def added(self) -> list[str]:
        lines = (bare(line) for edit in (self.patch.edits if self.patch else ()) for line in edit.lines)
        return [line.strip() for line in lines if says_something(line)]

    @property
    def is_whole(self) -> bool:
        return self.base is None or self.patch is None or self.new_path is not None


def hunks_between(old: Documents, new: Documents) -> list[Hunk]:
    renames = _renames(old, new)
    hunks = []
    for path, base in sorted(old.items()):
        if path in renames:
            target = new[renames[path]]
            patch = _ended(Patch(tuple(_edit(base, target, *span) for span in _spans(base, target))), base, target)
            hunks.append(Hunk(path, base, patch, renames[path]))
        elif path not in new:
            hunks.append(Hunk(path, base, None))
        elif base.bare_lines != new[path].bare_lines:
            hunks += _edits(path, base, new[path], renames)
    made = sorted(new.keys() - old.keys() - set(renames.values()))
    return hunks + [Hunk(path, None, Patch.between("", new[path].text)) for path in made]


def _renames(old: Documents, new: Documents) -> dict[str, str]:
    """Pairs a file that is gone with a new one that is mostly the same."""
    gone, made = sorted(old.keys() - new.keys()), sorted(new.keys() - old.keys())
    copies = defaultdict(list)
    for path in reversed(made):
        copies[new[path].bare_lines].append(path)
    renames = {path: same.pop() for path in gone if (same := copies.get(old[path].bare_lines))}
    free = {path: _body(new[path]) for same in copies.values() for path in same}
    holders = defaultdict(list)
    for path, lines in free.items():
        for line in lines:
            holders[line].append(path)
    for path in gone:
        lines = set() if path in renames else _body(old[path])
        shared = Counter(other for line in lines if len(holders[line]) <= COMMON for other in holders[line])
        for other in sorted(shared.keys() & free.keys(), key=lambda other: (-shared[other], other)):
            if 2 * len(lines & free[other]) > max(len(lines), len(free[other])):
                renames[path] = other
                del free[other]
                break
    return renames


def _body(document: Document) -> set[str]:
    return {line.strip() for line in document.bare_lines[document.body_start :] if says_something(line)}


def _spans(old: Document, new: Document) -> Iterator[tuple[range, range]]:
    old_at = new_at = 0
    for a, b, size in matching_blocks(old.bare_lines, new.bare_lines):
        if (a, b) != (old_at, new_at):
            yield range(old_at, a), range(new_at, b)
        old_at, new_at = a + size, b + size


def _edit(old: Document, new: Document, out: range, into: range) -> Edit:
    if old.lines and old.newline != new.newline:
        return Edit.of(old, out.start, out.stop, new.bare_lines[into.start : into.stop])
    return Edit(out.start, out.stop, new.lines[into.start : into.stop])


def _ended(patch: Patch, old: Document, new: Document) -> Patch:
    """A byte order mark or final newline changes only along with a line."""
    if not patch.edits:
        return patch
    bom, open_end = (None if a == b else b for a, b in ((old.bom, new.bom), (old.open_end, new.open_end)))
    return replace(patch, bom=bom, open_end=open_end)


def _edits(path: str, old: Document, new: Document, renames: Mapping[str, str]) -> list[Hunk]:
    was = {at: renames.get(target, target) for at, target in _listed(path, old).items()}
    now = _listed(path, new)
    spans = [part for span in _spans(old, new) for part in _by_entry(*span, was, now)]
    hunks = []
    for number, (out, into) in enumerate(spans, 1):
        patch = Patch((_edit(old, new, out, into),))
        listed = [was[at] for at in out if at in was] + [now[at] for at in into if at in now]
        hunks.append(Hunk(path, old, _ended(patch, old, new) if number == len(spans) else patch, listed=listed))
    return hunks


def _listed(path: str, document: Document) -> dict[int, str]:
    found = entries(document) if path.endswith(INDEX_PATH) else []
    return {entry.line: target for entry in found if (target := resolve(path, entry.target))}


def _by_entry(out: range, into: range, was: Mapping[int, str], now: Mapping[int, str]) -> Iterator[tuple[range, range]]:
    """Neighbouring lines of an index are about different files, so each is a change of its own."""
    if not any(at in was for at in out) and not any(at in now for at in into):
        yield out, into
        return
    pairs = pairing([was.get(at) for at in out], [now.get(at) for at in into])
    done = 0
    for step in range(len(out) + 1):
        at, upto = out.start + step, len(into) if step == len(out) else pairs.get(step, done)
        yield from ((range(at, at), into[new : new + 1]) for new in range(done, upto))
        done = upto + (step in pairs)
        if step < len(out):
            yield range(at, at + 1), into[upto:done]
