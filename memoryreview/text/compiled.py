"""What marks a page that was compiled from source documents, and how any note cites one."""

import re
from urllib.parse import quote, unquote

from memoryreview.text import frontmatter
from memoryreview.text.document import Document, bare_lines

SCHEME = "source:"
QUOTED_FROM = "Quoted from "
_KEY = re.compile(r"(?:subject|name)-[0-9a-f]{10}(?:\.\d{1,3})?")
_QUOTED_FROM = re.compile(rf"{QUOTED_FROM}\[.*\]\({SCHEME}([^()\s]+)\)")


def page_key(document: Document) -> str:
    """It stays the same when the page is moved or edited. Empty for any other note."""
    is_marked = any(line.startswith("compiled:") for line in document.lines[: document.body_start])
    key = frontmatter.fields(document).get("compiled", "") if is_marked else ""
    return key if _KEY.fullmatch(key) else ""


def citation(name: str) -> str:
    target = re.sub(r"[\s()<>#%\"\\\[\]&`]", lambda char: quote(char[0]), name)
    return f"[{label(name)}]({SCHEME}{target})"


def label(text: str) -> str:
    """Fit to stand in a link's brackets."""
    return re.sub(r"[\\`<]", "", text).replace("[", "(").replace("]", ")")


def cited_name(target: str) -> str | None:
    return unquote(target.removeprefix(SCHEME)) if target.startswith(SCHEME) else None


def sources_of(document: Document) -> list[str]:
    """The names of the documents that a page is compiled from."""
    return [unquote(found[1]) for line in document.bare_lines if (found := _QUOTED_FROM.match(line))]


def quotes_on(text: str) -> list[str]:
    """Without their citations."""
    lines = (line[2:].rstrip() for line in bare_lines(text) if line.startswith("> "))
    return list(filter(None, (re.sub(r"(?: — |^From )\[[^\[\]]*\]\(source:[^()]*\):?$", "", line) for line in lines)))
