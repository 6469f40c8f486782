"""Finds the note and section where a new fact belongs, and writes it as its neighbours are written."""

import re
from itertools import islice

from memoryreview.dreams.local.language import LANGUAGES, Language, language_of
from memoryreview.dreams.local.memory import Memory, Page
from memoryreview.dreams.local.memory_index import MemoryIndex
from memoryreview.dreams.local.vocabulary import Terms, in_scopes, terms
from memoryreview.text.content import MAX_CONTENT_BYTES
from memoryreview.text.passages import MARKER, Form, Passage
from memoryreview.text.patch import Edit
from memoryreview.text.words import WORD, closed

_ROOM = 2000
_RIVALS = 12


class Placement:
    def __init__(self, memory: Memory, index: MemoryIndex) -> None:
        self._memory, self._index = memory, index
        notes = [page for page in memory.pages.values() if page is not index.page or not index.is_index]
        # Where notes have types, each new subject gets a note of its own.
        is_note_per_fact = 2 * sum("type" in page.fields for page in notes) >= len(notes)
        self._catch_alls = {
            language_of(" ".join(each.text for each in page.passages[:20])): page
            for page in reversed([] if is_note_per_fact else notes)
            if page.path.count("/") == 1 and _is_catch_all(page) and "type" not in page.fields
            if self._takes_more(page) and (index.lists(page) or not index.is_index)
        }

    def find(self, fact: str, language: Language) -> tuple[Page, list[Passage]] | None:
        """A section of a note, or None where the fact needs a note of its own."""
        wanted = terms(fact)
        names = terms(" ".join(word for word in WORD.findall(fact) if word != word.lower()))
        pages = dict.fromkeys(
            [*self._memory.named_for(wanted)[: _RIVALS // 2], *(each.page for each in self._memory.about(wanted))]
        )
        open_pages = islice(filter(self._takes_more, pages), _RIVALS)
        sections = [(page, members) for page in open_pages for members in page.sections.values()]
        scored = [(self._fit(wanted, names, *section), section) for section in sections if _is_prose(section[1])]
        score, best = max(scored, key=lambda pair: pair[0], default=(0, None))
        if score >= 1:
            return best
        if page := self._catch_alls.get(language):
            general = [members for members in page.sections.values() if not _subheading(page, members)]
            return (page, general[0]) if general and _is_prose(general[0]) else None
        return None

    def _takes_more(self, page: Page) -> bool:
        is_index = page is self._index.page and self._index.is_index
        has_room = len(page.document.text.encode()) < MAX_CONTENT_BYTES - _ROOM
        return bool(page.passages) and has_room and not is_index and self._index.stays(page)

    def _fit(self, wanted: Terms, names: Terms, page: Page, members: list[Passage]) -> float:
        """1 or more is good enough. A fact under the wrong customer or environment would be a false one."""
        heading = _subheading(page, members)
        is_narrow = heading or page.path.count("/") > 1
        if (is_narrow and wanted.isdisjoint(heading or terms(page.title))) or in_scopes(heading | page.topic) - wanted:
            return 0
        named = wanted & (page.topic | heading)
        body = terms(" ".join([page.fields.get("description", ""), *(each.text for each in members[:50])]))
        shared = sorted(wanted & body - named)
        score = 1.5 * len(named) + len(wanted & heading) + 0.7 * sum(map(self._memory.weight, shared))
        score += 0.5 * bool(names & body)
        # A note that is one rule with its "Why:" takes only what is plainly about that rule.
        is_single_rule = any(each.form is Form.PROSE and each.parent for each in members)
        return score / (4 if is_single_rule else 1)


def _subheading(page: Page, members: list[Passage]) -> Terms:
    trail = page.document.trails[members[0].start][bool(page.heading) :]
    return terms(" ".join(title for title in trail if not _is_general(title)))


def _is_general(title: str) -> bool:
    return any(language.cues["catch_all"].fullmatch(title) for language in LANGUAGES)


def _is_catch_all(page: Page) -> bool:
    return _is_general(page.stem) or _is_general(page.title)


def _is_prose(members: list[Passage]) -> bool:
    return any(each.form in (Form.BULLET, Form.PROSE) for each in members)


def addition(page: Page, members: list[Passage], text: str, full_stop: str) -> Edit:
    lines = page.document.bare_lines
    bullets = [each for each in members if each.form is Form.BULLET and not each.parent]
    model = (bullets or [each for each in members if each.form is Form.PROSE] or members)[-1]
    family = [model]
    for passage in members[members.index(model) + 1 :]:
        if passage.parent in family:
            family.append(passage)
    at = family[-1].end
    if not bullets or re.search(r"[.!。！][*_”»)]*$", model.text):
        text = closed(text, full_stop)
    if bullets and (marker := MARKER.match(lines[model.start])):
        return Edit.of(page.document, at, at, [marker[0] + text])
    if "§" in lines:
        return Edit.of(page.document, at, at, ["§", text])
    is_line_by_line = len(family) == 1 and not model.parent and any(each.end == model.start for each in members)
    return Edit.of(page.document, at, at, [text] if is_line_by_line else ["", text])
