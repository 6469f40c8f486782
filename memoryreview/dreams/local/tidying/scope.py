"""Whether two statements with one gist speak of the same thing. Two customers can each have their own limit."""

import posixpath
import re

from memoryreview.dreams.local.tidying.assertions import Assertion
from memoryreview.dreams.local.tidying.calendar import mentions
from memoryreview.dreams.local.tidying.gist import gist
from memoryreview.dreams.local.tidying.lexicon import all_terms
from memoryreview.dreams.local.tidying.rewriting import above
from memoryreview.dreams.local.vocabulary import Terms, figures, in_scopes, terms
from memoryreview.text.passages import Form
from memoryreview.text.words import is_unspaced

_NAME = re.compile(r"[A-ZÀ-ÞА-Я][\w.]+(?: (?:& )?[A-ZÀ-ÞА-Я][\w.]+)+|[a-z0-9]+(?:-[a-z0-9]+)+")
_SPECIFIC = 3
_NEIGHBOURS = 30


def same_scope(one: Assertion, other: Assertion) -> bool:
    if _are_listed_together(one, other) or _is_of_its_time(one) or _is_of_its_time(other):
        return False
    said = terms(one.text) & terms(other.text)
    here, there = _context(one), _context(other)
    apart = (here ^ there) - said
    if in_scopes(apart) or figures(apart) or apart & all_terms("variants"):
        return False
    own = [_own(side, mine - theirs - said) for side, mine, theirs in ((one, here, there), (other, there, here))]
    if not any(own):
        return bool(one.about and other.about) or bool(here & there or said & (here | there))
    if _is_filled_in_twice(one, other):
        return False
    singled_out = [mine and _is_about_one_thing(side, mine) for side, mine in zip((one, other), own, strict=True)]
    if _has_named_subject(one, said):
        return not (any(singled_out) and all(own))
    # A heading that names what the statement is about shows that the statement is meant in general.
    is_anchored = bool(said & (here ^ there))
    if any(singled_out) or (one.page is other.page and not is_anchored):
        return False
    size = _size(one.about | other.about)
    if not all(own):
        return size > 1 or is_anchored
    are_topics = all(side.lexicon.has("topical", side.page.title) for side in (one, other))
    return not _are_siblings(one, other) and size >= _SPECIFIC - is_anchored and (is_anchored or are_topics)


def _size(about: Terms) -> float:
    return sum(0.5 if len(term) == 1 and is_unspaced(term) else 1 for term in about)


def _context(side: Assertion) -> Terms:
    """With the words that open its passage, which can narrow it as a heading does: "Staging: ..."."""
    return side.page.context(side.passage) | terms(side.passage.text[: side.piece.start])


def _own(side: Assertion, among: Terms) -> Terms:
    """What the context adds that could make it another subject."""
    own = frozenset(term for term in among - all_terms("generic") if not gist(term) <= side.about)
    return own if own - all_terms("entity") else frozenset()


def _are_listed_together(one: Assertion, other: Assertion) -> bool:
    """Whoever wrote the second had the first in sight, so they are alternatives or steps."""
    first, second = sorted((one.passage, other.passage), key=lambda passage: passage.start)
    if one.page is not other.page or first.section != second.section:
        return False
    return first.end >= second.start or first.parent is not None or second.parent is not None or first.form is Form.STEP


def _is_of_its_time(side: Assertion) -> bool:
    """A dated entry says what held then, and one under "Options" what might."""
    context = f"{above(side.page, side.passage)} {side.passage.text[: side.piece.start]}"
    lexicon = side.lexicon
    return bool(mentions(context, lexicon)) or lexicon.has("not_in_force", f"{side.page.stem} {context}")


def _has_named_subject(side: Assertion, said: Terms) -> bool:
    words = side.text.split()
    capitals_name = side.lexicon.language.code != "de"
    for at, word in enumerate(words):
        is_name = word.istitle() and (word.endswith(("'s", "’s")) or (at > 0 and capitals_name))
        if is_name and gist(word) and terms(word) <= said:
            return True
    return bool(
        side.naming
        and words[0].istitle()
        and terms(words[0])
        and not terms(words[0]) & all_terms("unique")
        and len(side.about) == 2
    )


def _is_about_one_thing(side: Assertion, own: Terms) -> bool:
    """The note or section describes one customer, product or place."""
    page, passage = side.page, side.passage
    titles = [title for title in (page.title, *page.document.trails[passage.start]) if terms(title) & own]
    if own & all_terms("entity") or terms(posixpath.dirname(page.path)) & own:
        return True
    if any(_NAME.fullmatch(title) and title != page.fields.get("name", page.stem) for title in titles):
        return True
    lead = passage.text[: side.piece.start] + (passage.parent.text if passage.parent else "")
    return bool(terms(lead) & own and lead.rstrip("* ").endswith((":", "："))) or side.lexicon.has(
        "leaning", page.passages[0].text
    )


def _are_siblings(one: Assertion, other: Assertion) -> bool:
    """Filed side by side, or titled alike, as "Berlin office" and "Lisbon office" are."""
    folder = posixpath.dirname(one.page.path)
    return (folder != "/" and folder == posixpath.dirname(other.page.path)) or bool(
        terms(one.page.title) & terms(other.page.title)
    )


def _is_filled_in_twice(one: Assertion, other: Assertion) -> bool:
    """The two sections have more lines of one gist, as two copies of a form do."""
    mine, theirs = (
        {gist(each.text) for each in side.page.sections[side.passage.section][:_NEIGHBOURS] if each is not side.passage}
        for side in (one, other)
    )
    return any(mine & theirs)
