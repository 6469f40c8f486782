"""Links from one note to another."""

import posixpath
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote, unquote

from memoryreview.text.document import Document
from memoryreview.text.words import CODE

_LINK_END = r"""(?:"[^"\n]*+"|'[^'\n]*+')?\s*+\)"""
# Nothing in it backtracks: it runs under the store's lock, on whatever an agent writes.
_LINK = re.compile(
    r"(?<!!)\[(?P<label>(?:[^\[\]\n]|\[[^\[\]\n]*+\])*+)\]\(\s*+<?"
    rf"(?P<target>(?:[^()<>\s#\"]|\([^()\n]*+\)|[^\S\n]++(?!{_LINK_END}))*+)(?:#[^()\s>]*+)?>?\s*+{_LINK_END}"
)
_DEFINITION = re.compile(r"^ {0,3}\[(?!\^)[^\[\]]++\]:\s*+<?(?P<target>[^\s<>#]++)")
WIKI_LINK = re.compile(r"\[\[(?P<name>[^\s\[\]|#][^\[\]|#\n]*)(?:#[^\[\]|\n]*)?(?:\|(?P<label>[^\[\]\n]*))?\]\]")
NAMED = "[["
"""Sets a link's target apart as a name, where otherwise it is a path."""
_FILE_NAME = re.compile(r"(?<![\w./-])[\w./-]+\.md\b")
_ELSEWHERE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|//|[~$\\]|www\.")


@dataclass(frozen=True, slots=True)
class Link:
    line: int
    span: tuple[int, int]
    label: str
    target: str
    """As written, without its #fragment."""
    target_span: tuple[int, int]


def links(document: Document) -> Iterator[Link]:
    """Markdown links, other than those shown as code."""
    for at, link in _outside_code(document, "](", _LINK):
        yield Link(at, link.span(), link["label"], link["target"], link.span("target"))


def defined_targets(document: Document) -> Iterator[str]:
    """The target in each `[label]: target`, which a link elsewhere in the file names by its label."""
    return (found["target"] for _, found in _outside_code(document, "]:", _DEFINITION))


def wiki_links(document: Document) -> Iterator[str]:
    """The name in each `[[name]]`, `[[name#heading]]` and `[[name|label]]`."""
    return (linked_name(link) for _, link in _outside_code(document, "[[", WIKI_LINK))


def linked_name(link: re.Match[str]) -> str:
    # In a table, the bar before a label is escaped.
    return unicodedata.normalize("NFC", link["name"]).rstrip("\\ ")


def _outside_code(document: Document, mark: str, pattern: re.Pattern[str]) -> Iterator[tuple[int, re.Match[str]]]:
    for at in range(document.body_start, len(document.lines)):
        line = document.bare_lines[at]
        if mark not in line or at in document.code_lines or line.lstrip().startswith("<!--"):
            continue
        edges = [edge for span in CODE.finditer(line) for edge in span.span()]
        for link in pattern.finditer(line):
            if bisect_right(edges, link.start()) % 2 == 0:
                yield at, link


def name_key(name: str) -> str:
    """What `[[Tide feed]]` and /notes/tide_feed.md have in common."""
    stem = name.rpartition("/")[2].casefold().removesuffix(".md")
    return stem.replace("_", "-").replace(" ", "-")


def unlinked(text: str) -> str:
    return _LINK.sub(r"\g<label>", text)


def mentions(text: str) -> list[str]:
    """What the text points to without a Markdown link: `[[names]]` and bare file names."""
    text = _LINK.sub("", text) if "](" in text else text
    names = [link["name"] for link in WIKI_LINK.finditer(text)] if "[[" in text else []
    return names + (_FILE_NAME.findall(text) if ".md" in text else [])


def resolve(source: str, target: str) -> str | None:
    """The path that a target in the file `source` means. None for a URL or a place above the memory folder."""
    if not target or _ELSEWHERE.match(target):
        return None
    joined = posixpath.join(posixpath.dirname(source), unicodedata.normalize("NFC", unquote(target)))
    path = posixpath.normpath(joined.lstrip("/") or ".")
    return None if path.split("/")[0] in ("..", ".") else "/" + path


def as_target(source: str, path: str) -> str:
    """How the file `source` links to `path`."""
    relative = posixpath.relpath(path, posixpath.dirname(source))
    return re.sub(r"[ ()<>#%?\":]", lambda char: quote(char[0]), relative)
