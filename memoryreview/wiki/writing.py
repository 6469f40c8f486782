"""Has Claude sort documents into subjects and write their pages. It picks passages by number, so it cannot misquote."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from pydantic import BaseModel

from memoryreview.dreams.claude.client import Claude, Unanswered
from memoryreview.dreams.claude.material import clipped, tagged
from memoryreview.dreams.claude.prompting import prompt
from memoryreview.sources.sentences import one_line
from memoryreview.text.compiled import label
from memoryreview.text.words import shorten
from memoryreview.wiki.extracting import Extract, Term, Text
from memoryreview.wiki.pages import Page, Subject, key_for
from memoryreview.wiki.shelf import Filed

_MATERIAL_BYTES = 240_000
_PAGE_CHARACTERS = 20_000
_OPENING = 1200
_LISTED_PAGES = 200
_RELATED = 8

Passage = list[Term]
"""A sentence, or the rows of a table."""


class PlannedSubject(BaseModel):
    title: str
    page: str
    documents: list[str]


class WikiPlan(BaseModel):
    subjects: list[PlannedSubject]


class Section(BaseModel):
    heading: str
    passages: list[int]


class Related(BaseModel):
    id: str
    why: str


class WikiPage(BaseModel):
    summary: str
    sections: list[Section]
    related: list[Related]


class Writer:
    def __init__(self, claude: Claude, guidelines: str, instructions: str, left_out: list[str]) -> None:
        self._claude, self._left_out = claude, left_out
        self._guidance = tagged("guidance", [{"guidelines": guidelines, "for_this_dream": instructions}])

    def plan(self, new: Sequence[Text], titles: Mapping[str, str]) -> Iterator[tuple[str, str, list[str]]]:
        """Each subject's key and title, and the names of its new documents. One that it omits gets its own page."""
        if not new:
            return
        documents = {f"D{number}": source for number, source in enumerate(new, 1)}
        pages = _numbered(titles)
        parts = [
            self._guidance,
            tagged("pages", ({"id": name, "title": titles[key]} for name, key in pages.items())),
            tagged("documents", ({"id": n, "name": s.name, "opens": s.text[:_OPENING]} for n, s in documents.items())),
        ]
        try:
            plan = self._claude.ask(prompt("wiki-ground", "wiki-plan"), parts, WikiPlan)
        except Unanswered as why:
            self._left_out.append(f"Claude did not sort the documents into subjects ({why}), so each has its own page.")
            return
        for subject in plan.subjects:
            if names := sorted(documents.pop(name).name for name in subject.documents if name in documents):
                yield pages.get(subject.page) or key_for("subject", names[0]), _plain(subject.title, 100), names

    def page(self, subject: Subject, current: Filed | None, others: Mapping[str, tuple[str, str]]) -> Page | None:
        """None where the rules must write it. `others` are the path and title of every page, by its key."""
        extracts = [Extract(source) for source in subject.sources]
        exact = {(term.source.id, term.start) for extract in extracts for term in extract.terms}
        everything = [term for source in subject.sources for term in Extract(source, everything=True).terms]
        pages = _numbered({key: page for key, page in others.items() if key != subject.key})
        title = subject.title or extracts[0].title
        why = "its documents are too long for one request"
        # Of a very long document, it is shown only what the rules have found.
        for terms in (everything, [term for extract in extracts for term in extract.terms]):
            passages = _passages(terms)
            is_exact = [any((term.source.id, term.start) in exact for term in passage) for passage in passages]
            material = tagged("passages", _rows(passages, is_exact))
            if len(material.encode()) > _MATERIAL_BYTES:
                continue
            parts = [
                self._guidance,
                tagged("subject", [title])
                + f"\n\n{tagged('page_now', [clipped(current.document.text, _PAGE_CHARACTERS)] if current else [])}"
                + f"\n\n{tagged('other_pages', ({'id': name, 'title': others[key][1]} for name, key in pages.items()))}"
                + f"\n\n{material}",
            ]
            try:
                written = self._claude.ask(prompt("wiki-ground", "wiki-write"), parts, WikiPage)
            except Unanswered as unanswered:
                why = str(unanswered)
                continue
            related = {pages[tie.id]: _plain(tie.why, 120) for tie in written.related[:_RELATED] if tie.id in pages}
            figures = set(_figures(" ".join([title, *(source.text for source in subject.sources)])))
            return Page(
                title,
                list(_chosen(written.sections, passages, is_exact, figures)),
                _plain(written.summary, 300) if figures.issuperset(_figures(written.summary)) else "",
                [(*others[key], tie) for key, tie in related.items()],
            )
        self._left_out.append(f"Claude did not write {subject.path} ({why}), so the rules did.")
        return None


def _numbered(pages: Mapping[str, object]) -> dict[str, str]:
    keys = [key for key in pages if key.startswith("subject-")][-_LISTED_PAGES:]
    return {f"P{number}": key for number, key in enumerate(keys, 1)}


def _passages(terms: Sequence[Term]) -> list[Passage]:
    passages: list[Passage] = []
    for term in terms:
        if term.follows and passages:
            passages[-1].append(term)
        else:
            passages.append([term])
    return passages


def _rows(passages: Sequence[Passage], is_exact: Sequence[bool]) -> Iterator[dict[str, object]]:
    """The document and the heading are named where they change."""
    place = None
    for number, passage in enumerate(passages):
        if place != (here := (passage[0].source.name, passage[0].heading)):
            place = here
            yield {"document": here[0], "heading": here[1]}
        text = "\n".join(one_line(term.words) for term in passage)
        yield {"id": number + 1, "text": text, "exact": is_exact[number] or None}


def _chosen(
    sections: Sequence[Section], passages: Sequence[Passage], is_exact: Sequence[bool], figures: set[str]
) -> Iterator[Term]:
    """An exact term that the model passed over goes in all the same, under the document's own heading."""
    left = dict(enumerate(passages, 1))
    for section in sections:
        heading = _plain(section.heading, 100) if figures.issuperset(_figures(section.heading)) else ""
        for number in section.passages:
            yield from (replace(term, heading=heading or term.heading) for term in left.pop(number, []))
    yield from (term for number, passage in left.items() if is_exact[number - 1] for term in passage)


def _figures(text: str) -> list[str]:
    return re.findall(r"\d+(?:[.,]\d+)*", text)


def _plain(text: str, limit: int) -> str:
    """One line that can pass for neither a quote, a citation nor a link."""
    return shorten(label(text), limit).lstrip(">#-|~ ")
