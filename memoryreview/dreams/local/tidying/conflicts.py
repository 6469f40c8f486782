"""Saved statements that cannot both hold, asked as a question with one draft for each answer."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from hashlib import sha256
from itertools import combinations

from memoryreview.dreams.local.editing import changes
from memoryreview.dreams.local.memory import Page
from memoryreview.dreams.local.memory_index import MemoryIndex
from memoryreview.dreams.local.tidying.assertions import Assertion, difference
from memoryreview.dreams.local.tidying.calendar import is_relative
from memoryreview.dreams.local.tidying.candidates import alike
from memoryreview.dreams.local.tidying.pieces import pieces, without
from memoryreview.dreams.local.tidying.rewriting import family, forgetting, removal, rewritten, titled
from memoryreview.dreams.local.tidying.scope import same_scope
from memoryreview.dreams.local.vocabulary import share, terms
from memoryreview.review.drafts import Draft, FileChange, Kind, Reliance
from memoryreview.text.passages import Form, Passage
from memoryreview.text.patch import Edit


def conflicts(pages: list[Page], index: MemoryIndex, besides: Collection[Passage]) -> Iterator[Draft]:
    asked: set[Passage] = set()
    for group in alike(pages, index):
        free = [each for each in group if each.passage not in asked and each.passage not in besides]
        if sides := _disagreeing([each for each in free if _rest(each) is not None]):
            asked.update(each.passage for each in sides)
            yield from _question(sides, index)


def _disagree(one: Assertion, other: Assertion) -> bool:
    return one.passage is not other.passage and difference(one, other) is not None and same_scope(one, other)


def _disagreeing(group: list[Assertion]) -> list[Assertion]:
    """The first pair that disagrees, and the other notes that take a side."""
    sides = next(([one, other] for one, other in combinations(group, 2) if _disagree(one, other)), [])
    for each in group if sides else ():
        is_new = all(each.page is not side.page for side in sides)
        if is_new and any(_disagree(each, side) for side in sides):
            sides.append(each)
    return sides


def _rest(side: Assertion) -> str | None:
    """Its passage without it. None where it cannot be taken out alone."""
    passage = side.passage
    parts = pieces(passage.text, side.lexicon)
    rest = without(passage.text, parts, [side.piece])
    has_list = any(each.form is not Form.PROSE for each in family(side.page, passage)[1:])
    return None if rest is None or (has_list and not rest) or is_relative(rest, side.lexicon) else rest


def _question(sides: list[Assertion], index: MemoryIndex) -> Iterator[Draft]:
    quotes = tuple(side.page.quote(side.passage.start, side.passage.end) for side in sides)
    key = sha256("\0".join(f"{side.page.path}\0{side.text}" for side in sides).encode()).hexdigest()[:16]
    camps: defaultdict[tuple[Assertion, ...], list[Assertion]] = defaultdict(list)
    for side in sides:
        camps[tuple(other for other in sides if difference(side, other))].append(side)
    for losers, winners in camps.items():
        kept = winners[0]
        deleted = [each.page for each in losers if _is_all_of_its_note(each) and index.can_lose(each.page)]
        edits = [edit for page in deleted for edit in forgetting(page, index)]
        edits += [edit for each in losers if each.page not in deleted for edit in _edits(each, kept, index)]
        places = "another line of it" if losers[0].page is kept.page else losers[0].page.path
        other = titled("{}", losers[0].text)
        yield Draft(
            Kind.CONFLICT,
            titled("Is this right? {}", kept.text),
            f"{kept.page.path} says this, but {places} says “{other}”, and nothing settles which holds. "
            "Accepting keeps this one and removes the other.",
            (*(FileChange(page.path, None) for page in deleted), *changes(edits)),
            quotes,
            tuple(Reliance(each.page.path, each.passage.start, each.passage.end) for each in winners),
            question=f"conflict-{key}",
        )


def _is_all_of_its_note(side: Assertion) -> bool:
    return not _rest(side) and family(side.page, side.passage) == side.page.passages


def _edits(loser: Assertion, winner: Assertion, index: MemoryIndex) -> Iterator[tuple[Page, Edit]]:
    """The statement goes, and a description or index line that repeats its value gets the other."""
    page, rest = loser.page, _rest(loser)
    yield page, rewritten(page, loser.passage, rest) if rest else removal(page, family(page, loser.passage))
    old, new = difference(loser, winner) or ("", "")
    value = re.compile(rf"(?<![\w./-]){re.escape(old)}(?![\w/-]|\.\w)")
    for holder, at in index.summaries(page) if old else ():
        line = holder.document.bare_lines[at]
        if len(value.findall(line)) == 1 and share(terms(loser.text), terms(line)) > 0.5:
            yield holder, Edit.of(holder.document, at, at + 1, [new.join(value.split(line))])
