"""The exact things that a text says: its links, numbers and names."""

from collections.abc import Sequence

import regex

from memoryreview.text.secrets import MASK, mask
from memoryreview.text.terms import searchable

_DOES = (
    "is|was|has|owns|leads|manages|maintains|approves|handles|covers|prefers|likes|wants|needs|works|lives|left|joined"
)
_NO_NAMES = r"It|He|She|Th(?:is|at|ere|e)|Here|What|Who|Let|One|Each|User|Never|Always|Also|\w+(?:one|body|ing)"
_FACT = regex.compile(
    r"(?P<link>\b[a-z]{2,12}://[^\s<>)\]`\"']*[\w/]|\b[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+)"
    r"|`(?P<name>[^`\n]{3,60})`"
    # Hosts, file names, identifiers, handles and channels.
    r"|(?<![\w./@#-])(?P<name>(?:[\w/-]{2,60}\.){1,6}[a-z]{2,8}\b|[A-Za-z]{1,30}(?:_[A-Za-z\d]{1,30})+|[@#][a-z][\w-]{2,})"
    # A field's or a cell's whole value.
    r"|(?<=[:|]\*{0,2} )(?P<name>\p{Lu}\p{L}+(?: \p{Lu}\p{L}+)*)(?=\.? *(?:[|\r\n]|$))"
    r"|(?P<number>[$€£¥]?[A-Za-z]{0,10}-?\d(?:[\dA-Za-z]|[.,:/-]\d)*%?)"
    # A capital marks a name where no sentence begins, or where the word is the one who has or does something.
    r"|(?P<name>(?:(?<=[\p{Ll}\d,;)] )\p{Lu}\p{L}+|\b\p{Lu}\p{Ll}*\p{Lu}\p{L}+)(?: \p{Lu}\p{L}+)*)"
    rf"|\b(?=\p{{Lu}})(?!(?:{_NO_NAMES})\b)(?P<name>\p{{Lu}}\p{{Ll}}+(?: \p{{Lu}}\p{{Ll}}+)?)(?=['’]s | (?:{_DOES}) )"
)
# List numbers, the targets of links between notes and a note's own time stamp say nothing by themselves.
_SCAFFOLDING = regex.compile(r"^\s*\d+[.)] |\]\((?!\w+://)[^)\n]*\)|^\s*modified:.*", regex.MULTILINE)


def facts_in(text: str) -> dict[str, str]:
    """Each with its sort. A secret is not a fact to keep."""
    found = _FACT.finditer(_SCAFFOLDING.sub(" ", mask(text).replace(MASK, " ")))
    return {match[match.lastgroup]: match.lastgroup for match in found if match.lastgroup and words_of(match[0])}


def words_of(text: str) -> str:
    return " ".join(searchable(text).split())


def facts_lost(removed: str, remaining: Sequence[str], most: int) -> dict[str, str]:
    """The first facts of `removed` that none of the `remaining` texts holds."""
    if not (facts := facts_in(removed)):
        return {}
    text = f" {' | '.join(map(words_of, remaining))} "
    vocabulary, lost = set(text.split()), {}
    for fact, sort in facts.items():
        words = words_of(fact)
        if not vocabulary.issuperset(words.split()) or (" " in words and f" {words} " not in text):
            lost[fact] = sort
            if len(lost) == most:
                break
    return lost
