"""What a memory's path may be. The rules are those of Anthropic's memory stores."""

import unicodedata
from collections.abc import Iterable
from itertools import accumulate

from memoryreview.errors import Invalid

INDEX_PATH = "/MEMORY.md"
MAX_PATH_BYTES = 1024
MAX_SEGMENTS = 20
_UNPRINTABLE = {"Cc", "Cf", "Cs", "Zl", "Zp"}


def check_path(path: str) -> None:
    if fault := _fault(path):
        raise Invalid(f"The path {path[:200]!r} {fault}.")


def _fault(path: str) -> str | None:
    segments = path.split("/")[1:]
    if not path.startswith("/"):
        return "must start with /"
    if len(path.encode(errors="replace")) > MAX_PATH_BYTES:
        return f"is longer than {MAX_PATH_BYTES:,} bytes"
    if not path.isprintable() and any(unicodedata.category(char) in _UNPRINTABLE for char in path):
        return "holds a control or format character"
    if not {"", ".", ".."}.isdisjoint(segments):
        return "has an empty, '.' or '..' segment"
    if len(segments) > MAX_SEGMENTS:
        return f"has more than {MAX_SEGMENTS} segments"
    if not unicodedata.is_normalized("NFC", path):
        return "is not in Unicode NFC form"
    return None


def as_path(typed: str) -> str:
    """The path that a person or a disk means: neither writes the leading slash, and macOS decomposes accents."""
    return "/" + unicodedata.normalize("NFC", typed).removeprefix("/")


def as_prefix(typed: str) -> str:
    """A folder as a prefix, with a slash at both ends."""
    if typed in ("", "/"):
        return "/"
    folder = as_path(typed).removesuffix("/")
    check_path(folder)
    return folder + "/"


def prefix_end(prefix: str) -> str:
    """The first string after every path under `prefix`, in byte order."""
    return prefix[:-1] + chr(ord("/") + 1)


def ancestors(path: str) -> list[str]:
    """`/a/b/c.md` gives `/a` and `/a/b`."""
    return list(accumulate("/" + segment for segment in path.split("/")[1:-1]))


class PathSet:
    """The paths in use. A file cannot also be a folder: `/a` and `/a/b.md` clash."""

    def __init__(self, paths: Iterable[str] = ()) -> None:
        self._files: set[str] = set()
        self._inside: dict[str, str] = {}
        for path in paths:
            self.add(path)

    def add(self, path: str) -> None:
        self._files.add(path)
        self._inside.update(dict.fromkeys(ancestors(path), path))

    def clash(self, path: str) -> str | None:
        """A path in use that rules this one out."""
        return next((other for other in (path, *ancestors(path)) if other in self._files), self._inside.get(path))
