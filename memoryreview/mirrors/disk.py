"""Writes a file so that a reader, or a crash, finds either the old text or the new."""

import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from memoryreview import db

_DRAFT = re.compile(r"\.memoryreview_[0-9a-f]{23}")


@contextmanager
def drafting(target: Path, check: Callable[[], object] | None, *, durably: bool = True) -> Iterator[IO[bytes]]:
    """`check` runs just before the file there is replaced, and may raise. With None, there must be no file."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(db.new_id(".memoryreview"))
    try:
        with draft.open("xb") as stream:
            yield stream
            if durably:
                stream.flush()
                os.fsync(stream.fileno())
        if check:
            with suppress(OSError):  # Some disks have no modes.
                shutil.copymode(target, draft)
            check()
            draft.replace(target)
        else:
            _create(target, draft)
    finally:
        draft.unlink(missing_ok=True)


def _create(target: Path, draft: Path) -> None:
    try:
        target.hardlink_to(draft)  # Unlike a rename, it fails if a file has appeared there.
    except OSError:
        if os.path.lexists(target):
            raise
        draft.rename(target)  # FAT and many shared folders have no hard links.


def discard_if_draft(path: Path) -> None:
    """One stays behind when its writer is killed. If its writer is alive after all, that write fails and is redone."""
    if _DRAFT.fullmatch(path.name):
        with suppress(OSError):
            path.unlink()
