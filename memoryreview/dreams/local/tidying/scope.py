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
_COMMON_NOUN = re.compile(r"(?:ing|ion|ment|[ae]nce|ity|ung|(?<![aiosu])s)$")
_NEIGHBOURS = 30


def same_scope(one: Assertion, other: Assertion) -> bool:
    if _are_listed_together(one, other) or _is_of_its_time(one) or _is_of_its_time(other):
        return False
    said = terms(one.text) & terms(other.text)
    here, there = _context(one), _context(other)
    apart = (here ^ there) - said
    if in_scopes(apart) or figures(apart) or apart & all_terms("variants"):
        return False
    sides = (one, other)
    own = [_own(one, here - there - said), _own(other, there - here - said)]
    if not all(own):
        # Alone, "Customers" or "Services" is a topic. Against "Suppliers" it is one of two.
        own = [mine if mine - all_terms("entity") else frozenset() for mine in own]
    singled_out = any(mine and _is_about_one_thing(side, mine) for side, mine in zip(sides, own, strict=True))
    if _are_siblings(one, other, said) or (any(own) and _is_filled_in_twice(one, other)):
        return False
    if _has_named_subject(one, said):
        return not (singled_out and all(own))
    # Under a title that names what it is about, a statement is meant in general.
    is_anchored = any(said & _topic(side) for side in sides)
    if singled_out or (one.page is other.page and apart and not is_anchored):
        return False
    size = _size(one.about | other.about)
    if all(own):
        return size > 1 if is_anchored else size > 2 and _are_topics(one, other)
    if any(own):
        return is_anchored or size > 1
    return bool(one.about and other.about) or is_anchored or bool(here & there)


def _title(side: Assertion) -> str:
    return (side.page.title, *side.page.document.trails[side.passage.start])[-1]


def _are_topics(one: Assertion, other: Assertion) -> bool:
    """A title such as "Heating" is no name. Two of one form, as "Cats" and "Dogs", are two of a kind."""
    mine, theirs = (_COMMON_NOUN.findall(_title(side)) for side in (one, other))
    return mine != theirs


def _topic(side: Assertion) -> Terms:
    title = _title(side)
    return terms(f"{title} {side.page.fields.get('description', '') if title == side.page.title else ''}")


def _size(about: Terms) -> float:
    return sum(0.5 if len(term) == 1 and is_unspaced(term) else 1 for term in about)


def _context(side: Assertion) -> Terms:
    """With the words that open its passage, which can narrow it as a heading does: "Staging: ..."."""
    return side.page.context(side.passage) | terms(side.passage.text[: side.piece.start])


def _own(side: Assertion, among: Terms) -> Terms:
    """What the context adds that could make it another subject."""
    return frozenset(term for term in among - all_terms("generic") - all_terms("light") if not gist(term) <= side.about)


def _are_listed_together(one: Assertion, other: Assertion) -> bool:
    """Whoever wrote the second had the first in sight, so they are alternatives or steps."""
    first, second = sorted((one.passage, other.passage), key=lambda passage: passage.start)
    if one.page is not other.page or first.section != second.section:
        return False
    are_neighbours = not "".join(one.page.document.bare_lines[first.end : second.start])
    return are_neighbours or first.parent is not None or second.parent is not None or first.form is Form.STEP


def _is_of_its_time(side: Assertion) -> bool:
    """A dated entry says what held then, and one under "Options" what might."""
    context = f"{above(side.page, side.passage)} {side.passage.text[: side.piece.start]}"
    lexicon = side.lexicon
    return bool(mentions(context, lexicon)) or lexicon.has("not_in_force", f"{side.page.stem} {context}")


def _has_named_subject(side: Assertion, said: Terms) -> bool:
    """Any word may open a sentence with a capital, and in German any noun has one."""
    first, *others = side.text.split()
    names = [word for word in others if word.istitle()] if side.lexicon.language.code != "de" else []
    lives_somewhere = side.naming and len(side.about) == 2 and terms(first).isdisjoint(all_terms("unique"))
    if first.istitle() and (first.endswith(("'s", "’s")) or lives_somewhere):
        names.append(first)
    return any(gist(name) and terms(name) <= said for name in names)


def _is_about_one_thing(side: Assertion, own: Terms) -> bool:
    """The note, section or line describes one customer, product or place."""
    page, passage = side.page, side.passage
    lead = passage.text[: side.piece.start] + (passage.parent.text if passage.parent else "")
    return (
        bool(own & (all_terms("entity") | terms(posixpath.dirname(page.path))))
        or any(_NAME.fullmatch(title) and terms(title) & own for title in page.document.trails[passage.start])
        or (bool(terms(lead) & own) and lead.rstrip("* ").endswith((":", "：")))
    )


def _are_siblings(one: Assertion, other: Assertion, said: Terms) -> bool:
    """Titled alike, as "Home calendar" and "Work calendar" are, or filed side by side."""
    mine, theirs = terms(_title(one)), terms(_title(other))
    folder = posixpath.dirname(one.page.path)
    is_filed_alike = one.page is not other.page and folder != "/" and folder == posixpath.dirname(other.page.path)
    differ = (mine - theirs - said, theirs - mine - said)
    return all(differ) and (
        bool(mine & theirs) or (is_filed_alike and not all(each <= all_terms("generic") for each in differ))
    )


def _is_filled_in_twice(one: Assertion, other: Assertion) -> bool:
    """The two sections have more lines of one gist, as two copies of a form do."""
    mine, theirs = (
        {gist(each.text) for each in side.page.sections[side.passage.section][:_NEIGHBOURS] if each is not side.passage}
        for side in (one, other)
    )
    return any(mine & theirs)
