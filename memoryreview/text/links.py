"""Links from one note to another."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote, unquote

from memoryreview.text.document import Document
from memoryreview.text.words import CODE

_LINK = re.compile(
    r"(?<!!)\[(?P<label>(?:[^\[\]\n]|\[[^\[\]\n]*\])*)\]\(\s*<?"
    r"(?P<target>(?:[^()<>\n#\"]|\([^()\n]*\))*?)(?:#[^()\s>]*)?>?(?: \"[^\"\n]*\")?\)"
)
_WIKI_LINK = re.compile(r"\[\[([^\[\]|#\n]+)[^\[\]\n]*\]\]")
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
    for at in range(document.body_start, len(document.lines)):
        line = document.bare_lines[at]
        if "](" not in line or at in document.code_lines or line.lstrip().startswith("<!--"):
            continue
        code = [span.span() for span in CODE.finditer(line)]
        for link in _LINK.finditer(line):
            if not any(start < link.start() < end for start, end in code):
                yield Link(at, link.span(), link["label"], link["target"], link.span("target"))


def unlinked(text: str) -> str:
    return _LINK.sub(r"\g<label>", text)


def mentions(text: str) -> list[str]:
    """What the text points to without a Markdown link: `[[names]]` and bare file names."""
    text = _LINK.sub("", text) if "](" in text else text
    return (_WIKI_LINK.findall(text) if "[[" in text else []) + (_FILE_NAME.findall(text) if ".md" in text else [])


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
