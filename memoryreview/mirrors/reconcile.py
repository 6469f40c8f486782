"""The three-way reconciliation: their side, our side, and the last agreed state.

The agreed state moves only after the write that it describes, so a run can be cut short anywhere and done again.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from posixpath import basename
from typing import Literal

from memoryreview import db
from memoryreview.errors import Refusal
from memoryreview.mirrors.sides import Agreement, Home, Listing, Memo, Side, agreed_texts
from memoryreview.stores.writes import Write
from memoryreview.text.content import sha256
from memoryreview.text.merge import merge_texts
from memoryreview.text.patch import Patch
from memoryreview.text.paths import ancestors

Deletions = Literal["hold", "confirm", "restore"]
"""What to do when one side has lost all or most of its files."""

_BATCH = 500
_MANY_DELETIONS = 3
_RECENT_VERSIONS = 20
_EMPTY = sha256("")
_OPEN = ("pending", "accepted")
_NONE = Agreement("")


@dataclass
class Synced:
    pulled: list[str] = field(default_factory=list)
    pushed: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    """Changed on both sides, or where only review may change it. A proposal holds the other side's text."""
    held: list[str] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)
    """Those of `pulled` and `pushed` that were deletions."""
    moved: dict[str, str] = field(default_factory=dict)
    """Those of `pulled` that were renames: the new path, by the old."""
    sessions: int = 0
    """How many are new or have grown."""
    skipped: list[dict[str, str]] = field(default_factory=list)

    def after(self, earlier: "Synced") -> "Synced":
        """This run's state, with what an earlier run moved."""
        return replace(
            self,
            pulled=earlier.pulled + self.pulled,
            pushed=earlier.pushed + self.pushed,
            deleted=earlier.deleted + self.deleted,
            moved=earlier.moved | self.moved,
        )


def reconcile(theirs: Side, ours: Home, memo: Memo, deletions: Deletions = "hold") -> Synced:
    return _Run(theirs, ours, memo).run(deletions)


class _Run:
    def __init__(self, theirs: Side, ours: Home, memo: Memo) -> None:
        self.theirs, self.ours, self.memo, self.result = theirs, ours, memo, Synced()

    def run(self, deletions: Deletions) -> Synced:
        there, here, self.agreed = self.theirs.listing(), self.ours.listing(), dict(self.memo.agreements())
        unusable = there.unusable | here.unusable
        known = there.hashes.keys() | here.hashes.keys() | self.agreed.keys()
        paths = {path for path in known if unusable.keys().isdisjoint([path, *ancestors(path)])}
        self._skip({path: why for path, why in (unusable | there.remarks).items() if why})
        self.have_met = bool(self.agreed)
        if not self.have_met:
            self._recognise({p: sha for p, sha in there.hashes.items() if p in paths and sha != here.hashes.get(p)})
        self.states = self.ours.states({agreement.waiting for agreement in self.agreed.values()} - {""})
        for moves in db.chunks(list(self._moves(paths, there, here)), _BATCH):
            self._follow(dict(moves), here)
        paths -= self.result.moved.keys()
        self.displaced = {was.sha256 for path, was in self.agreed.items() if was.sha256 != there.hashes.get(path)}

        lost_there, lost_here = self._lost(paths, there, here), self._lost(paths, here, there)
        if deletions != "confirm" and (lost := lost_there | lost_here):
            if deletions == "restore":
                lost -= self._put_back(lost_there, self.ours, self.theirs, there, self.result.pushed)
                lost -= self._put_back(lost_here, self.theirs, self.ours, here, self.result.pulled)
            self.result.held = sorted(lost)
            # A side that is empty may be a disk that is not there, so nothing is written to it either.
            paths = paths - lost_there - lost_here if there.hashes or not lost else set()

        def is_settled(path: str) -> bool:
            agreement = self.agreed.get(path, _NONE)
            return not agreement.waiting and there.hashes.get(path) == here.hashes.get(path) == agreement.sha256

        # Deletions first: a file may be making way for a folder of the same name.
        unsettled = sorted((p for p in paths if not is_settled(p)), key=lambda p: (p not in self.agreed, p))
        for batch in db.chunks(unsettled, _BATCH):
            self._settle(batch, there, here)
        return self.result

    def _recognise(self, hashes: Mapping[str, str]) -> None:
        """On first meeting: a text that the store once held is an old copy, and no change of theirs."""
        self.memo.save(self.theirs.read(self.ours.once_held(hashes)))
        self.agreed = dict(self.memo.agreements())

    def _moves(self, paths: Collection[str], there: Listing, here: Listing) -> Iterator[tuple[str, str]]:
        """Files that went over there, each with the new file that has its text. Among equal texts the name decides."""
        gone, new = defaultdict(list), defaultdict(list)
        for path in sorted(filter(self.ours.may_write, (there.hashes.keys() ^ here.hashes.keys()) & set(paths))):
            if path not in self.agreed and path in there.hashes:
                new[there.hashes[path]].append(path)
            elif path in self.agreed and path in here.hashes and not self.agreed[path].waiting:
                gone[self.agreed[path].sha256].append(path)
        for text_hash in sorted(gone.keys() & new.keys() - {_EMPTY}):
            if len(gone[text_hash]) == len(new[text_hash]) == 1:
                yield gone[text_hash][0], new[text_hash][0]
            else:
                named = {basename(path): path for path in new[text_hash]}
                yield from ((old, to) for old in gone[text_hash] if (to := named.pop(basename(old), None)))

    def _follow(self, moves: Mapping[str, str], here: Listing) -> None:
        """One that the store refuses is left to be a deletion and a new file."""
        ours, agreed = self.ours.read(list(moves)), self.memo.texts(list(moves))
        writes = [Write(old, sha256(text), text, moves[old]) for old, text in ours.items() if old in agreed]
        failed = self.ours.write(writes) if writes else {}
        done = {write.path: write.destination for write in writes if write.path not in failed}
        self.memo.save({**dict.fromkeys(done), **{new: agreed[old] for old, new in done.items()}})
        for old, new in done.items():
            here.hashes[new], self.agreed[new] = here.hashes.pop(old), self.agreed.pop(old)
            self.result.pulled += [old, new]
        self.result.moved |= done

    def _lost(self, paths: Collection[str], side: Listing, other: Listing) -> set[str]:
        """The files that have gone or been emptied on one side, if that is all of them or too many to trust."""
        agreed = [path for path in paths if self.agreed.get(path, _NONE).sha256 and not self.agreed[path].waiting]
        worth_keeping = (
            path for path in agreed if _EMPTY not in (other.hashes.get(path, _EMPTY), self.agreed[path].sha256)
        )
        gone = {path for path in worth_keeping if side.hashes.get(path, _EMPTY) == _EMPTY}
        moved = set(side.hashes.values())
        vanished = {path for path in gone if self.agreed[path].sha256 not in moved}
        is_all = len(vanished) == len(agreed) and side.hashes.keys().isdisjoint(gone)
        return gone if not side.hashes or is_all or len(vanished) >= max(_MANY_DELETIONS, len(agreed) / 2) else set()

    def _put_back(self, paths: Collection[str], source: Side, target: Side, now: Listing, done: list[str]) -> set[str]:
        writes = [Write(path, now.hashes.get(path), text) for path, text in sorted(source.read(paths).items())]
        self.memo.save(written := {write.path: write.content for write in self._send(target, writes, done)})
        return set(written)

    def _settle(self, paths: Sequence[str], there: Listing, here: Listing) -> None:
        theirs = self.theirs.read([path for path in paths if path in there.hashes])
        ours = self.ours.read([path for path in paths if path in here.hashes])
        bases = agreed_texts(self.memo, self.agreed, paths, theirs)
        equal: dict[str, str | None] = {}
        pulls, pushes = [], []
        for path in paths:
            if (path in there.hashes) != (path in theirs) or (path in here.hashes) != (path in ours):
                continue  # It went while we looked. The next run sees the whole picture.
            base, their, our = bases.get(path), theirs.get(path), ours.get(path)
            state = self.states.get(self.agreed.get(path, _NONE).waiting)
            if state in _OPEN and their != base:
                self.ours.withdraw(self.agreed[path].waiting)
            if their is not None and len({base, their, our}) == 3 and state not in (*_OPEN, "stale"):
                base = self._latest_shared(path, base, their, our)
            if their == our:
                equal[path] = our
            elif their == base and state in _OPEN:
                self.result.conflicts.append(path)
            elif their == base and state != "stale":
                pushes.append(_write(path, their, our))
            else:
                # While a person is asked, the agreed text is one that the store never took, and is no base to merge on.
                # Nor were our edits meant for another file that has taken this name over there, as in a swap.
                has_no_base = state in (*_OPEN, "stale") or (our != base and there.hashes.get(path) in self.displaced)
                together = None if has_no_base else _together(base, their, our)
                if together and self.ours.may_write(path):
                    pulls.append(_write(path, our, together[0]))
                elif not self._ask(path, their, _write(path, our, together[0] if together else their)):
                    pushes.append(_write(path, their, our))
        self.memo.save(equal)
        pulled = self._send(self.ours, pulls, self.result.pulled)
        self.memo.save({write.path: theirs.get(write.path) for write in pulled})
        pushes += [_write(w.path, theirs.get(w.path), w.content) for w in pulled if w.content != theirs.get(w.path)]
        self.memo.save({write.path: write.content for write in self._send(self.theirs, pushes, self.result.pushed)})

    def _latest_shared(self, path: str, base: str | None, their: str, our: str | None) -> str | None:
        """A run that was cut short has carried a text across without noting it, and either side may have gone on."""
        their_edits = Patch.between(base or "", their)
        if base is not None and our is not None and Patch.between(base, our).includes(their_edits):
            return their
        for text in takewhile(lambda text: text != base, self.ours.recent_texts(path, _RECENT_VERSIONS)):
            if text == their or (self.have_met and their_edits.includes(Patch.between(base or "", text))):
                return text
        return base

    def _send(self, side: Side, writes: Sequence[Write], done: list[str]) -> list[Write]:
        failed = side.write(writes) if writes else {}
        self._skip(failed)
        written = [write for write in writes if write.path not in failed]
        done += [write.path for write in written]
        self.result.deleted += [write.path for write in written if write.content is None]
        return written

    def _ask(self, path: str, their: str | None, write: Write) -> bool:
        """False if a person has turned this very change down before."""
        verb = "Delete" if write.content is None else "Add" if write.base_sha256 is None else "Change"
        why = "on both sides, in ways that clash" if self.ours.may_write(path) else "where only review may change it"
        try:
            waiting = self.ours.propose(
                write,
                f"{verb} {path[-200:]} as in the linked copy",
                f"It was changed {why}. Accept to take the linked copy's text, or edit it to keep parts of both. "
                "Reject to put the store's text back in the linked copy.",
            )
        except Refusal as refusal:
            self._skip({path: str(refusal)})
            return True
        if waiting:
            self.memo.save({path: their}, waiting)
            self.result.conflicts.append(path)
        return bool(waiting)

    def _skip(self, reasons: Mapping[str, str]) -> None:
        self.result.skipped += [{"path": path, "why": why} for path, why in reasons.items()]


def _together(base: str | None, their: str | None, our: str | None) -> tuple[str | None] | None:
    """Our text with their change in it, where None is a deletion. It is None itself if the changes clash."""
    if our == base:
        return (their,)
    merged = None if base is None or their is None or our is None else merge_texts(base, their, our)
    return None if merged is None else (merged,)


def _write(path: str, old: str | None, new: str | None) -> Write:
    return Write(path, None if old is None else sha256(old), new)
