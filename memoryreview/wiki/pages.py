"""Lays out a compiled page. Every line that begins with ">" is one quote."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from memoryreview.sources.sentences import one_line
from memoryreview.text.compiled import QUOTED_FROM, citation, label
from memoryreview.text.links import as_target
from memoryreview.wiki.extracting import Extract, Term, Text
from memoryreview.wiki.organisations import organisations

FOLDER = "/wiki/"
# A memory holds 102,400 bytes. The rest is room for people's own notes.
PART_BYTES = 80_000


@dataclass
class Subject:
    key: str
    sources: list[Text] = field(default_factory=list)
    title: str = ""
    path: str = ""


@dataclass(frozen=True)
class Page:
    title: str
    terms: Sequence[Term] = ()
    summary: str = ""
    links: Sequence[tuple[str, str, str]] = ()
    """The path and title of each other page, and what ties the two."""
    links_heading: str = "Related"

    @property
    def hook(self) -> str:
        """For its index line."""
        parties = organisations("\n".join(one_line(term.words) for term in self.terms[:8]))
        names = dict.fromkeys(term.source.name for term in self.terms)
        return self.summary or "; ".join(parties.values() or names)


def key_for(kind: str, name: str) -> str:
    return f"{kind}-{hashlib.sha256(name.encode()).hexdigest()[:10]}"


def subject_of(page_key: str) -> str:
    return page_key.partition(".")[0]


def slug(title: str) -> str:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", title).lower())
    return unicodedata.normalize("NFC", "-".join(words)[:80].rstrip("-")) or "page"


def extractive_page(subject: Subject) -> Page:
    extracts = [Extract(source) for source in subject.sources]
    title = extracts[0].title if len(extracts) == 1 or not subject.title else subject.title
    return Page(title, [term for extract in extracts for term in extract.terms])


def render(subject: Subject, page: Page) -> dict[str, str]:
    """The text of each part, by its key. Only a very long page has more than one."""
    bodies: list[list[str]] = [[]]
    size, heading = 0, ""
    for paragraph in _paragraphs(subject, page):
        is_heading = paragraph.startswith("\n## ")
        if size + len(paragraph.encode()) > PART_BYTES:
            bodies.append([heading] * (not is_heading))
            size = 0
        heading = paragraph if is_heading else heading
        bodies[-1].append(paragraph)
        size += len(paragraph.encode())
    cited = "".join(f"\n{QUOTED_FROM}{citation(source.name)}.\n" for source in subject.sources)
    parts = {}
    for number, body in enumerate(bodies, 1):
        key, title = (
            (subject.key, page.title) if number == 1 else (f"{subject.key}.{number}", f"{page.title}, part {number}")
        )
        parts[key] = opening(key, title) + cited + "".join(body)
    return parts


def opening(key: str, title: str) -> str:
    return f"---\ncompiled: {key}\n---\n# {title}\n"


def _paragraphs(subject: Subject, page: Page) -> Iterator[str]:
    if page.summary:
        yield f"\n{page.summary}\n"
    heading = ""
    for term in page.terms:
        words = one_line(term.words)
        if term.heading != heading:
            yield f"\n## {(heading := term.heading) or 'General'}\n"
        if len(subject.sources) > 1 and not term.follows:
            cited = citation(term.source.name)
            yield f"\n> From {cited}:\n>\n> {words}\n" if words.startswith("|") else f"\n> {words} — {cited}\n"
        elif not heading.endswith(words):
            yield "\n" * (not term.follows) + f"> {words}\n"
    if page.links:
        yield f"\n## {page.links_heading}\n\n"
    for path, title, tie in page.links:
        yield f"- [{label(title)}]({as_target(subject.path, path)}){f' — {tie}' * bool(tie)}\n"
