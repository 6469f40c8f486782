"""A memory folder on this machine, as one side of a reconciliation. Nothing outside it is read or written."""

import re
import time
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from memoryreview.errors import Conflict, Invalid, Refusal
from memoryreview.mirrors.disk import discard_if_draft, drafting
from memoryreview.mirrors.notes import read_text, when_written
from memoryreview.mirrors.sides import Listing
from memoryreview.mirrors.sources import File, cause_of, from_disk, on_disk, shown
from memoryreview.stores.writes import Dated, Write
from memoryreview.text.content import sha256
from memoryreview.text.paths import ancestors, as_path, check_path

# A file written again within one tick of the disk's clock keeps its modification time.
_CLOCK_TICK_SECONDS = 2
_EDITORS_OWN = re.compile(r"~$|(?:^|/)#[^/]*#$|\.\w+\.(?:tmp|sw[a-p])(?:\.[\w.]+)?$")
_SAME_NAME = "{} and {} would be one name on a disk that ignores letter case."


class FolderSide:
    """`ignored` names the files in it that are not notes. One instance can serve round after round."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.ignored: Collection[str] = ()
        self._names: dict[str, str] = {}
        self._hashes: dict[tuple[str, str], str] = {}

    def listing(self) -> Listing:
        listing, hashes, self._names = Listing(), {}, {}
        if not self.root.is_dir() or self.root.is_symlink():
            return listing
        with ExitStack() as closing:
            source = from_disk(self.root, closing)
        for name, why in source.skipped:
            if name == str(self.root):
                raise Invalid(f"{self.root}: {why}")
            discard_if_draft(self.root / name)
            listing.unusable[shown(as_path(name)).rstrip("/")] = "" if _is_hidden(as_path(name)) else why
        spellings: dict[str, str] = {}
        for file in source.files:
            path, stamp = as_path(file.name), (file.name, file.stamp)
            try:
                if file.name in self.ignored or _EDITORS_OWN.search(file.name):
                    raise Invalid("")
                if path in self._names:
                    raise Invalid("Two files on disk have this name, with its accents encoded in different ways.")
                if (twin := spellings.setdefault(path.casefold(), path)) != path:
                    listing.remarks[path] = _SAME_NAME.format(path, twin) + " It is synced all the same."
                check_path(path)
                listing.hashes[path] = self._hashes.get(stamp) or sha256(read_text(file))
                self._names[path] = file.name
            except Invalid as refusal:
                listing.unusable[shown(path)] = str(refusal)
                continue
            if file.modified and time.time() - file.modified.timestamp() > _CLOCK_TICK_SECONDS:
                hashes[stamp] = listing.hashes[path]
        self._hashes = hashes
        return listing

    def read(self, paths: Collection[str]) -> Mapping[str, str]:
        texts = {}
        for path in paths:
            with suppress(Invalid, OSError):
                texts[path] = read_text(self._file(path))
        return texts

    def dated(self, write: Write) -> Dated | None:
        with suppress(Invalid, OSError):
            return when_written(write.content or "", self._file(write.path).modified)
        return None

    def write(self, writes: Sequence[Write]) -> Mapping[str, str]:
        failed, spellings = {}, defaultdict(set)
        for path in self._names:
            for part in (*ancestors(path), path):
                spellings[part.casefold()].add(part)
        for write in writes:
            try:
                if write.base_sha256 is None:
                    _check_spelling(write.path, spellings)
                self._write(write)
            except (Refusal, OSError) as error:
                failed[write.path] = cause_of(error)
            else:
                if write.content is None:
                    spellings[write.path.casefold()].discard(write.path)
        return failed

    def _target(self, path: str) -> Path:
        target = self.root / self._names.get(path, path[1:])
        if target.resolve() != target:
            raise Invalid("A link on disk leads somewhere else.")
        return target

    def _file(self, path: str) -> File:
        return on_disk(path, str(target := self._target(path)), target.stat())

    def _write(self, write: Write) -> None:
        if _is_hidden(write.path):
            raise Invalid("Hidden files are not written to a folder: some of them are run as programs.")
        target = self._target(write.path)
        if write.content is None:
            self._check_unchanged(write)
            target.unlink()
            with suppress(OSError):
                for folder in reversed(ancestors(write.path)):
                    (self.root / folder[1:]).rmdir()
            return
        # Only the memory folder itself is made: a project folder that is missing may be a disk that is not mounted.
        self.root.mkdir(exist_ok=True)
        check = None if write.base_sha256 is None else partial(self._check_unchanged, write)
        with drafting(target, check) as stream:
            stream.write(write.content.encode())

    def _check_unchanged(self, write: Write) -> None:
        if sha256(read_text(self._file(write.path))) != write.base_sha256:
            raise Conflict("It changed on disk just now. The next round takes that in.")


def _is_hidden(path: str) -> bool:
    return "/." in path


def _check_spelling(path: str, spellings: dict[str, set[str]]) -> None:
    parts = (*ancestors(path), path)
    for part in parts:
        if (others := spellings[part.casefold()]) and part not in others:
            raise Invalid(_SAME_NAME.format(part, min(others)))
    for part in parts:
        spellings[part.casefold()].add(part)
