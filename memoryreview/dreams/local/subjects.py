"""Whether the same words in two places are about the same thing. "Pays by card" under two customers is not."""

import posixpath
import re

from memoryreview.dreams.local.language import LANGUAGES, language_of
from memoryreview.dreams.local.memory import Page
from memoryreview.dreams.local.vocabulary import Terms, figures, in_scopes, ordered_terms, terms, wording
from memoryreview.text.passages import Passage

_PROPER_NAME = re.compile(r"[A-ZÀ-ÞА-Я][\w.']+(?: (?:& )?[A-ZÀ-ÞА-Я][\w.']+)+|[a-z0-9]+(?:[-_][a-z0-9]+)+")
_NEIGHBOURS = 30


def same_subject(page: Page, passage: Passage, other_page: Page, other: Passage) -> bool:
    if wording(passage.parent.text if passage.parent else "") != wording(other.parent.text if other.parent else ""):
        return False
    trail, other_trail = _trail(page, passage), _trail(other_page, other)
    if page is other_page and trail == other_trail:
        return True
    said = terms(passage.text) & terms(other.text)
    here, there = page.context(passage), other_page.context(other)
    if _marks(here ^ there) - said or language_of(passage.text).opens("subjectless", passage.text.lstrip("*_")):
        return False
    if trail[1:] and trail[-1] == other_trail[-1] and terms(trail[0]).isdisjoint(terms(other_trail[0])):
        return False  # One template, filled in for two things.
    if said & (here ^ there) and not _are_parallel(page, passage, other_page, other, 2):
        return True
    if any(_is_catch_all(title) for title in (trail[-1], other_trail[-1])):
        return posixpath.dirname(page.path) == posixpath.dirname(other_page.path) and len(trail) + len(other_trail) < 5
    if page is other_page:
        return False
    is_filed_by_name = page.path.count("/") > 1 and other_page.path.count("/") > 1
    are_names = all(_PROPER_NAME.fullmatch(title) for title in (page.heading, other_page.heading))
    return not (is_filed_by_name or are_names or _are_parallel(page, passage, other_page, other, 1))


def _trail(page: Page, passage: Passage) -> tuple[str, ...]:
    headings = page.document.trails[passage.start]
    return headings if page.heading else (page.title, *headings)


def _marks(among: Terms) -> Terms:
    return in_scopes(among) | figures(among)


def _is_catch_all(title: str) -> bool:
    return any(language.cues["catch_all"].fullmatch(title) for language in LANGUAGES)


def _are_parallel(page: Page, passage: Passage, other_page: Page, other: Passage, pairs: int) -> bool:
    """Other lines of the two sections start alike and go on differently, as two filled-in forms do."""
    mine, theirs = _openings(page, passage), _openings(other_page, other)
    return sum(mine[opening] != theirs[opening] for opening in mine.keys() & theirs.keys()) >= pairs


def _openings(page: Page, passage: Passage) -> dict[tuple[str, ...], tuple[str, ...]]:
    neighbours = [each for each in page.sections[passage.section][:_NEIGHBOURS] if each is not passage]
    return {tuple(ordered_terms(each.text)[:1]): wording(each.text) for each in neighbours}
