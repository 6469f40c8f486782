"""Lists the files of a folder, a zip or an upload in one shape."""

import lzma
import os
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import IO

from memoryreview.errors import Invalid
from memoryreview.transcripts.readers.packed import MAX_RATIO, MAX_UNPACKED_BYTES, most_unpacked

MAX_FILES = 200_000
_LAST_MOMENT = 2**37


@dataclass(frozen=True)
class File:
    name: str
    """Relative to its source, with forward slashes."""
    size: int
    modified: datetime | None
    open: Callable[[], IO[bytes]]
    stamp: str = ""
    """On disk, it changes with the file's content or permissions, even where its size and date are kept."""

    @contextmanager
    def reading(self) -> Iterator[IO[bytes]]:
        """Whatever the disk or the zip has against it is raised as `Invalid`."""
        try:
            with self.open() as stream:
                yield stream
        except (OSError, EOFError, NotImplementedError, zipfile.BadZipFile, zlib.error, lzma.LZMAError) as error:
            raise Invalid(_unread(error)) from None


def cause_of(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def _unread(error: Exception) -> str:
    return f"It cannot be read: {cause_of(error) or 'it is cut short'}."


def shown(name: str) -> str:
    """A name on disk need not be valid Unicode."""
    return name.encode(errors="replace").decode()


@dataclass
class Source:
    """What one argument or one upload holds."""

    files: list[File] = field(default_factory=list)
    skipped: list[tuple[str, str]] = field(default_factory=list)
    folder: Path | None = None
    """Where it is, if on this machine."""


def from_disk(path: Path, closing: ExitStack) -> Source:
    if path.is_dir():
        source = Source(folder=path.resolve())
        _walk(str(path), "", source)
        return source
    if not path.is_file():
        raise Invalid(f"There is no file or folder at {path}.")
    file = on_disk(path.name, str(path), path.stat())
    if is_zip(file):
        return from_zip(file, closing)
    return Source([file], folder=path.resolve().parent)


def is_zip(file: File) -> bool:
    return file.name.lower().endswith(".zip")


def on_disk(name: str, path: str, status: os.stat_result) -> File:
    modified = datetime.fromtimestamp(status.st_mtime, UTC) if 0 < status.st_mtime < _LAST_MOMENT else None
    stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    return File(name, status.st_size, modified, lambda: open(path, "rb"), stamp)  # noqa: PTH123


def _walk(folder: str, prefix: str, source: Source) -> None:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        source.skipped.append((prefix or folder, _unread(error)))
        return
    for entry in entries:
        name = prefix + entry.name
        if entry.name.startswith("."):
            source.skipped.append((name, _HIDDEN))
        elif entry.is_dir(follow_symlinks=False):
            _walk(entry.path, name + "/", source)
        elif entry.is_file(follow_symlinks=False):
            try:
                source.files.append(on_disk(name, entry.path, entry.stat()))
            except OSError as error:
                source.skipped += [] if isinstance(error, FileNotFoundError) else [(name, _unread(error))]
        else:
            source.skipped.append((name, _NOT_REGULAR))
        if len(source.files) > MAX_FILES:
            raise Invalid(f"The folder holds more than {MAX_FILES:,} files.")


def from_zip(file: File, closing: ExitStack) -> Source:
    try:
        archive = closing.enter_context(zipfile.ZipFile(closing.enter_context(file.open())))
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        return Source(skipped=[(file.name, "It is not a zip file, or is damaged.")])
    members = [info for info in archive.infolist() if not info.is_dir() and not info.filename.startswith("__MACOSX/")]
    size = sum(info.file_size for info in members)
    if len(members) > MAX_FILES or size > most_unpacked(file.size):
        raise Invalid(
            f"{file.name} unpacks to {len(members):,} files and {size // 2**20:,} MB. The limits are {MAX_FILES:,} "
            f"files, {MAX_UNPACKED_BYTES // 2**30} GB, and {MAX_RATIO} times the zip's own size."
        )
    source = unwrapped(list(_members(archive, [info for info in members if not _unreadable(info)])))
    source.skipped += [(info.filename, why) for info in members if (why := _unreadable(info))]
    return source


def _unreadable(info: zipfile.ZipInfo) -> str:
    if info.flag_bits & 1:
        return "It is encrypted."
    return _NOT_REGULAR if stat.S_ISLNK(info.external_attr >> 16) else ""


def _members(archive: zipfile.ZipFile, members: list[zipfile.ZipInfo]) -> Iterator[File]:
    for info in members:
        name, modified = info.filename, None
        # macOS and Linux write UTF-8 names without the flag that says so.
        if not info.flag_bits & 0x800:
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        with suppress(ValueError):
            if info.date_time[0] > 1980:  # The format's first year stands for "no date".
                modified = datetime(*info.date_time).astimezone()
        yield File(name.replace("\\", "/").removeprefix("./"), info.file_size, modified, partial(archive.open, info))


def unwrapped(files: list[File]) -> Source:
    """The files of a zip or an upload, without the one folder that they all came in."""
    if len({file.name.partition("/")[0] for file in files}) == 1 and all("/" in file.name for file in files):
        files = [replace(file, name=file.name.partition("/")[2]) for file in files]
    source = Source()
    hidden = set()
    for file in sorted(files, key=lambda file: file.name):
        parts = file.name.split("/")
        depth = next((at for at, part in enumerate(parts) if part.startswith(".") and part != ".."), None)
        if depth is None:
            source.files.append(file)
        else:
            hidden.add("/".join(parts[: depth + 1]))
    source.skipped = [(name, _HIDDEN) for name in sorted(hidden)]
    return source


_HIDDEN = "Hidden files and folders are left out."
_NOT_REGULAR = "It is a link or a special file. Import what it points to instead."
