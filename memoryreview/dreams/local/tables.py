"""Corrects one cell of a table row."""

import re

from memoryreview.dreams.local.claims import Claim
from memoryreview.dreams.local.names import phrases
from memoryreview.dreams.local.revision import Revision
from memoryreview.dreams.local.vocabulary import LIGHT, Terms, share, terms


def revise_row(row: str, header: str, context: Terms, claim: Claim) -> Revision | None:
    """The claim has to name the row by its first cell, and the column by its header, old content or shape."""
    cells, columns = row.split("|"), header.split("|")
    said = terms(claim.text)
    if len(cells) != len(columns) or len(cells) < 3 or not claim.announces or share(terms(cells[1]), said) < 1:
        return None
    new = phrases(claim.text, cells[1], claim.statement.language, context)
    new = [phrase for phrase in new if phrase.is_name] or new
    others = range(2, len(cells))
    echo = terms(claim.statement.reply_to)
    is_moved = new and claim.is_firm and said <= terms(f"{cells[1]} {new[0].text}") | LIGHT
    for named in (
        [at for at in others if terms(cells[at]) & claim.rejected],
        [at for at in others if terms(columns[at]) & said],
        [at for at in others if share(terms(cells[at]), echo) == 1 and new and new[0].is_name],
        [at for at in others if is_moved and "9" in _shape(cells[at]) == _shape(new[0].text) != "9"],
    ):
        if len(named) == len(new) == 1:
            old = cells[named[0]]
            if not terms(new[0].text) <= terms(old):
                cells[named[0]] = old.replace(old.strip(), new[0].text, 1)
            return Revision("|".join(cells), 2)
    return None


def _shape(text: str) -> str:
    """`eu-west-1` as `a-a-9`."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", text.strip(" `")))
