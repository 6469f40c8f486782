"""Finds the few statements that share a gist, through hash keys rather than by comparing pairs."""

import re
from collections import defaultdict
from collections.abc import Iterator

from memoryreview.dreams.local.memory import Page
from memoryreview.dreams.local.memory_index import MemoryIndex
from memoryreview.dreams.local.tidying.assertions import Assertion
from memoryreview.dreams.local.tidying.calendar import LONGEST_PASSAGE
from memoryreview.dreams.local.tidying.gist import gist
from memoryreview.dreams.local.tidying.lexicon import all_terms, any_language, lexicons
from memoryreview.dreams.local.tidying.pieces import pieces
from memoryreview.dreams.local.tidying.rewriting import lexicon_in
from memoryreview.dreams.local.vocabulary import Terms
from memoryreview.text.passages import Form, Passage

# More statements than this with one gist are a form that is filled in again and again.
_LARGEST_GROUP = 5
_SHORTEST_STATEMENT, _LONGEST_STATEMENT = 8, 160
_PROSE = (Form.PROSE, Form.BULLET, Form.STEP)
_STOP = re.compile(r"[.!?;]\s|[。！；]| [—–] ")

Place = tuple[Page, Passage]


def alike(pages: list[Page], index: MemoryIndex) -> Iterator[list[Assertion]]:
    first: dict[int, Place] = {}
    shared: defaultdict[int, list[Place]] = defaultdict(list)
    for page in pages:
        for members in page.sections.values():
            heading = _heading(page, members[0])
            for passage in members:
                is_entry = page is index.page and "](" in passage.text
                if passage.form in _PROSE and len(passage.text) <= LONGEST_PASSAGE and not is_entry:
                    place = (page, passage)
                    for key in _rough_keys(passage.text, heading):
                        if first.setdefault(key, place) is not place:
                            shared[key].append(place)
    for key, later in shared.items():
        places = [first[key], *later]
        if len(places) <= _LARGEST_GROUP and len({passage.text for _, passage in places}) > 1:
            yield [each for place in places for each in _assertions(*place, key)]


def _heading(page: Page, passage: Passage) -> Terms:
    """Under "Uploads", "the limit is 25 MB" is about uploads."""
    trail = page.document.trails[passage.start]
    return gist(trail[-1] if trail else page.title) - all_terms("generic")


def _keys(about: Terms, heading: Terms) -> set[int]:
    return {hash(about), hash(about | heading)} if about else {hash(heading)} if heading else set()


def _rough_keys(text: str, heading: Terms) -> set[int]:
    """Cut without regard to language or quotation, which is quick and nearly always the same."""
    keys = set()
    for sentence in _STOP.split(text):
        has_clauses = "," in sentence or "，" in sentence or "because" in sentence
        for clause in any_language("joint", "reason").split(sentence) if has_clauses else (sentence,):
            if len(clause.encode()) >= _SHORTEST_STATEMENT and len(clause) <= _LONGEST_STATEMENT:
                about = gist(clause)
                keys |= _keys(about, heading)
                may_name = not (clause.isascii() and about.isdisjoint(all_terms("unique")))
                if may_name or (" is " in clause and any_language("sole").search(clause)):
                    keys.update(*(_keys(gist(subject), heading) for subject in _subjects(clause)))
    return keys


def _subjects(clause: str) -> Iterator[str]:
    """What stands before a closing name, by the rule of each language."""
    for lexicon in lexicons():
        if lexicon.language.script.search(clause) and (
            found := lexicon.cues["naming"].fullmatch(clause.replace("**", "").strip(" .!"))
        ):
            yield found["subject"]


def _assertions(page: Page, passage: Passage, key: int) -> Iterator[Assertion]:
    lexicon = lexicon_in(page, passage)
    for piece in pieces(passage.text, lexicon):
        assertion = Assertion(page, passage, piece, lexicon)
        if key in _keys(assertion.about, _heading(page, passage)):
            yield assertion
